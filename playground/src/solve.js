// Who wins a typed position, and how.

import { field, form, make, prose } from "../../crates/views/page/dom.js";
import { requireUngrouped } from "../../crates/views/page/refusal.js";
import { Panel } from "./panel.js";

/** @import { Outline, Setup } from "./protocol.js" */

export class SolvePanel extends Panel {
  #position = field({ id: "typed-position" });

  constructor() {
    super("solve");
    const label = make("label", { className: "wide" }, "Position", this.#position);
    const note = make("p", { className: "note" }, ...prose("A number may be written as `10^100 + 1`."));
    this.section.append(
      form("solving", () => this.solve(this.#position.value), "Solve", label),
      note,
    );
    this.section.append(this.job.outcome, this.job.progress);
  }

  /**
   * @param {Setup} setup
   * @param {Outline} outline
   */
  load(setup, outline) {
    super.load(setup, outline);
    const names = outline.coordinates.slice(outline.free_params.length);
    this.#position.placeholder = [...names, ...(outline.list ? [`${outline.list}…`] : [])].join(", ");
  }

  /** @param {string} typed */
  solve(typed) {
    this.#position.value = typed;
    return this.job.run(async () => {
      requireUngrouped(typed);
      const { text, doubt } = await this.job.ask(this.setup, "solve", { text: typed });
      this.job.outcome.replaceChildren(...prose(doubt ? `Note: ${doubt}.\n${text}` : text));
    });
  }
}
