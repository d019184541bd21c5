// What the sections that answer questions about a game have in common.

import { byId } from "../../crates/views/page/dom.js";
import { fit } from "../../crates/views/page/fit.js";
import { Refusal } from "../../crates/views/page/refusal.js";
import { Job } from "./job.js";

/** @import { Outline, Setup } from "./protocol.js" */

export class Panel {
  job = new Job();
  /** @type {Setup | null} */
  #setup = null;

  /** @param {string} id */
  constructor(id) {
    this.section = byId(id, HTMLElement);
  }

  /** The game that questions are about. */
  get setup() {
    if (!this.#setup) throw new Refusal("The rules have a fault, or are still being read.");
    return this.#setup;
  }

  /** For a section that starts by itself: a screen reader says its outcome only while the reader is there. */
  hush() {
    this.job.outcome.ariaLive = "off";
    this.section.addEventListener("focusin", () => Object.assign(this.job.outcome, { ariaLive: "polite" }));
    this.section.addEventListener("focusout", ({ relatedTarget }) => {
      if (relatedTarget) this.job.outcome.ariaLive = "off";
    });
  }

  /** The game has changed, so nothing that was said of it may stay. */
  clear() {
    this.#setup = null;
    this.job.clear();
  }

  /**
   * @param {Setup} setup
   * @param {Outline} _outline
   */
  load(setup, _outline) {
    this.#setup = setup;
  }
}

/**
 * Shows HTML that the engine wrote. It has escaped all that came from the rules, a claim or a certificate.
 * @param {Element} place
 * @param {string} html
 */
export function showMarkup(place, html) {
  place.innerHTML = html;
  fit(place);
}
