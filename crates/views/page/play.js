// The report's game against the computer.

import { Board, MOST_BUTTONS } from "./board.js";
import { showPosition, showSum } from "./data.js";
import { attempt, button, byId, field, form, make } from "./dom.js";
import { keep, kept } from "./kept.js";
import { objection } from "./objections.js";
import { Refusal, timed } from "./refusal.js";
import { readNumber } from "./rules.js";

/** @import { Move, Sum } from "./data.js" */
/** @import { Engine } from "./engine.js" */

/** @typedef {{before: Sum, yours: boolean, words: string}} Turn */
/** @typedef {{opening: string, second: boolean, sums: string[][][], turns: Turn[]}} Saved */

export class PlayView {
  /**
   * @param {Engine} engine
   * @param {string} key What the game in play is kept under.
   */
  constructor(engine, key) {
    this.engine = engine;
    this.key = key;
    /** @type {Sum} */
    this.sum = [];
    /** @type {Turn[]} */
    this.history = [];
    const names = engine.rules.heaps;
    this.amounts = names.map((name) => field({ size: 5, name: `take-${name}` }));
    const labels = this.amounts.map((input, index) => {
      const words = names.length === 1 ? [] : ["from ", make("i", {}, names[index])];
      return make("label", {}, "Take", input, make("span", {}, ...words));
    });
    this.target = field({ id: "target", size: 14 });
    this.amountForm = form(
      "by-amount",
      this.handler(() => this.byAmount()),
      "Move",
      ...labels,
    );
    const targetForm = form(
      "by-target",
      this.handler(() => this.byTarget()),
      "Move",
      make("label", {}, "Move to", this.target),
    );
    const commands = { Hint: this.handler(() => this.hint()), Undo: this.handler(() => this.undo()) };
    this.board = new Board(
      byId("board", HTMLElement),
      this.handler(() => this.begin()),
      [this.amountForm, targetForm],
      commands,
    );
    attempt(this.board.status, () => timed(() => this.resume()));
  }

  /** @param {() => void} action */
  handler(action) {
    return () => this.board.act(() => timed(action));
  }

  resume() {
    const saved = /** @type {Saved | null} */ (kept(this.key));
    if (!saved) return this.board.opening.value ? this.begin() : undefined;
    [this.board.opening.value, this.board.second.checked] = [saved.opening, saved.second];
    const [sum, ...earlier] = saved.sums.map((own) => own.map((part) => part.map(BigInt)));
    this.show(
      sum,
      saved.turns.map((turn, index) => ({ ...turn, before: earlier[index] })),
    );
  }

  /** @param {Sum} sum */
  beginAt(sum) {
    this.board.opening.value = sum.flat().join(", ");
    byId("play", HTMLElement).scrollIntoView();
    this.board.opening.focus({ preventScroll: true });
    this.handler(() => this.begin())();
  }

  begin() {
    const sum = this.engine.rules.read(this.board.opening.value, true);
    if (this.board.second.checked) return this.reply(sum, []);
    // This throws if the position is out of reach, before the game in progress is given up.
    this.engine.advise(sum);
    this.show(sum, []);
  }

  /**
   * Makes the computer's move, if it has one.
   * @param {Sum} sum
   * @param {Turn[]} history
   */
  reply(sum, history) {
    const { best } = this.engine.advise(sum);
    if (!best) return this.show(sum, history);
    this.show(best.to, [...history, { before: sum, yours: false, words: this.engine.describe(sum, best) }]);
  }

  /** @param {Move} move */
  move(move) {
    this.reply(move.to, [
      ...this.history,
      { before: this.sum, yours: true, words: this.engine.describe(this.sum, move) },
    ]);
  }

  byAmount() {
    const [position] = this.sum;
    const texts = position.map((_, index) => this.amounts[index]?.value.trim() ?? "");
    const wanted = texts.map((text, index) => (text ? position[index] - readNumber(text) : null));
    if (wanted.every((value) => value === null)) throw new Refusal("Say how much to take.");
    const short = wanted.findIndex((value) => value !== null && value < 0n);
    if (short >= 0)
      throw new Refusal(`That is too much: ${this.engine.data.coordinates[short]} is only ${position[short]}.`);
    const moves = this.engine.withCoordinates(position, wanted);
    if (moves.length === 0) {
      const plain = wanted.map((value, index) => value ?? position[index]);
      /** @type {(part: number, left: Sum) => boolean} */
      const isMeant = (_, [left]) => this.amounts.every((_, index) => left?.[index] === plain[index]);
      const why = objection(this.engine.rules, this.sum, plain, isMeant);
      throw new Refusal(`No rule allows that from ${showPosition(position)}. ${why}`);
    }
    if (moves.length === 1) return this.move(moves[0]);
    const buttons = this.choices(moves.slice(0, 8)).map(({ label, play }) => button(label, play, "chip"));
    this.board.status.replaceChildren("Several moves do that, such as: ", ...buttons);
  }

  byTarget() {
    const { engine, sum } = this;
    if (!this.target.value.trim()) throw new Refusal("Say which position to move to.");
    const target = engine.rules.read(this.target.value, false);
    if (engine.data.endings?.players && target.length === 1) target[0].splice(-1, 1, 1n - (sum[0].at(-1) ?? 0n));
    const move = engine.reaching(sum, target);
    if (move) return this.move(move);
    /** @type {(part: number, left: Sum) => boolean} */
    const isMeant = (part, left) =>
      engine.key([...sum.filter((_, own) => own !== part), ...left]) === engine.key(target);
    throw new Refusal(
      `No rule leads from ${showSum(sum)} to ${showSum(target)}. ${objection(engine.rules, sum, target.flat(), isMeant)}`,
    );
  }

  hint() {
    const { wins, draws, best } = this.engine.advise(this.sum);
    if (!best) return;
    const holding = draws
      ? "Neither of you can force a win. To keep the draw,"
      : "Every move loses against best play. To stall,";
    this.board.hint(
      `${wins ? "You can win:" : holding} ${this.engine.describe(this.sum, best)}.`,
      this.choices([best])[0].play,
    );
  }

  undo() {
    const last = this.history.map(({ yours }) => yours).lastIndexOf(true);
    this.show(this.history[last].before, this.history.slice(0, last));
  }

  /** @param {Move[]} moves */
  choices(moves) {
    return moves.map((move) => ({ label: showSum(move.to), play: this.handler(() => this.move(move)) }));
  }

  /**
   * Takes these for the game, unless the position proves too large.
   * @param {Sum} sum
   * @param {Turn[]} history
   */
  show(sum, history) {
    const { engine, board } = this;
    const { moves, complete } = engine.moves(sum, () => ({}), MOST_BUTTONS + 1);
    const [end, isYours] = [engine.result(sum), !(history.at(-1)?.yours ?? board.second.checked)];
    const result = end === "Draw" ? "It is a draw." : isYours === (end === "Win") ? "You win." : "The computer wins.";
    [this.sum, this.history] = [sum, history];
    this.amountForm.hidden = sum.length !== 1 || engine.rules.splits;
    board.show({
      position: showSum(sum),
      heaps: sum.flatMap((part) => engine.rules.heaps.map((name, index) => ({ name, size: Number(part[index]) }))),
      choices: complete ? this.choices(moves) : [],
      history,
      ending: moves.length > 0 ? null : [`${isYours ? "You have" : "The computer has"} no move.`, result],
    });
    const sums = [sum, ...history.map(({ before }) => before)].map((own) => own.map((part) => part.map(String)));
    const turns = history.map((turn) => ({ ...turn, before: [] }));
    keep(this.key, { opening: board.opening.value, second: board.second.checked, sums, turns });
  }
}
