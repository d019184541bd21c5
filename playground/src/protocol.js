// What the engine is asked, and what it answers. crates/playground/src/request.rs has the other side.

/**
 * A game, as the flags of the command would give it.
 * @typedef {object} Setup
 * @property {string} name
 * @property {string} rules
 * @property {[string, string][]} set
 * @property {boolean} misere
 * @property {string[]} all
 * @property {string} given
 * @property {boolean} grundy
 */
/**
 * @typedef {object} Outline
 * @property {string} title
 * @property {string} introduction HTML.
 * @property {[string, string][]} params
 * @property {string[]} coordinates Those of a family start with its params.
 * @property {string[]} free_params For each of those, a value that meets the condition.
 * @property {string | null} list
 * @property {string[]} claims HTML.
 */
/** @typedef {string[]} Tuple Its numbers, in decimal. */
/** @typedef {{words: string, label: string, to: Tuple[]}} Step */
/** @typedef {{corner: Tuple, axes: [number, number][]}} Window Each axis is a coordinate and a count. */
/**
 * Along the first axis first. -1 is no position, and -2 one that is left open. The rest are Grundy values, or else 0, 1 and 2
 * for P, N and a draw.
 * @typedef {{grundy: boolean, values: number[]}} Values
 */
/** @typedef {{position: Tuple[], is_yours: boolean}} Turn */
/**
 * For each question, what comes with it, and its answer.
 * @typedef {object} Questions
 * @property {[{}, Outline]} open
 * @property {[{}, {html: string, verdict: string, is_checked: boolean, is_limited: boolean}]} prove
 * @property {[{}, string | null]} strategy HTML.
 * @property {[{formula: string | null}, null]} check The findings come as news.
 * @property {[{text: string}, {text: string, doubt: string | null}]} solve
 * @property {[Window, Values]} map
 * @property {[{}, string | null]} opening
 * @property {[{text: string}, {position: Tuple[], doubt: string | null}]} begin
 * @property {[Turn, {shown: string, heaps: {name: string, size: number}[], choices: Step[], ending: string[] | null}]} look
 * @property {[Turn & {text: string}, Step]} read
 * @property {[Turn, {hint: string, doubt: string | null, best: Step | null}]} advise
 * @property {[Turn, string]} why
 * @property {[{kind: string, to: string}, {name: string, text: string}[]]} file
 * @property {[{}, {html: string, is_accepted: boolean}]} verify
 */
/** @typedef {{note?: string, finding?: {index: number, html: string, at: Tuple | null}}} News */
/** @typedef {{message: string, span?: [number, number] | null, is_limit?: boolean}} Fault */

export {};
