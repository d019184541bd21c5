// Dragging, pinching, the wheel and the keys, as moves on the map.

/**
 * @typedef {object} Moves
 * @property {() => number} cell The size of a cell, in pixels.
 * @property {(right: number, down: number) => void} pan By whole cells.
 * @property {(right: number, down: number) => void} step Likewise, of the cursor.
 * @property {(steps: number) => void} zoom
 * @property {(x: number, y: number) => void} pick
 */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 1, "=": 1, "-": -1 };
/** Two fingers zoom by a step when their distance changes by this factor. */
const PINCH = 1.4;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Moves} moves
 */
export function listen(canvas, moves) {
  /** @type {Map<number, {x: number, y: number}>} Where each pointer was when it last had an effect. */
  const pointers = new Map();
  let hasMoved = false;
  canvas.onpointerdown = ({ pointerId, offsetX: x, offsetY: y }) => {
    canvas.setPointerCapture(pointerId);
    hasMoved = pointers.set(pointerId, { x, y }).size > 1;
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    const [last, other] = [pointers.get(pointerId), [...pointers].find(([id]) => id !== pointerId)?.[1]];
    if (!last) return;
    if (other) {
      const factor = Math.hypot(x - other.x, y - other.y) / Math.hypot(last.x - other.x, last.y - other.y);
      if (factor < PINCH && factor > 1 / PINCH) return;
      pointers.set(pointerId, { x, y });
      return moves.zoom(factor > 1 ? 1 : -1);
    }
    const [right, down] = [last.x - x, last.y - y].map((pixels) => Math.trunc(pixels / moves.cell()));
    if (right === 0 && down === 0) return;
    pointers.set(pointerId, { x: last.x - right * moves.cell(), y: last.y - down * moves.cell() });
    hasMoved = true;
    moves.pan(right, down);
  };
  canvas.onpointerup = ({ pointerId, offsetX, offsetY }) => {
    if (pointers.delete(pointerId) && !hasMoved) moves.pick(offsetX, offsetY);
  };
  canvas.onpointercancel = ({ pointerId }) => pointers.delete(pointerId);
  canvas.onwheel = (event) => {
    // Until the map is chosen, the wheel scrolls the page past it.
    if (!event.ctrlKey && document.activeElement !== canvas) return;
    event.preventDefault();
    moves.zoom(-Math.sign(event.deltaY));
  };
  canvas.onkeydown = (event) => {
    const [arrow, zoom, far] = [ARROWS[event.key], ZOOMS[event.key], event.shiftKey ? 10 : 1];
    if ((!arrow && !zoom) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (arrow) moves.step(arrow[0] * far, arrow[1] * far);
    else moves.zoom(zoom);
  };
}
