// An engine whose work is shown while it lasts, with a button to stop it.

import { attempt, button, make, reveal } from "../../crates/views/page/dom.js";
import { Engine, limit } from "./engine.js";

/** @import { News, Questions, Setup } from "./protocol.js" */

/** Work that is done within so many milliseconds shows no progress. */
const TICK = 300;

export class Job {
  #engine = new Engine();
  #bar = make("progress", { ariaLabel: "The time used" });
  #note = make("span", { className: "note" });
  #timer = 0;
  /** The answer in brief, or why there is none. A screen reader says it. */
  outcome = make("p", { className: "outcome", role: "status", tabIndex: -1 });
  progress = make(
    "div",
    { className: "job", hidden: true },
    this.#bar,
    button("Stop", () => this.#engine.stop("Stopped.")),
    this.#note,
  );

  /**
   * @template {keyof Questions} Ask
   * @param {Setup} setup
   * @param {Ask} ask
   * @param {Questions[Ask][0]} details
   * @param {{listen?: (news: News) => void, file?: Uint8Array}} options
   */
  async ask(setup, ask, details, { listen, file } = {}) {
    this.#rest();
    const start = performance.now();
    this.#bar.max = 1000 * limit("seconds");
    this.#timer = window.setInterval(() => {
      this.#bar.value = performance.now() - start;
      this.progress.hidden = false;
    }, TICK);
    /** @param {News} news */
    const hear = (news) => {
      // A line of the log starts with the spans that it stands in.
      if (news.note) this.#note.textContent = news.note.replace(/^(\w+(\{[^}]*\})?:)+ /, "");
      listen?.(news);
    };
    try {
      return await this.#engine.ask(setup, ask, details, { listen: hear, file });
    } finally {
      this.#rest();
    }
  }

  /**
   * Does what the reader asked for, and brings its outcome into view.
   * @param {() => Promise<void>} action
   */
  async run(action) {
    this.outcome.textContent = "Working…";
    reveal(this.outcome);
    await attempt(this.outcome, action);
  }

  /** Drops the work in hand, and its outcome. */
  clear() {
    this.#engine.drop();
    this.#rest();
    this.outcome.replaceChildren();
  }

  #rest() {
    clearInterval(this.#timer);
    if (this.progress.contains(document.activeElement)) this.outcome.focus();
    this.progress.hidden = true;
    this.#note.replaceChildren();
  }
}
