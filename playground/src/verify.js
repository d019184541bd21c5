// Rechecking a certificate, which carries its own rules.

import { byId, make } from "../../crates/views/page/dom.js";
import { Refusal } from "../../crates/views/page/refusal.js";
import { limit } from "./engine.js";
import { Job } from "./job.js";
import { BLANK } from "./link.js";
import { showMarkup } from "./panel.js";

export function startVerifier() {
  const [job, cards, input] = [new Job(), make("div", {}), make("input", { id: "chosen-file", type: "file" })];
  const label = make("label", {}, "Drop a certificate on this page, or choose one:", input);
  byId("verify", HTMLElement).append(label, job.outcome, job.progress, cards);

  /** @param {File} file */
  const verify = (file) =>
    job.run(async () => {
      cards.replaceChildren();
      if (file.size > limit("megabytes") * 2 ** 20) throw new Refusal(`${file.name} is larger than the memory limit.`);
      const bytes = await file.arrayBuffer().catch(() => Promise.reject(new Refusal(`${file.name} cannot be read.`)));
      const { html, is_accepted } = await job.ask(BLANK, "verify", {}, { file: new Uint8Array(bytes) });
      showMarkup(cards, html);
      job.outcome.textContent = `${file.name} is ${is_accepted ? "accepted" : "rejected"}.`;
    });
  input.onchange = () => {
    if (input.files?.[0]) verify(input.files[0]);
    // The same file may be chosen again, once it is mended.
    input.value = "";
  };

  /** @param {DragEvent} event The editor takes the files that are dropped on it, as rules. */
  const isOurs = (event) =>
    event.dataTransfer?.types.includes("Files") &&
    !(event.target instanceof Element && event.target.closest("#editor"));
  document.addEventListener("dragover", (event) => isOurs(event) && event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    if (event.dataTransfer?.files[0]) verify(event.dataTransfer.files[0]);
  });
}
