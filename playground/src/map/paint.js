// Drawing the map. Each kind of cell differs in lightness or by a mark, and not by its colour alone.

import { MARGIN } from "./viewport.js";

/** @import { Values, Window } from "../protocol.js" */
/** @import { Viewport } from "./viewport.js" */

/** @typedef {Window & Values} Chart */

const NO_POSITION = -1;
const OPEN = -2;
const DRAW = 2;
const INK = "#22262b";

/**
 * The value of each cell in view, from a chart that may have been made for another window of the same slice.
 * @param {Viewport} view
 * @param {Chart | null} chart
 * @returns {(column: number, row: number) => number | undefined}
 */
export function reader(view, chart) {
  const isSame =
    chart?.corner.length === view.corner.length && String(chart.axes.map(([axis]) => axis)) === String(view.axes);
  if (
    !chart ||
    !isSame ||
    view.corner.some((own, index) => !view.axes.includes(index) && String(own) !== chart.corner[index])
  ) {
    return () => undefined;
  }
  const [dx, dy] = view.axes.map((axis) => Number(view.corner[axis] - BigInt(chart.corner[axis])));
  const [[[, width]], { columns, isLine }] = [chart.axes, view];
  return (column, row) => {
    if (isLine) return chart.values[dx + row * columns + column];
    return column + dx >= 0 && column + dx < width ? chart.values[(row + dy) * width + column + dx] : undefined;
  };
}

/**
 * @param {number | undefined} value
 * @param {boolean} grundy
 */
export function inWords(value, grundy) {
  if (value === undefined) return "being worked out";
  if (value < 0) return value === OPEN ? "out of the map's reach" : "not a position";
  if (value === 0) return "a P-position: the player to move loses";
  if (!grundy && value === DRAW) return "a draw: neither player can force a win";
  return `an N-position: the player to move wins${grundy ? `. Its Grundy value is ${value}` : ""}`;
}

/**
 * What the marks in a chart mean, of those that it has.
 * @param {Chart} chart
 */
export function key({ values, grundy }) {
  const entries = [
    values.includes(0) && "Dark squares are lost for the player to move.",
    values.some((own) => own === 1 || (grundy && own > 0)) && "Light ones are won.",
    grundy && "The numbers are Grundy values.",
    !grundy && values.includes(DRAW) && "Those with a stroke are draws.",
    values.includes(OPEN) && "Those with a dot are out of reach.",
    values.includes(NO_POSITION) && "Blank ones are no positions.",
  ];
  return entries.filter((entry) => entry).join(" ");
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} view
 * @param {Chart} chart
 */
function cells(pen, view, chart) {
  const [valueAt, size] = [reader(view, chart), view.cell - Number(view.cell >= 9)];
  const highest = chart.values.reduce((a, b) => Math.max(a, b), 2);
  pen.font = `${Math.min(13, size / 2)}px system-ui, sans-serif`;
  for (let row = 0; row < view.rows; row++) {
    for (let column = 0; column < view.columns; column++) {
      const [value = NO_POSITION, [x, y]] = [valueAt(column, row), view.pixel(column, row)];
      if (value === NO_POSITION) continue;
      const isDraw = !chart.grundy && value === DRAW;
      pen.fillStyle =
        value === 0 ? "#8f3b00" : value === OPEN || isDraw ? "#f1f1f1" : `hsl(207 58% ${90 - (20 * value) / highest}%)`;
      pen.fillRect(x, y, size, size);
      pen.fillStyle = pen.strokeStyle = value === 0 ? "#fff" : INK;
      if (value === OPEN) pen.fillRect(x + size * 0.4, y + size * 0.4, size * 0.2, size * 0.2);
      else if (isDraw) pen.stroke(new Path2D(`M${x} ${y + size} l${size} ${-size}`));
      else if (size > 16 && (chart.grundy || value === 0)) {
        pen.fillText(chart.grundy ? String(value) : "P", x + size / 2, y + size / 2 + 1, size - 2);
      }
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} view
 */
function scales(pen, view) {
  /** @param {bigint} value */
  const label = (value) => (value < 1000000n ? String(value) : `…${String(value).slice(-4)}`);
  /** @param {number} pixels */
  const step = (pixels) => [1, 2, 5, 10, 20].find((own) => own * view.cell >= pixels) ?? 50;
  const [across, up = across] = view.axes;
  [pen.font, pen.fillStyle] = ["12px system-ui, sans-serif", "#5b636d"];
  for (let column = 0; column < view.columns; column++) {
    const value = view.isLine ? BigInt(column) : view.corner[across] + BigInt(column);
    if (value % BigInt(step(44)) !== 0n) continue;
    pen.fillText(
      (view.isLine ? "+" : "") + label(value),
      view.pixel(column, 0)[0] + view.cell / 2,
      view.rows * view.cell + 12,
    );
  }
  pen.textAlign = "right";
  for (let row = 0; row < view.rows; row++) {
    const value = view.shifted(view.corner, 0, row)[up];
    if ((view.isLine ? BigInt(row) : value) % BigInt(step(20)) !== 0n) continue;
    pen.fillText(label(value), MARGIN.left - 5, Math.max(6, view.pixel(0, row)[1] + view.cell / 2));
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Viewport} view
 * @param {Chart | null} chart
 * @param {{cursor: bigint[], counterexample: bigint[] | null}} marks
 */
export function paint(canvas, view, chart, { cursor, counterexample }) {
  [canvas.width, canvas.height] = [view.width * devicePixelRatio, view.height * devicePixelRatio];
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  [pen.textAlign, pen.textBaseline] = ["center", "middle"];
  if (chart) cells(pen, view, chart);
  scales(pen, view);
  for (const tuple of [cursor, counterexample]) {
    const place = tuple && view.place(tuple);
    if (!place) continue;
    const [[x, y], half, path] = [view.pixel(place[0], place[1]), view.cell / 2, new Path2D()];
    if (tuple === cursor) path.rect(x - 1, y - 1, view.cell + 1, view.cell + 1);
    else path.arc(x + half, y + half, half * 1.4 + 5, 0, 2 * Math.PI);
    // A white edge sets the mark off from dark cells.
    [pen.strokeStyle, pen.lineWidth] = ["#fff", 5];
    pen.stroke(path);
    [pen.strokeStyle, pen.lineWidth] = [tuple === cursor ? INK : "#b3261e", 2.5];
    pen.stroke(path);
  }
}
