// What the report embeds for its script; src/report/data.rs writes it.

/**
 * A term or a condition: the name of its kind, then its parts. Numbers are decimal strings.
 * @typedef {[string, ...any[]]} Tree
 */
/** @typedef {{slots: number[], names: string[], range: Tree}} Binder */
/** @typedef {{label: string, text: string, loops: Binder[], guard: Tree, parts: Tree[][]}} Rule */
/**
 * It reads one digit of each track in turn. Node 0 rejects, and node 1 is the start.
 * @typedef {{tracks: number[], next: number[], accepting: number[]}} Automaton
 */
/**
 * @typedef {object} Playbook
 * @property {number[]} recurrence
 * @property {number[]} quotients The period of a continued fraction, which then stands in for the recurrence.
 * @property {number[]} counts How many times its place value each digit stands for.
 * @property {number[]} initial
 * @property {number} digits
 * @property {number[]} from
 * @property {number | null} aim
 * @property {Automaton} answer
 * @property {{parts: number[][], legal: Automaton, wins: Automaton}[]} rules
 */
/**
 * Values in lexicographic order, with -1 for a tuple that is no position; 0 marks a P-position.
 * @typedef {{to: number, grundy: boolean, values: number[]}} Chart
 */
/**
 * With draws, goals or roles, the page knows only its chart, on which 2 is a draw and 3 is undecided.
 * @typedef {{goals: {ending: string, test: Tree}[], players: string[] | null, lengths: Chart | null}} Endings
 */
/**
 * @typedef {object} Data
 * @property {Endings | null} endings
 * @property {string[]} coordinates
 * @property {boolean} misere
 * @property {Tree} domain
 * @property {Tree} end
 * @property {Rule[]} rules
 * @property {{count: number, tuple: Tree[]} | null} start
 * @property {Chart | null} chart
 * @property {Playbook | null} playbook
 */
/** @typedef {bigint[]} Position */
/** @typedef {Position[]} Sum */
/**
 * A move in the part of that index, the parts that it leaves there, and the whole sum after it.
 * @typedef {{part: number, left: Sum, to: Sum}} Move
 */

/** @param {Position} position */
export const showPosition = (position) => `(${position.join(", ")})`;

/** @param {Sum} sum */
export const showSum = (sum) => sum.map(showPosition).join(" + ") || "()";
