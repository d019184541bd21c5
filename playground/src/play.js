// A game against the engine, on the board that the report uses too.

import { Board } from "../../crates/views/page/board.js";
import { attempt, byId, field, form, make, prose } from "../../crates/views/page/dom.js";
import { keep, kept } from "../../crates/views/page/kept.js";
import { Refusal, requireUngrouped } from "../../crates/views/page/refusal.js";
import { Panel } from "./panel.js";

/** @import { Outline, Setup, Step, Tuple } from "./protocol.js" */

/** @typedef {{before: Tuple[], yours: boolean, words: string}} Turn */
/** @typedef {{opening: string, second: boolean, position: Tuple[], history: Turn[]}} Match */

/** @param {Setup} setup What is proved about a game has no bearing on its play. */
const keyOf = ({ rules, set, misere }) => JSON.stringify([rules, set, misere]);

export class PlayPanel extends Panel {
  /** @type {Match} */
  #match = { opening: "", second: false, position: [], history: [] };
  #isBusy = false;
  #typed = field({ id: "move", placeholder: "take 3 from a, or: to 4, 6" });

  constructor() {
    super("play");
    const label = make("label", { className: "wide" }, "Your move", this.#typed);
    const commands = {
      Hint: this.#handler(() => this.#hint()),
      Why: this.#handler(() => this.#why()),
      Undo: this.#handler(() => this.#undo()),
    };
    const forms = [
      form(
        "by-words",
        this.#handler(() => this.#read()),
        "Move",
        label,
      ),
    ];
    this.board = new Board(byId("board", HTMLElement), () => this.begin(this.board.opening.value), forms, commands);
    this.board.status.after(this.job.progress);
    this.job.outcome = this.board.status;
    this.hush();
  }

  clear() {
    super.clear();
    this.#isBusy = false;
    this.board.clear();
  }

  /**
   * @param {Setup} setup
   * @param {Outline} outline
   */
  load(setup, outline) {
    super.load(setup, outline);
    attempt(this.board.status, async () => {
      const saved = /** @type {Match | null} */ (kept(keyOf(setup)));
      const opening = saved?.opening ?? (await this.job.ask(setup, "opening", {})) ?? "";
      if (document.activeElement !== this.board.opening) this.board.opening.value = opening;
      this.board.second.checked = saved?.second ?? false;
      if (opening) await (saved ? this.#advance(saved) : this.#start(opening));
    });
  }

  /** @param {string} opening It may take the place of work in hand. */
  begin(opening) {
    this.board.opening.value = opening;
    this.#isBusy = false;
    if (!this.section.contains(document.activeElement)) this.board.status.focus({ preventScroll: true });
    this.#handler(() => this.#start(opening))();
  }

  /** @param {() => Promise<void>} action It is ignored while another is at work. */
  #handler(action) {
    return async () => {
      if (this.#isBusy) return;
      this.#isBusy = true;
      await this.board.act(action);
      this.#isBusy = false;
    };
  }

  get #turn() {
    return { position: this.#match.position, is_yours: true };
  }

  /** @param {string} opening */
  async #start(opening) {
    requireUngrouped(opening);
    const { position, doubt } = await this.job.ask(this.setup, "begin", { text: opening });
    await this.#advance(
      { opening, second: this.board.second.checked, position, history: [] },
      doubt ? `Note: ${doubt}.` : "",
    );
  }

  /**
   * Lets the computer move if it is to, and only then takes this for the game, so a refusal loses nothing.
   * @param {Match} match
   * @returns {Promise<void>}
   */
  async #advance(match, news = "") {
    const { position, history } = match;
    const turn = { position, is_yours: !(history.at(-1)?.yours ?? match.second) };
    const { shown, heaps, choices, ending } = await this.job.ask(this.setup, "look", turn);
    if (!turn.is_yours && !ending) {
      const { best, doubt } = await this.job.ask(this.setup, "advise", turn);
      if (!best) throw new Refusal("The computer found no move.");
      return this.#advance(after(match, best, false), doubt ?? news);
    }
    this.#match = match;
    keep(keyOf(this.setup), match);
    const offered = choices.map((step) => ({ label: step.label, play: this.#maker(step) }));
    this.board.show({ position: shown, heaps, choices: offered, history, ending }, news);
  }

  /** @param {Step} step */
  #maker(step) {
    return this.#handler(() => this.#advance(after(this.#match, step, true)));
  }

  async #read() {
    requireUngrouped(this.#typed.value);
    const step = await this.job.ask(this.setup, "read", { ...this.#turn, text: this.#typed.value });
    await this.#advance(after(this.#match, step, true));
  }

  async #hint() {
    const { hint, best } = await this.job.ask(this.setup, "advise", this.#turn);
    this.board.hint(hint, best ? this.#maker(best) : undefined);
  }

  async #why() {
    this.board.status.replaceChildren(...prose(await this.job.ask(this.setup, "why", this.#turn)));
  }

  #undo() {
    const { history } = this.#match;
    const last = history.map(({ yours }) => yours).lastIndexOf(true);
    return this.#advance({ ...this.#match, position: history[last].before, history: history.slice(0, last) });
  }
}

/**
 * @param {Match} match
 * @param {Step} step
 * @param {boolean} yours
 * @returns {Match}
 */
function after(match, { to, words }, yours) {
  return { ...match, position: to, history: [...match.history, { before: match.position, yours, words }] };
}
