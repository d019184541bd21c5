// Which tuples the map shows. With two axes it is a plane, whose rows run up; with one, a line that wraps as text does.

/** @import { Window } from "../protocol.js" */

/** The sizes of a cell, in pixels. */
const ZOOMS = [3, 4, 6, 9, 13, 18, 24, 32, 44];
/** The room for the numbers along the axes. */
export const MARGIN = { left: 48, bottom: 22 };

export class Viewport {
  zoom = 6;
  width = 0;
  height = 0;

  /**
   * @param {bigint[]} corner The least tuple in view.
   * @param {number[]} axes The coordinates that vary.
   */
  constructor(corner, axes) {
    this.corner = corner;
    this.axes = axes;
  }

  get cell() {
    return ZOOMS[this.zoom];
  }

  get isLine() {
    return this.axes.length === 1;
  }

  get columns() {
    const room = Math.max(1, Math.floor((this.width - MARGIN.left) / this.cell));
    return this.isLine && room > 10 ? room - (room % 10) : room;
  }

  get rows() {
    return Math.max(1, Math.floor((this.height - MARGIN.bottom) / this.cell));
  }

  /** @returns {Window} */
  get window() {
    const counts = this.isLine ? [this.columns * this.rows] : [this.columns, this.rows];
    return { corner: this.corner.map(String), axes: this.axes.map((axis, index) => [axis, counts[index]]) };
  }

  /**
   * The tuple so many cells away from another, but not below 0.
   * @param {bigint[]} tuple
   * @param {number} columns
   * @param {number} rows
   */
  shifted(tuple, columns, rows) {
    const steps = this.isLine ? [columns + rows * this.columns] : [columns, rows];
    return tuple.map((value, index) => {
      const moved = value + BigInt(steps[this.axes.indexOf(index)] ?? 0);
      return moved < 0n ? 0n : moved;
    });
  }

  /**
   * The column and row of a tuple, or null if it is not in view.
   * @param {bigint[]} tuple
   */
  place(tuple) {
    const isInSlice =
      tuple.length === this.corner.length &&
      tuple.every((own, index) => this.axes.includes(index) || own === this.corner[index]);
    if (!isInSlice) return null;
    const [x, y] = this.axes.map((axis) => Number(tuple[axis] - this.corner[axis]));
    const [column, row] = this.isLine ? [x % this.columns, Math.floor(x / this.columns)] : [x, y];
    return column >= 0 && column < this.columns && row >= 0 && row < this.rows ? [column, row] : null;
  }

  /**
   * The top left pixel of a cell.
   * @param {number} column
   * @param {number} row
   */
  pixel(column, row) {
    return [MARGIN.left + column * this.cell, (this.isLine ? row : this.rows - 1 - row) * this.cell];
  }

  /**
   * The tuple under a pixel, or the nearest.
   * @param {number} x
   * @param {number} y
   */
  at(x, y) {
    /** @type {(pixels: number, count: number) => number} */
    const index = (pixels, count) => Math.max(0, Math.min(count - 1, Math.floor(pixels / this.cell)));
    const row = index(y, this.rows);
    return this.shifted(this.corner, index(x - MARGIN.left, this.columns), this.isLine ? row : this.rows - 1 - row);
  }

  /** @param {bigint[]} tuple It comes to the middle, unless it is in view. */
  include(tuple) {
    if (!this.place(tuple)) this.centre(tuple);
  }

  /** @param {bigint[]} tuple */
  centre(tuple) {
    this.corner = this.shifted(tuple, -(this.columns >> 1), -(this.rows >> 1));
    if (this.isLine) this.corner[this.axes[0]] -= this.corner[this.axes[0]] % BigInt(this.columns);
  }

  /**
   * @param {number} steps
   * @param {bigint[]} tuple It stays in view.
   */
  magnify(steps, tuple) {
    this.zoom = Math.max(0, Math.min(ZOOMS.length - 1, this.zoom + steps));
    this.centre(tuple);
  }
}
