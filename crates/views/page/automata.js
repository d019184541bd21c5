// Running numbers of any size through the automata of a proved theorem.

import { tick } from "./refusal.js";

/** @import { Automaton, Playbook, Position, Sum } from "./data.js" */

export class Machine {
  /** @param {Playbook} book */
  constructor(book) {
    this.book = book;
    this.places = book.initial.map(BigInt);
    /** @type {Map<string, bigint>} A move in a sum leaves most parts as they were. */
    this.values = new Map();
  }

  /** @param {number} index */
  place(index) {
    const { places } = this;
    const { quotients, recurrence } = this.book;
    while (places.length <= index) {
      const factors = quotients.length ? [quotients[(places.length - 1) % quotients.length], 1] : recurrence;
      places.push(factors.reduce((sum, c, back) => sum + BigInt(c) * places[places.length - 1 - back], 0n));
    }
    return places[index];
  }

  /**
   * The greedy digits, least significant first.
   * @param {bigint} n
   */
  encode(n) {
    const { quotients } = this.book;
    let length = 0;
    while (this.place(length) <= n) length++;
    /** @type {number[]} */
    const digits = new Array(length);
    for (let index = length - 1; index >= 0; index--) {
      // In a continued fraction, each place of the period has its own digits.
      const before = quotients.slice(0, index % quotients.length).reduce((sum, own) => sum + own, 0);
      digits[index] = n < this.places[index] ? 0 : before + Number(n / this.places[index]);
      n %= this.places[index];
    }
    return digits;
  }

  /**
   * Values for all the tracks that the automaton accepts and that agree with those known, or null if there are none.
   * @param {Automaton} automaton
   * @param {Map<number, bigint>} known
   * @param {boolean} high Whether to prefer large digits.
   */
  complete({ tracks, next, accepting }, known, high) {
    if (accepting.length === 0) return null;
    const base = this.book.digits;
    const words = tracks.map((track) => (known.has(track) ? this.encode(known.get(track) ?? 0n) : null));
    const anyDigit = Array.from({ length: base }, (_, digit) => (high ? base - 1 - digit : digit));
    /** @type {(word: number[] | null, place: number) => number[]} */
    const allowed = (word, place) => (word ? [word[place] ?? 0] : anyDigit);
    /** @type {(nodes: Set<number>, digits: number[]) => Set<number>} */
    const advance = (nodes, digits) => {
      const reached = new Set();
      for (const node of nodes) for (const digit of digits) reached.add(next[node * base + digit]);
      reached.delete(0);
      return reached;
    };

    // An unknown may be longer than the knowns. Leading zeros only add to the states reached, so pad until they stop.
    let length = Math.max(0, ...words.map((word) => word?.length ?? 0));
    for (let states = new Set([1]), count = 0; states.size > count; length++) {
      count = states.size;
      for (const word of words) states = advance(states, allowed(word, Infinity));
    }

    const steps = [];
    let nodes = new Set([1]);
    for (let place = length - 1; place >= 0; place--) {
      if (place % 64 === 0) tick();
      for (const [track, word] of words.entries()) {
        const digits = allowed(word, place);
        steps.push({ place, track, digits, nodes });
        nodes = advance(nodes, digits);
      }
    }
    // Backwards, keep the nodes from which the rest can be accepted; then walk forwards through them.
    let alive = new Set(accepting.filter((node) => nodes.has(node)));
    if (alive.size === 0) return null;
    for (const step of [...steps].reverse()) {
      const before = [...step.nodes].filter((node) => step.digits.some((d) => alive.has(next[node * base + d])));
      [step.nodes, alive] = [alive, new Set(before)];
    }
    const values = tracks.map(() => 0n);
    let node = 1;
    for (const { place, track, digits, nodes: after } of steps) {
      const digit = digits.find((digit) => after.has(next[node * base + digit])) ?? 0;
      values[track] += BigInt(this.book.counts[digit]) * this.place(place);
      node = next[node * base + digit];
    }
    return new Map(tracks.map((track, index) => [track, values[index]]));
  }

  /**
   * The Grundy value if the theorem knows it; otherwise 0 for a P-position and 1 for an N-position.
   * @param {Position} position
   */
  value(position) {
    let value = this.values.get(String(position));
    if (value === undefined) {
      const found = this.complete(this.book.answer, new Map(position.entries()), false);
      value = this.book.aim === null ? (found ? 0n : 1n) : (found?.get(position.length) ?? 0n);
      this.values.set(String(position), value);
    }
    return value;
  }

  /**
   * Of each rule, the moves with the least and the greatest digits.
   * @param {Position} position
   * @param {{aim?: bigint, pattern?: (bigint | null)[][]}} wanted The value to reach, or some coordinates of each part.
   */
  options(position, { aim, pattern }) {
    /** @type {Sum[]} */
    const options = [];
    for (const rule of this.book.rules) {
      if (pattern && pattern.length !== rule.parts.length) continue;
      const known = new Map(this.book.from.map((track, index) => [track, position[index]]));
      if (aim !== undefined && this.book.aim !== null) known.set(this.book.aim, aim);
      const fits = rule.parts.flat().every((track, index) => {
        const value = pattern?.flat()[index] ?? null;
        if (value !== null && !known.has(track)) known.set(track, value);
        return value === null || (value >= 0n && known.get(track) === value);
      });
      for (const high of fits ? [false, true] : []) {
        const found = this.complete(aim === undefined ? rule.legal : rule.wins, known, high);
        if (found) options.push(rule.parts.map((part) => part.map((track) => found.get(track) ?? 0n)));
      }
    }
    return options;
  }
}
