// Claims: the reader's own, and those in the rules.

import { button, field, form, make } from "../../crates/views/page/dom.js";
import { Refusal } from "../../crates/views/page/refusal.js";
import { Panel, showMarkup } from "./panel.js";

/** @import { News, Outline, Setup, Tuple } from "./protocol.js" */

export class ClaimsPanel extends Panel {
  #formula = field({ id: "claim", placeholder: "P iff …" });
  #typed = make("div", { id: "typed" });
  #own = make("div", { id: "own" });
  #checkOwn = button("Check the claims in the rules", () =>
    this.job.run(() => this.#check(null, [...this.#own.children])),
  );

  /** @param {(at: Tuple, visits: boolean) => void} mark Marks a counterexample on the map, and perhaps goes there. */
  constructor(mark) {
    super("claims");
    this.mark = mark;
    const check = async () => {
      if (!this.#formula.value.trim()) throw new Refusal("Type a claim, such as `P iff n % 3 == 0`.");
      this.#typed.replaceChildren();
      await this.#check(this.#formula.value, [this.#typed]);
    };
    const label = make("label", { className: "wide" }, "Claim", this.#formula);
    this.#checkOwn.id = "check-own";
    this.section.append(
      form("check", () => this.job.run(check), "Check", label),
      this.#checkOwn,
    );
    this.section.append(this.job.outcome, this.job.progress, this.#typed, this.#own);
  }

  clear() {
    super.clear();
    this.#typed.replaceChildren();
    this.#own.replaceChildren();
  }

  /**
   * @param {Setup} setup
   * @param {Outline} outline
   */
  load(setup, outline) {
    super.load(setup, outline);
    this.#checkOwn.hidden = outline.claims.length === 0;
    showMarkup(this.#own, outline.claims.map((html) => `<div>${html}</div>`).join(""));
  }

  /**
   * @param {string | null} formula
   * @param {Element[]} places Where each finding goes.
   */
  async #check(formula, places) {
    /** @type {string[]} */
    const verdicts = [];
    /** @param {News} news */
    const listen = ({ finding }) => {
      if (!finding) return;
      const [place, { at }] = [places[finding.index], finding];
      showMarkup(place, finding.html);
      verdicts.push(place.querySelector(".badge")?.textContent ?? "");
      if (!at) return;
      place.firstElementChild?.append(button("Show on the map", () => this.mark(at, true)));
      this.mark(at, false);
    };
    await this.job.ask(this.setup, "check", { formula }, { listen });
    const counts = [...new Set(verdicts)].map((own) => `${verdicts.filter((other) => other === own).length} ${own}`);
    this.job.outcome.textContent = formula === null ? `${counts.join(", ")}.` : `The verdict: ${verdicts[0]}.`;
  }
}
