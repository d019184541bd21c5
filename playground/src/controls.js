// The controls beside the rules: params, the play convention, and what to prove.

import { byId, field, make } from "../../crates/views/page/dom.js";

/** @import { Setup } from "./protocol.js" */

/**
 * The same choices with other rules. A value that was set gives way if its param's own line is edited.
 * @param {Setup} setup
 * @param {string} rules
 * @returns {Setup}
 */
export function withRules(setup, rules) {
  /** @type {(text: string, name: string) => string | undefined} */
  const line = (text, name) => text.split("\n").find((own) => own.match(/^param\s+([^\s=]+)/)?.[1] === name);
  const set = setup.set.filter(([name]) => line(rules, name) === line(setup.rules, name));
  return { ...setup, rules, set, all: setup.all.filter((name) => line(rules, name)) };
}

export class Controls {
  #given = byId("given", HTMLInputElement);
  #misere = byId("misere", HTMLInputElement);
  #grundy = byId("grundy", HTMLInputElement);
  /** @type {Map<string, {value: HTMLInputElement, every: HTMLInputElement}>} */
  #params = new Map();

  /** @param {(change: (setup: Setup) => Setup) => void} change */
  constructor(change) {
    this.change = change;
    this.#given.onchange = () => change((setup) => ({ ...setup, given: this.#given.value }));
    this.#misere.onchange = () => change((setup) => ({ ...setup, misere: this.#misere.checked }));
    this.#grundy.onchange = () => change((setup) => ({ ...setup, grundy: this.#grundy.checked }));
  }

  /**
   * @param {Setup} setup
   * @param {[string, string][] | null} params Those in force; null if the rules cannot be read.
   */
  show(setup, params) {
    [this.#given.value, this.#misere.checked, this.#grundy.checked] = [setup.given, setup.misere, setup.grundy];
    byId("condition", HTMLElement).hidden = setup.all.length === 0;
    // A choice that is itself the fault must stay, so that it can be mended.
    const chosen = [...this.#params.keys(), ...setup.set.map(([name]) => name), ...setup.all];
    const [names, values] = [params?.map(([name]) => name) ?? [...new Set(chosen)], new Map(params ?? setup.set)];
    if (names.join() !== [...this.#params.keys()].join()) {
      this.#params.clear();
      byId("params", HTMLElement).replaceChildren(...names.map((name) => this.#row(name)));
    }
    for (const [name, { value, every }] of this.#params) {
      value.value = values.get(name) ?? value.value;
      every.checked = setup.all.includes(name);
    }
  }

  /** @param {string} name */
  #row(name) {
    const [value, every] = [
      field({ name: `set-${name}`, size: 10 }),
      make("input", { type: "checkbox", name: `all-${name}` }),
    ];
    this.#params.set(name, { value, every });
    value.onchange = () =>
      this.change((setup) => {
        const others = setup.set.filter(([own]) => own !== name);
        return { ...setup, set: value.value.trim() ? [...others, [name, value.value]] : others };
      });
    every.onchange = () =>
      this.change((setup) => {
        return { ...setup, all: [...this.#params].filter(([, own]) => own.every.checked).map(([own]) => own) };
      });
    const labels = [
      make("label", {}, make("i", {}, name), "=", value),
      make("label", {}, every, "Prove for every", make("i", {}, name)),
    ];
    return make("div", { className: "row" }, ...labels);
  }
}
