// The map of positions, with a cursor that says what it stands on.

import { attempt, button, field, form, make } from "../../../crates/views/page/dom.js";
import { Refusal } from "../../../crates/views/page/refusal.js";
import { readNumber } from "../../../crates/views/page/rules.js";
import { Panel } from "../panel.js";
import { listen } from "./gestures.js";
import { inWords, key, paint, reader } from "./paint.js";
import { Viewport } from "./viewport.js";

/** @import { Outline, Setup, Tuple } from "../protocol.js" */
/** @import { Chart } from "./paint.js" */

const HELP = "Drag to pan. The arrow keys move the cursor, with Shift by ten, and + and − zoom.";
const MOST_HEAPS = 16;

export class MapPanel extends Panel {
  #canvas = make("canvas", {
    id: "chart",
    tabIndex: 0,
    role: "application",
    ariaLabel: `The map of positions. ${HELP}`,
  });
  #legend = make("p", { id: "legend", className: "note" });
  #axes = make("div", { id: "axes", className: "row" });
  #goal = field({ id: "go-to" });
  #view = new Viewport([0n], [0]);
  /** @type {Outline | null} */
  #outline = null;
  /** @type {Chart | null} */
  #chart = null;
  /** @type {bigint[]} */
  #cursor = [];
  /** @type {bigint[] | null} */
  #counterexample = null;
  #isFetching = false;

  /** @param {Record<string, (position: string) => void>} uses What each button does with the position under the cursor. */
  constructor(uses) {
    super("positions");
    /** @param {number} down */
    const rows = (down) => (this.#view.isLine ? down : -down);
    /** @param {number} steps */
    const zoom = (steps) => {
      const view = this.#view;
      view.magnify(steps, view.place(this.#cursor) ? this.#cursor : view.at(view.width / 2, view.height / 2));
      this.#draw();
    };
    listen(this.#canvas, {
      cell: () => this.#view.cell,
      pan: (right, down) => {
        this.#view.corner = this.#view.shifted(this.#view.corner, right, rows(down));
        this.#draw();
      },
      step: (right, down) => this.#visit(this.#view.shifted(this.#cursor, right, rows(down))),
      zoom,
      pick: (x, y) => this.#visit(this.#view.at(x, y)),
    });
    this.uses = Object.entries(uses).map(([label, use]) => button(label, () => use(`(${this.#cursor.join(", ")})`)));
    const going = form(
      "going",
      () => attempt(this.job.outcome, () => this.#go()),
      "Go",
      make("label", { className: "wide" }, "Go to", this.#goal),
    );
    const buttons = make(
      "div",
      { className: "row" },
      button("Zoom in", () => zoom(1)),
      button("Zoom out", () => zoom(-1)),
      ...this.uses,
    );
    this.section.append(this.#axes, this.#canvas, this.job.outcome, buttons, going, this.job.progress, this.#legend);
    this.hush();
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
  }

  clear() {
    super.clear();
    [this.#outline, this.#chart, this.#counterexample, this.#isFetching] = [null, null, null, false];
    this.#legend.replaceChildren();
    this.#draw();
  }

  /**
   * @param {Setup} setup
   * @param {Outline} outline
   */
  load(setup, outline) {
    super.load(setup, outline);
    this.#outline = outline;
    // The other sections play the one game whose params have their values.
    for (const use of this.uses) use.hidden = outline.free_params.length > 0;
    const others = outline.coordinates.length - outline.free_params.length + (outline.list ? 2 : 0);
    this.#lay([...outline.free_params.map(BigInt), ...new Array(others).fill(0n)]);
  }

  /**
   * @param {Tuple} at
   * @param {boolean} visits Whether to bring the reader here.
   */
  mark(at, visits) {
    if (at.length > MOST_HEAPS) return;
    this.#counterexample = at.map(BigInt);
    this.#visit(this.#counterexample);
    if (visits) this.section.scrollIntoView();
    if (visits) this.#canvas.focus({ preventScroll: true });
  }

  /** @param {number} index */
  #name(index) {
    const { coordinates = [], list = "" } = this.#outline ?? {};
    return coordinates[index] ?? `${list}[${index - coordinates.length}]`;
  }

  /** @param {bigint[]} tuple The map is laid out for tuples of its length. Heaps come before params as its axes. */
  #lay(tuple) {
    const first = this.#outline?.list ? this.#outline.coordinates.length : (this.#outline?.free_params.length ?? 0);
    const order = tuple.map((_, index) => (first + index) % tuple.length);
    this.#view = new Viewport(
      tuple.map((own, index) => (order.indexOf(index) < 2 ? 0n : own)),
      order.slice(0, 2),
    );
    const selects = this.#view.axes.map((axis, place) => {
      const select = make(
        "select",
        {},
        ...tuple.map((_, index) => make("option", { selected: index === axis }, this.#name(index))),
      );
      select.onchange = () => {
        const { axes } = this.#view;
        if (axes[1 - place] === select.selectedIndex) axes[1 - place] = selects[1 - place].selectedIndex = axes[place];
        axes[place] = select.selectedIndex;
        this.#view.centre(this.#cursor);
        this.#draw();
      };
      return select;
    });
    const labels = selects.map((select, place) => make("label", {}, place === 0 ? "Across" : "Up", select));
    this.#axes.replaceChildren(...(tuple.length > 2 ? labels : []));
    this.#goal.placeholder = tuple.map((_, index) => this.#name(index)).join(", ");
    this.#cursor = tuple;
    this.#visit(tuple);
  }

  #go() {
    const words = this.#goal.value.replace(/\s*([-+*^])\s*/g, "$1").split(/[\s,()]+/);
    const tuple = words.filter((word) => word).map(readNumber);
    const fixed = this.#outline?.coordinates.length ?? 0;
    const fits = this.#outline?.list ? tuple.length > fixed && tuple.length <= MOST_HEAPS : tuple.length === fixed;
    if (!fits || tuple.some((own) => own < 0n))
      throw new Refusal(`A place on the map is (${this.#goal.placeholder}), from 0 up.`);
    this.#visit(tuple);
  }

  /** @param {bigint[]} tuple */
  #visit(tuple) {
    if (!this.#outline) return;
    if (tuple.length !== this.#cursor.length) return this.#lay(tuple);
    [this.#view.width, this.#view.height] = [this.#canvas.clientWidth, this.#canvas.clientHeight];
    this.#cursor = [...tuple];
    this.#view.include(tuple);
    this.#draw();
  }

  #draw() {
    const [view, chart] = [this.#view, this.#chart];
    [view.width, view.height] = [this.#canvas.clientWidth, this.#canvas.clientHeight];
    paint(this.#canvas, view, chart, { cursor: this.#cursor, counterexample: this.#counterexample });
    if (!this.#outline) return;
    const place = view.place(this.#cursor);
    const role = String(this.#cursor) === String(this.#counterexample) ? ", the counterexample," : "";
    const words =
      place &&
      `(${this.#cursor.join(", ")})${role} is ${inWords(reader(view, chart)(place[0], place[1]), chart?.grundy ?? false)}.`;
    if (words && words !== this.job.outcome.textContent) this.job.outcome.textContent = words;
    const [[across, up], last] = [view.axes, view.shifted(view.corner, view.columns - 1, view.rows - 1)];
    const ranges = last.map((own, index) => {
      const way = view.isLine ? "" : index === across ? " across" : " up";
      return `${this.#name(index)} ${index === across || index === up ? `from ${view.corner[index]} to ${own}${way}` : `= ${own}`}`;
    });
    const ring = this.#counterexample ? "The ring marks the counterexample. " : "";
    this.#legend.textContent = `${ranges.join(", ")}. ${chart ? key(chart) : ""} ${ring}${HELP}`;
    attempt(this.job.outcome, () => this.#fetch());
  }

  /** One window is asked for at a time, and then the latest. */
  async #fetch() {
    const { window } = this.#view;
    const { corner, axes } = this.#chart ?? {};
    if (this.#isFetching || JSON.stringify({ corner, axes }) === JSON.stringify(window)) return;
    this.#isFetching = true;
    try {
      this.#chart = { ...window, ...(await this.job.ask(this.setup, "map", window)) };
    } finally {
      this.#isFetching = false;
    }
    this.#draw();
  }
}
