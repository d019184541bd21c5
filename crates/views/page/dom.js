// Building the page. Text only ever enters it as text nodes.

import { Refusal } from "./refusal.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} action
 */
export const button = (label, action, className = "") =>
  make("button", { type: "button", onclick: action, className }, label);

/**
 * Sentences in which backticks enclose code.
 * @param {string} text
 */
export const prose = (text) =>
  text.split(/`([^`]*)`/).map((piece, index) => (index % 2 ? make("code", {}, piece) : piece));

/**
 * Scrolls no further than it must for the element to be seen.
 * @param {Element} element
 */
export const reveal = (element) => element.scrollIntoView({ block: "nearest" });

/**
 * A form that stays on the page when it is sent.
 * @param {string} id
 * @param {() => void} action
 * @param {string} verb The label of its button.
 * @param {...Node} fields
 */
export function form(id, action, verb, ...fields) {
  const element = make("form", { id }, ...fields, make("button", { type: "submit" }, verb));
  element.onsubmit = (event) => {
    event.preventDefault();
    action();
  };
  return element;
}

/**
 * A box for text that is no prose.
 * @param {Partial<HTMLInputElement>} properties
 */
export const field = (properties) =>
  make("input", { autocomplete: "off", autocapitalize: "off", spellcheck: false, ...properties });

/**
 * Runs an action, and shows in `where` why it was refused, if it was.
 * @param {HTMLElement} where
 * @param {() => void | Promise<void>} action
 */
export async function attempt(where, action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    where.replaceChildren(make("span", { className: "refusal" }, ...prose(error.message)));
  }
}
