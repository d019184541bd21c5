// The board of a game against the computer. It knows no rules: the report and the playground each bring an opponent.

import { attempt, button, field, form, make, prose, reveal } from "./dom.js";

/** Up to so many moves are offered as buttons. */
export const MOST_BUTTONS = 120;
/** Up to so many heaps are drawn, each of up to so many counters. */
const MOST_HEAPS = 12;
const MOST_COUNTERS = 60;

/**
 * @typedef {object} Standing
 * @property {string} position
 * @property {{name: string, size: number}[]} heaps
 * @property {{label: string, play: () => void}[]} choices Every legal move, or none if they are not all known.
 * @property {{yours: boolean, words: string}[]} history
 * @property {string[] | null} ending Why the game is over, and the result.
 */

export class Board {
  /**
   * @param {HTMLElement} place
   * @param {() => void} begin Starts a game from what `opening` and `second` say.
   * @param {HTMLFormElement[]} forms The ways to type a move.
   * @param {Record<string, () => void>} commands What each of the further buttons does, such as `Undo`.
   */
  constructor(place, begin, forms, commands) {
    this.place = place;
    this.opening = field({ id: "opening", size: 14, value: place.dataset.opening ?? "" });
    this.second = make("input", { id: "second", type: "checkbox" });
    this.position = make("div", { id: "position" });
    this.heaps = make("div", { id: "heaps", ariaHidden: "true" });
    this.status = make("p", { id: "status", role: "status", tabIndex: -1 });
    this.choices = make("div", { id: "choices", className: "chips", role: "group", ariaLabel: "The legal moves" });
    this.controls = make("div", { id: "controls" }, ...forms, this.choices);
    this.commands = Object.entries(commands).map(([label, action]) =>
      Object.assign(button(label, action), { id: label.toLowerCase() }),
    );
    this.history = make("ol", { id: "history", ariaLabel: "The moves so far", tabIndex: 0 });
    const fields = [
      make("label", {}, "Start at", this.opening),
      make("label", {}, this.second, "Computer moves first"),
    ];
    place.append(
      form("new-game", begin, "New game", ...fields),
      make("div", { className: "board" }, this.position, this.heaps, this.status),
      make("div", { className: "row" }, ...this.commands),
      this.controls,
      this.history,
    );
    /** @param {MouseEvent} event The second click of a double one would land on a move that was not yet there. */
    const once = (event) => {
      if (event.detail < 2 || !(event.target instanceof HTMLButtonElement)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    place.addEventListener("click", once, { capture: true });
    this.clear();
  }

  /** No game is in play. */
  clear() {
    this.show({ position: "", heaps: [], choices: [], history: [], ending: [] }, "Say where to start.");
  }

  /**
   * Does what the player asked for. The answer is then in view, and the focus is still on the board.
   * @param {() => void | Promise<void>} action
   */
  async act(action) {
    const focused = document.activeElement;
    await attempt(this.status, action);
    const isUsable = focused instanceof HTMLElement && focused.offsetParent && !focused.matches(":disabled");
    if (!isUsable && [focused, document.body].includes(document.activeElement)) {
      const next = this.choices.querySelector("button") ?? this.controls.querySelector("form:not([hidden]) input");
      (next instanceof HTMLElement && !this.controls.hidden ? next : this.status).focus({ preventScroll: true });
    }
    reveal(this.status);
  }

  /**
   * @param {string} words
   * @param {(() => void) | undefined} play Makes the move that they speak of.
   */
  hint(words, play) {
    this.status.replaceChildren(...prose(`${words} `), ...(play ? [button("Make this move", play)] : []));
  }

  /**
   * @param {Standing} standing
   * @param {string} news
   */
  show({ position, heaps, choices, history, ending }, news = "") {
    const lines = history.map(({ yours, words }) => `${yours ? "You" : "Computer"}: ${words}`);
    const reply = history.at(-1)?.yours === false ? `${lines.at(-1)}. ` : "";
    const next = ending ? [ending[0] ?? "", " ", make("strong", {}, ending[1] ?? "")] : ["Your move."];
    this.status.replaceChildren(...prose(news && `${news} `), reply, ...next);
    this.position.textContent = position;
    this.controls.hidden = ending !== null;
    for (const own of this.commands)
      own.disabled = own.id === "undo" ? !history.some(({ yours }) => yours) : ending !== null;
    for (const input of this.controls.querySelectorAll("input")) input.value = "";
    const offered = choices.length <= MOST_BUTTONS ? choices : [];
    this.choices.replaceChildren(...offered.map(({ label, play }) => button(label, play, "chip")));

    const drawn = heaps.length <= MOST_HEAPS && heaps.every(({ size }) => size <= MOST_COUNTERS) ? heaps : [];
    const rows = drawn.flatMap(({ name, size }) => {
      return [make("i", {}, name), make("div", {}, ...Array.from({ length: size }, () => make("span", {})))];
    });
    this.heaps.replaceChildren(...rows);
    this.history.replaceChildren(...lines.map((line) => make("li", {}, line)));
    this.history.hidden = lines.length === 0;
    this.history.scrollTop = this.history.scrollHeight;
  }
}
