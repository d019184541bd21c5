// The certificate, the paper, the Lean file and the table.

import { button, field, form, make } from "../../crates/views/page/dom.js";
import { Panel } from "./panel.js";

const KINDS = { certificate: "Certificate", paper: "Paper (LaTeX)", lean: "Lean 4 file" };

export class FilesPanel extends Panel {
  #to = field({ id: "to", value: "20", size: 6 });
  /** @type {string[]} The addresses of the files that the page holds. */
  #held = [];

  constructor() {
    super("files");
    const buttons = Object.entries(KINDS).map(([kind, label]) =>
      Object.assign(
        button(label, () => this.#save(kind)),
        { id: kind },
      ),
    );
    const table = form("table", () => this.#save("table"), "Table (CSV)", make("label", {}, "Up to", this.#to));
    this.section.append(make("div", { className: "row" }, ...buttons), table, this.job.outcome, this.job.progress);
  }

  /** @param {string} kind */
  #save(kind) {
    return this.job.run(async () => {
      const files = await this.job.ask(this.setup, "file", { kind, to: this.#to.value });
      for (const address of this.#held) URL.revokeObjectURL(address);
      this.#held = files.map(({ text }) => URL.createObjectURL(new Blob([text], { type: "application/octet-stream" })));
      const links = files.map(({ name }, index) => make("a", { href: this.#held[index], download: name }, name));
      // A browser asks before a second download, so a file that goes with the first is only offered.
      this.job.outcome.replaceChildren(
        "Saved ",
        links[0],
        ...links.slice(1).flatMap((link) => [" It refers to ", link]),
      );
      links[0].click();
    });
  }
}
