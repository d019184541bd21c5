// The games of the corpus, to search and to open.

import { button, byId, make } from "../../crates/views/page/dom.js";
import { BLANK } from "./link.js";

/** @import { Setup } from "./protocol.js" */

/** @typedef {{name: string, folder: string, rules: string}} Example */

/**
 * The header of a family ends with its condition, which is about all its params.
 * @param {Example} example
 * @returns {Setup}
 */
function setupOf({ name, folder, rules }) {
  const [, given = ""] = rules.match(/^#.*\bGiven: (.*)$/m) ?? [];
  const all = given ? [...rules.matchAll(/^param (\S+)/gm)].map(([, param]) => param) : [];
  return { ...BLANK, name, rules, all, given, grundy: folder === "recurrences" };
}

/** What a first visit opens. */
export const firstExample = () => setupOf(CORPUS.find(({ name }) => name === "wythoff") ?? CORPUS[0]);

/** @param {(setup: Setup) => void} open */
export function startGallery(open) {
  const [dialog, search] = [byId("gallery", HTMLDialogElement), byId("search", HTMLInputElement)];
  /** @param {Example} example */
  const item = (example) => {
    const choice = button("", () => {
      dialog.close();
      open(setupOf(example));
    });
    const summary = example.rules.split("\n")[0].replace(/^#\s*/, "");
    choice.append(make("b", {}, example.name), ` (${example.folder}) `, make("span", { className: "note" }, summary));
    return make("li", {}, choice);
  };
  const show = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    /** @param {string} text */
    const hasAll = (text) => words.every((word) => text.toLowerCase().includes(word));
    const found = CORPUS.filter(({ name, folder, rules }) => hasAll(`${name} ${folder} ${rules}`));
    /** @param {Example} example */
    const rank = ({ name }) => (name === search.value.trim() ? 0 : hasAll(name) ? 1 : 2);
    byId("examples", HTMLElement).replaceChildren(...found.sort((a, b) => rank(a) - rank(b)).map(item));
    byId("found", HTMLElement).textContent = `${found.length} of ${CORPUS.length} games`;
  };
  search.oninput = show;
  byId("browse", HTMLElement).onclick = () => {
    show();
    dialog.showModal();
    search.select();
    search.focus();
  };
}
