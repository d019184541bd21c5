// The map of small positions: choosing one shows its options and its winning moves.

import { showPosition, showSum } from "./data.js";
import { attempt, button, byId, make, reveal } from "./dom.js";
import { Refusal, timed } from "./refusal.js";

/** @import { Chart, Move, Position, Sum } from "./data.js" */
/** @import { Engine } from "./engine.js" */

export class MapView {
  /**
   * @param {Engine} engine
   * @param {Chart} chart
   * @param {(sum: Sum) => void} play Starts a game.
   */
  constructor(engine, chart, play) {
    this.engine = engine;
    this.chart = chart;
    this.play = play;
    this.names = engine.data.coordinates;
    this.table = byId("map", HTMLTableElement);
    this.detail = byId("detail", HTMLElement);
    /** The chosen tuple. Its coordinates after the second pick the slice. */
    this.chosen = this.names.map(() => 0n);
    this.hasChoice = false;
    /** @type {Map<string, HTMLElement>} */
    this.cells = new Map();
    /** The cells in a row: a whole slice, or of one heap as many as fit. */
    this.columns = 0;
    this.highest = chart.values.reduce((a, b) => Math.max(a, b), 2);
    this.sliders = this.names.slice(2).map((name, index) => this.slider(name, index + 2));
    this.table.onkeydown = (event) => this.press(event);
    if (this.names.length > 2) this.chosen = [0n, 0n, ...this.firstSlice()];
    addEventListener("resize", () => this.fit());
    this.fit();
  }

  /** The middle slice usually has more to show than the first. If that is nearly empty, it is the fullest. */
  firstSlice() {
    const [{ to, values }, depth] = [this.chart, this.names.length - 2];
    const counts = new Array((to + 1) ** depth).fill(0);
    for (const [index, value] of values.entries()) counts[index % counts.length] += Number(value >= 0);
    const [middle, most] = [
      ((counts.length - 1) / Math.max(to, 1)) * (to >> 1),
      counts.reduce((a, b) => Math.max(a, b)),
    ];
    const slice = 3 * counts[middle] >= most ? middle : counts.indexOf(most);
    return Array.from({ length: depth }, (_, place) =>
      BigInt(Math.floor(slice / (to + 1) ** (depth - 1 - place)) % (to + 1)),
    );
  }

  /**
   * @param {string} name
   * @param {number} index
   */
  slider(name, index) {
    const input = make("input", { type: "range", min: "0", max: String(this.chart.to) });
    const shown = make("output", {});
    input.oninput = () => {
      this.chosen[index] = BigInt(input.value);
      this.draw();
      this.choose(this.chosen);
    };
    byId("slices", HTMLElement).append(make("label", {}, make("i", {}, name), " = ", shown, input));
    return { input, shown, index };
  }

  fit() {
    const room = Math.floor((this.table.parentElement?.clientWidth ?? 600) / 27) - 1;
    const columns = this.names.length === 1 ? (room >= 21 ? 20 : 10) : this.chart.to + 1;
    if (columns === this.columns) return;
    this.columns = columns;
    this.draw();
    if (this.hasChoice) this.choose(this.chosen);
    else this.cells.values().next().value?.setAttribute("tabindex", "0");
  }

  draw() {
    const [line, { columns, names }] = [this.names.length === 1, this];
    /** @param {number} count */
    const upTo = (count) => Array.from({ length: count }, (_, index) => index);
    /** @type {(scope: string, text: string | number) => HTMLElement} */
    const heading = (scope, text) => make("th", { scope }, String(text));
    this.cells.clear();
    const rows = upTo(line ? Math.ceil((this.chart.to + 1) / columns) : columns).map((y) => {
      /** @param {number} x */
      const tuple = (x) => (line ? [BigInt(y * columns + x)] : [BigInt(x), BigInt(y), ...this.chosen.slice(2)]);
      return make("tr", {}, heading("row", line ? y * columns : y), ...upTo(columns).map((x) => this.cell(tuple(x))));
    });
    const labels = upTo(columns).map((x) => heading("col", line ? `+${x}` : x));
    const scale = make("tr", {}, make("td", { className: "corner" }), ...labels);
    const caption = make("caption", {}, line ? `${names[0]} = row + column` : `${names[0]} across, ${names[1]} up`);
    this.table.replaceChildren(caption, ...(line ? [scale, ...rows] : [...rows.reverse(), scale]));
    for (const { input, shown, index } of this.sliders) input.value = shown.value = String(this.chosen[index]);
  }

  /** @param {bigint[]} tuple */
  cell(tuple) {
    const value = this.engine.charted(tuple);
    if (value < 0) return make("td", { className: "void" });
    const letter = "PND?"[this.chart.grundy ? Math.min(value, 1) : value];
    const text = this.chart.grundy ? String(value) : letter.replace("N", "");
    const cell = make("td", { className: value === 0 ? "cold" : "hot", tabIndex: -1 }, text);
    cell.style.setProperty("--depth", String((value - 1) / (this.highest - 1)));
    cell.dataset.position = String(tuple);
    cell.setAttribute("aria-label", `${showPosition(tuple)}, ${letter}-position`);
    cell.onclick = () => {
      this.choose(tuple);
      reveal(this.detail.firstElementChild ?? this.detail);
    };
    this.cells.set(String(tuple), cell);
    return cell;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const from = event.target instanceof HTMLElement && event.target.dataset.position;
    const line = this.names.length === 1;
    const [axis, rise] = line ? [0, -this.columns] : [1, 1];
    /** @type {Record<string, number[]>} */
    const keys = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [axis, rise], ArrowDown: [axis, -rise] };
    const step = event.key === "Enter" || event.key === " " ? [0, 0] : keys[event.key];
    if (!from || !step) return;
    event.preventDefault();
    const tuple = from.split(",").map(BigInt);
    // Step over tuples that are no positions.
    for (let tries = 0; tries <= this.chart.to; tries++) {
      tuple[step[0]] += BigInt(step[1]);
      if (this.cells.has(String(tuple))) return this.visit(tuple);
    }
  }

  /**
   * Chooses a position, in whichever slice, and moves the focus to it.
   * @param {Position} position
   */
  visit(position) {
    if (String(position.slice(2)) !== String(this.chosen.slice(2)) && this.engine.charted(position) >= 0) {
      this.chosen = [...position];
      this.draw();
    }
    this.choose(position);
    this.cells.get(String(position))?.focus();
  }

  /** @param {bigint[]} tuple */
  choose(tuple) {
    const { cells } = this;
    const position = [...tuple];
    this.hasChoice = true;
    this.chosen = [...position.slice(0, 2), ...this.chosen.slice(2)];
    const own = cells.get(String(position));
    const reachable = own ?? cells.values().next().value;
    for (const cell of cells.values()) {
      cell.classList.remove("option", "winning");
      cell.tabIndex = cell === reachable ? 0 : -1;
      cell.setAttribute("aria-selected", String(cell === own));
    }
    attempt(this.detail, () => timed(() => this.explain(position)));
  }

  /**
   * Shows who wins, and every move.
   * @param {Position} position
   */
  explain(position) {
    const { engine, cells } = this;
    if (!engine.rules.isPosition(position)) throw new Refusal(`${showPosition(position)} is not a position.`);
    const { moves, complete } = engine.moves([position]);
    /** @param {Move} move */
    const wins = ({ to }) =>
      engine.data.endings && to.length === 1 ? engine.charted(to[0]) === 0 : engine.value(to) === 0n;
    const winning = moves.filter(wins);
    const others = moves.filter((move) => !winning.includes(move));
    for (const move of moves.filter((move) => move.left.length === 1)) {
      cells.get(String(move.left[0]))?.classList.add(winning.includes(move) ? "winning" : "option");
    }
    const [cold, value] = [engine.value([position]) === 0n, engine.charted(position)];
    const drawn = engine.data.endings && value === 2;
    const decided = cold ? "a P-position: the player to move loses." : "an N-position: the player to move wins.";
    const verdict = drawn ? "a draw: neither player can force a win." : decided;
    const grundy = this.chart.grundy && value >= 0 ? ` Its Grundy value is ${value}.` : "";
    this.detail.replaceChildren(
      make("p", {}, make("strong", {}, showPosition(position)), ` is ${verdict}${grundy}`),
      ...this.list("winning", winning.length === 1 ? "The winning move" : "Winning moves", winning),
      ...this.list(
        "losing",
        cold
          ? "Every move lets the other player win"
          : engine.data.endings
            ? "Other moves"
            : "Moves that throw the win away",
        others,
      ),
      make("p", {}, moves.length === 0 ? "There is no move." : complete ? "" : "There are more moves than are shown."),
      ...(moves.length > 0 ? [button("Play from here", () => this.play([position]))] : []),
    );
  }

  /**
   * @param {string} id
   * @param {string} heading
   * @param {Move[]} moves
   */
  list(id, heading, moves) {
    const chips = moves.map(({ to }) =>
      to.length === 1
        ? button(showSum(to), () => this.visit(to[0]), "chip")
        : make("span", { className: "chip" }, showSum(to)),
    );
    return moves.length > 0 ? [make("h3", {}, heading), make("div", { id, className: "chips" }, ...chips)] : [];
  }
}
