// A game against the computer.

/** Up to so many moves are offered as buttons, and up to so many counters drawn in a heap. */
const MOST_BUTTONS = 120;
const MOST_COUNTERS = 60n;

class PlayView {
  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
    this.opening = byId("opening", HTMLInputElement);
    this.second = byId("second", HTMLInputElement);
    this.target = byId("target", HTMLInputElement);
    this.status = byId("status", HTMLElement);
    /** @type {Sum} */
    this.sum = [];
    /** @type {{before: Sum, move: Move, yours: boolean}[]} */
    this.history = [];
    const names = engine.rules.heaps;
    this.amounts = names.map((name) => {
      const input = make("input", { autocomplete: "off", size: 5, name: `take-${name}` });
      const words = names.length === 1 ? [] : ["from ", make("i", {}, name)];
      byId("amounts", HTMLElement).append(make("label", {}, "Take", input, make("span", {}, ...words)));
      return input;
    });
    /** @type {(id: string, action: () => void) => void} */
    const onSubmit = (id, action) => {
      byId(id, HTMLFormElement).onsubmit = (event) => {
        event.preventDefault();
        attempt(this.status, action);
      };
    };
    onSubmit("new-game", () => this.begin(engine.rules.read(this.opening.value, true)));
    onSubmit("by-amount", () => this.byAmount());
    onSubmit("by-target", () => this.byTarget());
    byId("hint", HTMLElement).onclick = () => attempt(this.status, () => this.hint());
    byId("undo", HTMLElement).onclick = () => attempt(this.status, () => this.undo());
    attempt(this.status, () => this.begin(engine.rules.read(this.opening.value, true)));
  }

  /** @param {Sum} sum */
  beginAt(sum) {
    this.opening.value = sum.flat().join(", ");
    attempt(this.status, () => this.begin(sum));
    byId("play", HTMLElement).scrollIntoView();
    this.opening.focus({ preventScroll: true });
  }

  /** @param {Sum} sum */
  begin(sum) {
    // This throws if the position is out of reach, before the game in progress is given up.
    const { best } = this.engine.advise(sum);
    [this.sum, this.history] = [sum, []];
    this.show(this.second.checked ? this.reply(best) : "", this.second.checked && !best);
  }

  /**
   * @param {Move} move
   * @param {boolean} yours
   */
  record(move, yours) {
    this.history.push({ before: this.sum, move, yours });
    this.sum = move.to;
  }

  /**
   * Makes the computer's move, and returns it in words.
   * @param {Move | undefined} move
   */
  reply(move) {
    if (!move) return "";
    const words = `Computer: ${this.engine.describe(this.sum, move)}. `;
    this.record(move, false);
    return words;
  }

  /** @param {Move} move */
  move(move) {
    const { best } = this.engine.advise(move.to);
    this.record(move, true);
    this.show(this.reply(best), !best);
  }

  byAmount() {
    const [position] = this.sum;
    const texts = position.map((_, index) => this.amounts[index]?.value.trim() ?? "");
    const wanted = texts.map((text, index) => (text ? position[index] - readNumber(text) : null));
    if (wanted.every((value) => value === null)) throw new Refusal("Say how much to take.");
    const short = wanted.findIndex((value) => value !== null && value < 0n);
    if (short >= 0) throw new Refusal(`That is too much: ${this.engine.data.coordinates[short]} is only ${position[short]}.`);
    const moves = this.engine.withCoordinates(position, wanted);
    if (moves.length === 0) throw new Refusal(`No rule allows that from ${showPosition(position)}. Try another move.`);
    if (moves.length === 1) return this.move(moves[0]);
    this.status.replaceChildren("Several moves do that, such as: ", ...this.buttons(moves.slice(0, 8)));
  }

  byTarget() {
    if (!this.target.value.trim()) throw new Refusal("Say which position to move to.");
    const target = this.engine.rules.read(this.target.value, false);
    if (this.engine.data.endings?.players && target.length === 1) target[0].splice(-1, 1, 1n - (this.sum[0].at(-1) ?? 0n));
    const move = this.engine.reaching(this.sum, target);
    if (!move) throw new Refusal(`No rule leads from ${showSum(this.sum)} to ${showSum(target)}. Try another move.`);
    this.move(move);
  }

  hint() {
    const { wins, draws, best } = this.engine.advise(this.sum);
    if (!best) return;
    const words = this.engine.describe(this.sum, best);
    const holding = draws ? "Neither of you can force a win. To keep the draw," : "Every move loses against best play. To stall,";
    const advice = `${wins ? "You can win:" : holding} ${words}. `;
    this.status.replaceChildren(advice, button("Make this move", () => this.click(best)));
  }

  undo() {
    const last = this.history.map(({ yours }) => yours).lastIndexOf(true);
    this.sum = this.history.splice(last)[0].before;
    this.show("", false);
  }

  /**
   * The button is gone after its move, so the focus goes to the answer.
   * @param {Move} move
   */
  click(move) {
    attempt(this.status, () => this.move(move));
    this.status.focus({ preventScroll: true });
  }

  /** @param {Move[]} moves */
  buttons(moves) {
    return moves.map((move) => button(showSum(move.to), () => this.click(move), "chip"));
  }

  /**
   * @param {string} news
   * @param {boolean} computerIsStuck
   */
  show(news, computerIsStuck) {
    const { engine, sum } = this;
    const { moves, complete } = engine.moves(sum);
    const over = moves.length === 0;
    const end = engine.result(sum);
    const result = end === "Draw" ? "It is a draw." : computerIsStuck === (end === "Win") ? "The computer wins." : "You win.";
    const ending = [`${computerIsStuck ? "The computer has" : "You have"} no move. `, make("strong", {}, result)];
    this.status.replaceChildren(news, ...(over ? ending : ["Your move."]));
    byId("position", HTMLElement).textContent = showSum(sum);
    byId("controls", HTMLElement).hidden = over;
    byId("hint", HTMLButtonElement).disabled = over;
    byId("undo", HTMLButtonElement).disabled = !this.history.some(({ yours }) => yours);
    byId("by-amount", HTMLElement).hidden = sum.length !== 1 || engine.rules.splits;
    byId("choices", HTMLElement).replaceChildren(...(complete && moves.length <= MOST_BUTTONS ? this.buttons(moves) : []));
    for (const input of [this.target, ...this.amounts]) input.value = "";

    const heaps = sum.flatMap((part) => this.amounts.map((_, index) => ({ size: part[index], index })));
    const drawn = heaps.length <= 12 && heaps.every(({ size }) => size <= MOST_COUNTERS) ? heaps : [];
    const rows = drawn.flatMap(({ size, index }) => {
      const counters = Array.from({ length: Number(size) }, () => make("span", {}));
      return [make("i", {}, engine.data.coordinates[index]), make("div", {}, ...counters)];
    });
    byId("heaps", HTMLElement).replaceChildren(...rows);
    const lines = this.history.map(({ before, move, yours }) => `${yours ? "You" : "Computer"}: ${engine.describe(before, move)}`);
    byId("history", HTMLElement).replaceChildren(...lines.map((line) => make("li", {}, line)));
  }
}
