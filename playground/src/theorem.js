// The theorem and its strategy.

import { attempt, byId, make } from "../../crates/views/page/dom.js";
import { Panel, showMarkup } from "./panel.js";

/** @import { Outline, Setup } from "./protocol.js" */

export class TheoremPanel extends Panel {
  #cards = make("div", {});
  #strategy = make("div", { id: "strategy" });

  constructor() {
    super("theorem");
    this.section.append(this.job.outcome, this.#cards, this.#strategy, this.job.progress);
  }

  clear() {
    super.clear();
    this.#empty();
  }

  /**
   * @param {Setup} setup
   * @param {Outline} outline
   */
  load(setup, outline) {
    super.load(setup, outline);
    document.title = `${outline.title} – grundy`;
    byId("title", HTMLElement).textContent = `Theorem: ${outline.title}`;
    showMarkup(byId("introduction", HTMLElement), outline.introduction);
    this.job.outcome.textContent = "Press Prove, or Ctrl+Enter in the rules.";
  }

  async prove() {
    this.#empty();
    const start = performance.now();
    const { html, verdict, is_checked, is_limited } = await this.job.ask(this.setup, "prove", {});
    showMarkup(this.#cards, html);
    this.#cards.dataset.verdict = verdict;
    const time = `${((performance.now() - start) / 1000).toFixed(2)} s`;
    const checker = `The separate checker ${is_checked ? "has verified the proof" : "could not verify the proof within the limits"}.`;
    const advice = is_limited ? "Larger limits, below the rules, let the search go on." : "No larger limit would help.";
    this.job.outcome.textContent =
      verdict === "proved" ? `Proved in ${time}. ${checker}` : `Not proved after ${time}. ${advice}`;
    if (verdict !== "proved") return;
    this.#strategy.append(make("p", { className: "note" }, "Looking for a strategy in a few cases…"));
    await attempt(this.#strategy, async () =>
      showMarkup(this.#strategy, (await this.job.ask(this.setup, "strategy", {})) ?? ""),
    );
  }

  #empty() {
    this.#cards.replaceChildren();
    this.#strategy.replaceChildren();
  }
}
