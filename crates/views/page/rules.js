// The rules, interpreted: which tuples are positions, and the moves from one.

import { divisors, FUNCTIONS, OPERATORS, power, Surd, TESTS } from "./arithmetic.js";
import { showPosition } from "./data.js";
import { Refusal, requireUngrouped, TooLarge, tick } from "./refusal.js";

/** @import { Binder, Data, Position, Sum, Tree } from "./data.js" */

export class Rules {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.splits = data.rules.some((rule) => rule.parts.length > 1);
    /** Whether the first coordinate is the heap, and any others only keep track of the last move. */
    this.oneHeap = data.coordinates.length === (data.endings?.players ? 2 : 1) || data.start?.count === 1;
    /** The coordinates that people take from. */
    this.heaps = data.coordinates.slice(0, this.oneHeap ? 1 : data.endings?.players ? -1 : undefined);
    /** How many more values the variables may take before {@link TooLarge} is thrown. */
    this.steps = Infinity;
  }

  step() {
    if (--this.steps < 0) throw new TooLarge();
    if (this.steps % 256 === 0) tick();
  }

  /**
   * @param {Tree} tree
   * @param {bigint[]} env
   * @returns {bigint}
   */
  number([kind, a, b, c, d], env) {
    switch (kind) {
      case "var":
        return env[a];
      case "const":
        return BigInt(a);
      case "binary":
        return OPERATORS[a](this.number(b, env), this.number(c, env));
      case "unary":
        return FUNCTIONS[a](this.number(b, env));
      case "if":
        return this.number(this.holds(a, env) ? b : c, env);
      case "floor":
        return this.real(a, env).floor();
      case "aggregate": {
        const values = this.collect(b, c, d, env);
        return values.length > 0 ? values.reduce(OPERATORS[a]) : 0n;
      }
    }
    throw new Error(`a rule cannot use ${kind}`);
  }

  /**
   * The body's value wherever the loops pass the guard. A member of a set is taken once.
   * @param {Binder[]} loops
   * @param {Tree} guard
   * @param {Tree} body
   * @param {bigint[]} env
   * @returns {bigint[]}
   */
  collect([first, ...rest], guard, body, env) {
    if (!first) return this.holds(guard, env) ? [this.number(body, env)] : [];
    /** @type {Map<string, bigint[]>} */
    const found = new Map();
    this.some(
      first,
      env,
      () => !found.set(first.slots.map((slot) => env[slot]).join(), this.collect(rest, guard, body, env)),
    );
    return [...found.values()].flat();
  }

  /**
   * @param {Tree} tree
   * @param {bigint[]} env
   * @returns {Surd}
   */
  real([kind, ...parts], env) {
    if (kind === "surd") return new Surd(BigInt(parts[0]), BigInt(parts[1]), BigInt(parts[2]), BigInt(parts[3]));
    if (kind === "term") return new Surd(this.number(parts[0], env));
    const a = this.real(parts[0], env);
    switch (kind) {
      case "neg":
        return a.negated();
      case "abs":
        return a.floor() < 0n ? a.negated() : a;
      case "inverse":
        return a.inverse();
      case "pow":
        return a.power(this.number(parts[1], env));
    }
    const b = this.real(parts[1], env);
    if (kind === "min") return a.plus(b.negated()).floor() < 0n ? a : b;
    return kind === "add" ? a.plus(b) : a.times(b);
  }

  /**
   * @param {Tree} tree
   * @param {bigint[]} env
   * @returns {boolean}
   */
  holds([kind, ...parts], env) {
    const [a, b, c] = parts;
    switch (kind) {
      case "const":
        return a;
      case "test":
        return TESTS[a](this.number(b, env), this.number(c, env));
      case "member":
        return b.includes(String(this.number(a, env)));
      case "not":
        return !this.holds(a, env);
      case "and":
        return parts.every((part) => this.holds(part, env));
      case "or":
        return parts.some((part) => this.holds(part, env));
      case "iff":
        return this.holds(a, env) === this.holds(b, env);
      case "if":
        return this.holds(this.holds(a, env) ? b : c, env);
      case "exists":
        return this.some(a, env, () => this.holds(b, env));
      case "forall":
        return !this.some(a, env, () => !this.holds(b, env));
    }
    throw new Error(`a rule cannot use ${kind}`);
  }

  /**
   * Sets the binder's variables to each of their values, until the test passes.
   * @param {Binder} binder
   * @param {bigint[]} env
   * @param {() => boolean} test
   */
  some({ slots, range: [kind, a, b] }, env, test) {
    /** @param {bigint[]} values */
    const visit = (values) => {
      this.step();
      for (const [index, slot] of slots.entries()) env[slot] = values[index];
      return test();
    };
    if (kind === "divisors") return divisors(this.number(a, env)).some((divisor) => visit([divisor]));
    if (kind === "set") return /** @type {Tree[][]} */ (a).map((tuple) => this.tuple(tuple, env)).some(visit);
    for (let value = this.number(a, env), last = this.number(b, env); value <= last; value++) {
      if (visit([value])) return true;
    }
    return false;
  }

  /**
   * @param {Tree[]} terms
   * @param {bigint[]} env
   */
  tuple(terms, env) {
    return terms.map((term) => this.number(term, env));
  }

  /** @param {bigint[]} tuple */
  isPosition(tuple) {
    return tuple.every((value) => value >= 0n) && this.holds(this.data.domain, [...tuple]);
  }

  /**
   * What each legal move leaves.
   * @param {Position} position
   */
  options(position) {
    /** @type {Sum[]} */
    const options = [];
    const env = [...position];
    for (const rule of this.holds(this.data.end, env) ? [] : this.data.rules) {
      /** @type {(depth: number) => boolean} */
      const descend = (depth) => {
        if (depth < rule.loops.length) return this.some(rule.loops[depth], env, () => descend(depth + 1));
        this.step();
        if (this.holds(rule.guard, env)) {
          const parts = rule.parts.map((part) => this.tuple(part, env));
          if (parts.every((part) => this.isPosition(part))) options.push(parts);
        }
        return false;
      };
      descend(0);
    }
    return options;
  }

  /**
   * Runs some work, which may give the variables so many values.
   * @template T
   * @param {number} steps
   * @param {() => T} work
   */
  within(steps, work) {
    this.steps = steps;
    try {
      return work();
    } finally {
      this.steps = Infinity;
    }
  }

  /**
   * Reads a position or a sum: `4, 6`, `3 4 5`, `(1, 2) + (3, 5)` or `10^100+1`.
   * @param {string} text
   * @param {boolean} opening Whether `start` applies.
   * @returns {Sum}
   */
  read(text, opening) {
    if (this.data.coordinates.length === 1 && /\d,\d{3}\b/.test(text)) {
      throw new Refusal("Write a large number without commas, and put spaces between heaps.");
    }
    requireUngrouped(text);
    const words = text
      .replace(/\)\s*\+\s*\(/g, " ")
      .replace(/\s*([-+*^])\s*/g, "$1")
      .split(/[\s,(){}]+/);
    const { coordinates, start, endings } = this.data;
    const players = endings?.players ?? [];
    const numbers = words
      .filter((word) => word)
      .map((word) => (players.includes(word) ? BigInt(players.indexOf(word)) : readNumber(word)));
    if (
      players.length > 0 &&
      numbers.length === coordinates.length - 1 &&
      !(opening && numbers.length === start?.count)
    )
      numbers.push(0n);
    /** @type {Sum} */
    const sum = [];
    if (opening && numbers.length === start?.count) {
      sum.push(this.tuple(start.tuple, [...coordinates.map(() => 0n), ...numbers]));
    } else if (numbers.length % coordinates.length !== 0 || (opening && numbers.length === 0)) {
      throw new Refusal(`A position is (${coordinates.join(", ")}).`);
    } else {
      while (numbers.length > 0) sum.push(numbers.splice(0, coordinates.length));
    }
    const wrong = sum.find((part) => !this.within(1e6, () => this.isPosition(part)));
    if (wrong)
      throw new Refusal(
        `${showPosition(wrong)} is not a position of this game: it fails the \`where\`, or is negative.`,
      );
    return sum;
  }
}

/**
 * A sum of products of powers, such as `2*10^100+1`.
 * @param {string} text
 */
export function readNumber(text) {
  const plain = text.replace(/\s/g, "").replace(/(\d)e(\d)/gi, "$1*10^$2");
  if (/^\d+(\+\d+)+$/.test(plain))
    throw new Refusal(`“${text}” could be one heap or several; write the total, or use spaces.`);
  if (!/^-?\d+(\^\d+)?([-+*]\d+(\^\d+)?)*$/.test(plain) || /(^|\D)0\d/.test(plain)) {
    throw new Refusal(`“${text}” is not a whole number. Write it as 1000 or 10^100+1.`);
  }
  /** @param {string} factor */
  const raised = (factor) => factor.split("^").map(BigInt).reduce(power);
  /** @param {string} term */
  const product = (term) => term.replace(/^[-+]/, "").split("*").map(raised).reduce(OPERATORS.Mul);
  return plain.split(/(?=[-+])/).reduce((sum, term) => sum + (term[0] === "-" ? -1n : 1n) * product(term), 0n);
}
