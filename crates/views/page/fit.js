// Breaking formulas that are wider than their place. Browsers do not break lines inside <math>.

import { make } from "./dom.js";

/** @type {WeakMap<Element, Element>} The formula that each broken one stands for. */
const originals = new WeakMap();

/** @param {Element[]} items */
function mathOf(items) {
  const math = document.createElementNS("http://www.w3.org/1998/Math/MathML", "math");
  math.setAttribute("displaystyle", "true");
  math.append(...items);
  return math;
}

/**
 * The items in runs that end after an operator, if there are several, and otherwise one by one.
 * @param {Element[]} items
 */
function runs(items) {
  /** @type {Element[][]} */
  const found = [[]];
  for (const item of items) {
    found[found.length - 1].push(item);
    if (item.localName === "mo" && item.getAttribute("rspace") !== "0" && item !== items.at(-1)) found.push([]);
  }
  return found.length > 1 ? found : items.map((item) => [item]);
}

/**
 * The same in pieces between which a line may break, or null if it is all of one piece.
 * @param {Element} math
 * @returns {HTMLElement | null}
 */
function broken(math) {
  const items = [...math.children].map((item) => /** @type {Element} */ (item.cloneNode(true)));
  const [first, second] = items;
  if (items.length === 1 && first.localName === "mrow") return broken(first);
  if (items.length === 1 && first.localName === "mn") return make("span", {}, first.textContent);
  if (second?.localName === "mtable") {
    /** @param {Element} row */
    const line = (row) =>
      make("span", {}, ...[...row.children].map((cell) => make("span", {}, mathOf([...cell.children]))));
    return make("span", { className: "cases" }, ...[...second.children].map(line));
  }
  return items.length > 1 ? make("span", {}, ...runs(items).flatMap((run) => [mathOf(run), make("wbr", {})])) : null;
}

/**
 * The width of the line that an element stands on.
 * @param {Element} element
 */
function room(element) {
  let block = element.parentElement;
  while (block && getComputedStyle(block).display === "inline") block = block.parentElement;
  const style = getComputedStyle(block ?? element);
  return (block ?? element).clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
}

/**
 * Makes every formula in an element fit.
 * @param {Element} root
 */
export function fit(root) {
  // All are measured before any is changed, so that the page is laid out once.
  const shares = [...root.querySelectorAll("math")].map((math) => {
    return { math, share: room(math) / Math.max(math.getBoundingClientRect().width, math.scrollWidth) };
  });
  for (const { math, share } of shares.filter(({ share }) => share > 0 && share < 1)) {
    const pieces = broken(math) ?? make("span", {}, math.cloneNode(true));
    if (pieces.firstElementChild?.isEqualNode(math)) pieces.style.fontSize = `${Math.floor(96 * share)}%`;
    pieces.classList.add("broken");
    originals.set(pieces, math);
    math.replaceWith(pieces);
    if (!pieces.style.fontSize) fit(pieces);
  }
}

/**
 * Keeps the formulas in an element fitted as its width changes.
 * @param {Element} root
 */
export function keepFitted(root) {
  let width = root.clientWidth;
  addEventListener("resize", () => {
    if (root.clientWidth === width) return;
    width = root.clientWidth;
    for (const pieces of root.querySelectorAll(".broken")) pieces.replaceWith(originals.get(pieces) ?? pieces);
    fit(root);
  });
  fit(root);
}
