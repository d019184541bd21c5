// Who wins, and with which move: by the theorem's automata where there are any, and otherwise by search.

import { abs, OPERATORS } from "./arithmetic.js";
import { Machine } from "./automata.js";
import { showSum } from "./data.js";
import { Refusal, TooLarge, tick } from "./refusal.js";
import { Rules } from "./rules.js";

/** @import { Data, Move, Position, Sum } from "./data.js" */

/** The most steps spent on listing the moves of one position, and on one search. */
const LISTING = 5000;
const SEARCH = 4e6;

export class Engine {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.rules = new Rules(data);
    this.machine = data.playbook && new Machine(data.playbook);
    /** @type {Map<string, number>} */
    this.memo = new Map();
  }

  /**
   * The value of a tuple on the map; -1 if it is no position or lies outside.
   * @param {bigint[]} tuple
   */
  charted(tuple, chart = this.data.chart) {
    if (!chart || tuple.some((value) => value > chart.to)) return -1;
    return chart.values[tuple.reduce((index, value) => index * (chart.to + 1) + Number(value), 0)];
  }

  /**
   * `Win`, `Lose` or `Draw`: the result for the player to move where there is no move.
   * @param {Sum} sum
   */
  result([position]) {
    const goal = position && this.data.endings?.goals.find(({ test }) => this.rules.holds(test, [...position]));
    return goal?.ending ?? (this.data.misere ? "Win" : "Lose");
  }

  /**
   * By the chart alone: the quickest win, a move that keeps the draw, or the longest defence.
   * @param {Sum} sum
   */
  adviseByChart(sum) {
    const [own, lengths] = [Number(this.value(sum)), this.data.endings?.lengths ?? null];
    const { moves } = this.moves(sum);
    /** @param {Move} move */
    const length = ({ to }) => (to.length === 0 ? 0 : this.charted(to[0], lengths));
    /** @param {Move} move */
    const value = ({ to }) => (to.length === 0 ? Number(this.data.misere) : this.charted(to[0]));
    const gains =
      own === 1 ? moves.filter((move) => length(move) < this.charted(sum[0], lengths) && length(move) >= 0) : moves;
    const fitting = gains.filter((move) => value(move) === [1, 0, 2][own]);
    const [best] = fitting.sort((a, b) => (own === 1 ? length(a) - length(b) : length(b) - length(a)));
    if (!best && moves.length > 0) throw new TooLarge();
    return { wins: own === 1, draws: own === 2, best };
  }

  /**
   * Without its empty heaps.
   * @param {Sum} sum
   */
  pruned(sum) {
    return sum.filter((part) => part.some((value) => value !== 0n) || this.options(part).options.length > 0);
  }

  /**
   * Equal for sums that differ only in order and in empty heaps.
   * @param {Sum} sum
   */
  key(sum) {
    return (this.rules.splits ? this.pruned(sum) : sum).map(String).sort().join("+");
  }

  /**
   * The Grundy value of a sum, played as one game. The search keeps its own stack, so play may be long.
   * @param {Sum} root
   */
  search(root) {
    const { rules, memo, data } = this;
    /** @param {Sum} sum */
    const known = (sum) => {
      const charted = sum.length === 1 && data.chart?.grundy ? this.charted(sum[0]) : -1;
      return charted >= 0 ? charted : memo.get(sum.join("+"));
    };
    /**
     * Each option as the sums whose values it needs. Under misère play a sum cannot be taken apart.
     * @param {Sum} sum
     */
    const expand = (sum) =>
      sum.flatMap((part, index) =>
        rules.options(part).map((left) => {
          if (!data.misere) return left.map((own) => [own]);
          return [[...sum.slice(0, index), ...left, ...sum.slice(index + 1)].sort()];
        }),
      );
    return rules.within(SEARCH, () => {
      /** @type {{sum: Sum, options: Sum[][], seen: Set<number>}[]} */
      const stack = known(root) === undefined ? [{ sum: root, options: expand(root), seen: new Set() }] : [];
      for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
        const option = frame.options.at(-1);
        const open = option?.find((sum) => known(sum) === undefined);
        if (open) {
          if (stack.length > 2e5) throw new TooLarge();
          stack.push({ sum: open, options: expand(open), seen: new Set() });
        } else if (option) {
          frame.seen.add(option.reduce((total, sum) => total ^ (known(sum) ?? 0), 0));
          frame.options.pop();
        } else {
          let mex = frame.seen.size === 0 && data.misere ? 1 : 0;
          while (frame.seen.has(mex)) mex++;
          memo.set(frame.sum.join("+"), mex);
          stack.pop();
        }
      }
      return known(root) ?? 0;
    });
  }

  /**
   * The automata, if they decide this sum.
   * @param {Sum} sum
   */
  machineFor(sum) {
    return sum.length === 1 || this.data.playbook?.aim !== null ? this.machine : null;
  }

  /**
   * 0 exactly if the player to move loses.
   * @param {Sum} sum
   */
  value(sum) {
    if (this.data.endings) {
      if (sum.length > 1) throw new Refusal("This game is not played in sums.");
      const charted = sum.length === 0 ? Number(this.data.misere) : this.charted(sum[0]);
      if (charted < 0 || charted > 2) throw new TooLarge();
      return BigInt(charted);
    }
    const machine = this.machineFor(sum);
    if (!machine && this.data.misere) return BigInt(this.search(sum));
    return sum.reduce((total, part) => total ^ (machine ? machine.value(part) : BigInt(this.search([part]))), 0n);
  }

  /**
   * What the moves from a position leave: all of them if they are few, and otherwise some, by the automata.
   * @param {Position} position
   * @param {{aim?: bigint, pattern?: (bigint | null)[][]}} wanted What the automata are to look for.
   */
  options(position, wanted = {}) {
    try {
      const options = this.rules.within(this.machine ? LISTING : 20 * LISTING, () => this.rules.options(position));
      return { options, complete: true };
    } catch (error) {
      if (!(error instanceof TooLarge && this.machine)) throw error;
      return { options: this.machine.options(position, wanted), complete: false };
    }
  }

  /**
   * The moves from a sum, those to equal sums being one.
   * @param {Sum} sum
   * @param {(part: Position) => {aim?: bigint, pattern?: (bigint | null)[][]} | null} wanted Null passes a part over.
   * @param {number} enough With a limit, it stops at the first part after which not all moves can be listed.
   */
  moves(sum, wanted = () => ({}), enough = Infinity) {
    /** @type {Map<string, Move>} */
    const moves = new Map();
    let complete = true;
    for (const [part, position] of sum.entries()) {
      if (enough < Infinity && moves.size > 0 && !complete) break;
      const own = wanted(position);
      if (!own) continue;
      const found = this.options(position, own);
      complete &&= found.complete;
      for (const left of found.options) {
        const to = [...sum.slice(0, part), ...(this.rules.splits ? this.pruned(left) : left), ...sum.slice(part + 1)];
        const key = this.key(to);
        if (!moves.has(key)) moves.set(key, { part, left, to });
        tick();
        if (moves.size >= enough) return { moves: [...moves.values()], complete: false };
      }
    }
    return { moves: [...moves.values()], complete };
  }

  /**
   * A winning move that hurries, or else one that stalls; none if the game is over.
   * @param {Sum} sum
   * @returns {{wins: boolean, draws?: boolean, best: Move | undefined}}
   */
  advise(sum) {
    if (this.data.endings) return this.adviseByChart(sum);
    const [total, machine] = [this.value(sum), this.machineFor(sum)];
    const wins = total !== 0n;
    // A part whose value must fall has a winning move, so the others need no look.
    const lowered =
      wins && machine && sum.length > 1 && sum.find((part) => (total ^ machine.value(part)) < machine.value(part));
    /** @param {Position} part */
    const wanted = (part) =>
      wins && machine ? (lowered && part !== lowered ? null : { aim: total ^ machine.value(part) }) : {};
    const { moves } = this.moves(sum, wanted, wins ? Infinity : LISTING);
    /** @param {Sum} parts */
    const size = (parts) =>
      (this.rules.oneHeap ? parts.map((part) => part[0]) : parts.flat()).reduce(OPERATORS.Add, 0n);
    /** @param {Move} move */
    const change = ({ part, left }) => abs(size([sum[part]]) - size(left));
    moves.sort((a, b) => Number(wins ? change(b) - change(a) : change(a) - change(b)));
    const best = moves.find((move) => !wins || this.value(move.to) === 0n);
    if (!best && moves.length > 0) throw new TooLarge();
    return { wins, best };
  }

  /**
   * The legal moves that give a lone position these coordinates. If one leaves the others alone, only that one.
   * @param {Position} position
   * @param {(bigint | null)[]} wanted
   */
  withCoordinates(position, wanted) {
    for (const pattern of [wanted.map((value, index) => value ?? position[index]), wanted]) {
      /** @param {Move} move */
      const fits = ({ left }) => {
        const part = left.length === 0 ? position.map(() => 0n) : left[0];
        return pattern.every((value, index) => value === null || value === part[index]);
      };
      const found = this.moves([position], () => ({ pattern: [pattern] })).moves.filter(fits);
      if (found.length > 0) return found;
    }
    return [];
  }

  /**
   * The legal move that reaches a sum, if there is one.
   * @param {Sum} sum
   * @param {Sum} target
   */
  reaching(sum, target) {
    // Where some part is gone from the target, the move is made in that one.
    const gone = sum.filter(
      (part) => !target.some((own) => String(own) === String(part)) && this.pruned([part]).length > 0,
    );
    const movers = gone.length > 0 ? gone.slice(0, 1) : sum;
    const [zero, key] = [this.data.coordinates.map(() => 0n), this.key(target)];
    /** @type {(part: Position, slots: number) => Sum[]} */
    const arrangements = (part, slots) => {
      const left = [...target];
      for (const other of sum.filter((own) => own !== part)) {
        const index = left.findIndex((own) => String(own) === String(other));
        if (index >= 0) left.splice(index, 1);
      }
      while (left.length < slots) left.push(zero);
      return left.length === slots ? orders(left) : [];
    };
    for (const slots of new Set(this.data.rules.map((rule) => Math.min(rule.parts.length, 4)))) {
      for (const pattern of [[], ...movers.flatMap((part) => arrangements(part, slots))]) {
        const found = this.moves(sum, (part) => (movers.includes(part) ? { pattern } : null)).moves.find(
          (move) => this.key(move.to) === key,
        );
        if (found) return found;
      }
    }
    return undefined;
  }

  /**
   * `take 3 from a, reaching (1, 6)`.
   * @param {Sum} sum
   * @param {Move} move
   */
  describe(sum, { part, left, to }) {
    const { oneHeap } = this.rules;
    if (left.length !== 1) return `move to ${showSum(to)}`;
    const words = this.rules.heaps.flatMap((name, index) => {
      const taken = sum[part][index] - left[0][index];
      const [verb, where] = taken > 0n ? ["take", ` from ${name}`] : ["add", ` to ${name}`];
      return taken === 0n ? [] : [`${verb} ${abs(taken)}${oneHeap ? "" : where}`];
    });
    return words.length > 0 ? `${words.join(", ")}, reaching ${showSum(to)}` : `move to ${showSum(to)}`;
  }
}

/**
 * Every order of the items.
 * @template T
 * @param {T[]} items
 * @returns {T[][]}
 */
function orders(items) {
  if (items.length < 2) return [items];
  return items.flatMap((item, index) => orders(items.filter((_, own) => own !== index)).map((rest) => [item, ...rest]));
}
