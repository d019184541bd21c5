// Why a move is not legal.

import { abs, OPERATORS } from "./arithmetic.js";
import { showPosition } from "./data.js";
import { Refusal, tick } from "./refusal.js";

/** @import { Binder, Rule, Sum, Tree } from "./data.js" */
/** @import { Rules } from "./rules.js" */

/** Rules with more variables than this are not looked into. */
const MOST_VARIABLES = 3;

/**
 * The range that the values of a binder's variables lie outside, in words, if they do.
 * @param {Rules} rules
 * @param {Binder} binder
 * @param {bigint[]} env
 */
function missed(rules, { slots, range: [kind, a, b] }, env) {
  const values = slots.map((slot) => env[slot]);
  if (kind === "set") {
    const members = /** @type {Tree[][]} */ (a).map((tuple) => rules.tuple(tuple, env).join(", "));
    const shown = members.map((member) => (slots.length > 1 ? `(${member})` : member));
    return members.includes(values.join(", ")) ? null : `in {${shown.join(", ")}}`;
  }
  const low = rules.number(a, env);
  if (kind === "divisors") return low > 0n && values[0] > 0n && low % values[0] === 0n ? null : `to divide ${low}`;
  const high = rules.number(b, env);
  return low <= values[0] && values[0] <= high ? null : `in ${low}..${high}`;
}

/**
 * What stands against a rule with these values of its variables, if it would make the move.
 * @param {Rules} rules
 * @param {Rule} rule
 * @param {bigint[]} env
 * @param {(left: Sum) => boolean} isMeant
 */
function fault(rules, rule, env, isMeant) {
  const left = rule.parts.map((part) => rules.tuple(part, env));
  if (!isMeant(left)) return null;
  for (const binder of rule.loops) {
    const [range, values] = [missed(rules, binder, env), binder.slots.map((slot) => env[slot]).join(", ")];
    if (range) return `The rule \`${rule.text}\` needs ${binder.names.join(", ")} ${range} here, not ${values}.`;
  }
  if (!rules.holds(rule.guard, env)) return `It fails the \`if\` of \`${rule.text}\`.`;
  const wrong = left.find((part) => !rules.isPosition(part));
  return wrong ? `${showPosition(wrong)} is not a position.` : null;
}

/**
 * The rule that comes nearest to a move, and how the move breaks it. A variable is mostly an amount taken or left.
 * @param {Rules} rules
 * @param {Sum} sum
 * @param {bigint[]} numbers Those of the target.
 * @param {(part: number, left: Sum) => boolean} isMeant
 */
export function objection(rules, sum, numbers, isMeant) {
  const taken = abs([...sum.flat(), ...numbers.map((own) => -own)].reduce(OPERATORS.Add));
  for (const [part, position] of sum.entries()) {
    const amounts = new Set([...position.flatMap((old) => numbers.map((own) => abs(old - own))), ...numbers, taken]);
    for (const rule of rules.data.rules) {
      const slots = rule.loops.flatMap(({ slots }) => slots);
      let envs = slots.length <= MOST_VARIABLES ? [position] : [];
      for (const slot of slots) {
        envs = envs.flatMap((env) =>
          [...amounts].slice(0, 16).map((amount) => Object.assign([...env], { [slot]: amount })),
        );
      }
      for (const env of envs) {
        tick();
        try {
          const found = fault(rules, rule, env, (left) => isMeant(part, left));
          if (found) return found;
        } catch (error) {
          // Outside its range, a variable may well make the target an error.
          if (!(error instanceof Refusal)) throw error;
        }
      }
    }
  }
  const texts = new Set(rules.data.rules.map(({ text }) => `\`${text}\``));
  return `The rules allow only ${[...texts].join(" and ")}.`;
}
