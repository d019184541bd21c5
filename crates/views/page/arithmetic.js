// The operators and functions of the rule language, exactly as crates/rules/src/arith.rs has them.

import { Refusal, TooLarge } from "./refusal.js";

/** @param {bigint} n */
export const abs = (n) => (n < 0n ? -n : n);

/** @param {bigint} n */
const bitLength = (n) => (n === 0n ? 0n : BigInt(abs(n).toString(2).length));

/** @type {(a: bigint, b: bigint) => bigint} */
const floorDivide = (a, b) => {
  if (b === 0n) throw new Refusal("The rules divide by zero here.");
  return a / b - (a % b !== 0n && a < 0n !== b < 0n ? 1n : 0n);
};

/** @type {(base: bigint, exponent: bigint) => bigint} */
export const power = (base, exponent) => {
  if (exponent < 0n) throw new Refusal("An exponent is negative.");
  if ((bitLength(base) - 1n) * exponent > 20000n) throw new Refusal("This page takes numbers of up to 6000 digits.");
  return base ** exponent;
};

/** @param {bigint} n */
function isqrt(n) {
  if (n < 0n) throw new Refusal("The rules take the root of a negative number here.");
  let root = 1n << ((bitLength(n) + 1n) / 2n);
  while (root * root > n) root = (root + n / root) / 2n;
  return root;
}

/** @param {bigint} n */
const isSquare = (n) => n >= 0n && isqrt(n) ** 2n === n;

/**
 * How often the base divides n, and what is left.
 * @param {bigint} n Not 0.
 * @param {bigint} base At least 2 in size.
 */
function strip(n, base) {
  let count = 0n;
  for (; n % base === 0n; n /= base) count++;
  return [count, n];
}

/** @param {bigint} n */
export function divisors(n) {
  if (n > 10n ** 12n) throw new TooLarge();
  const all = [];
  for (let d = 1n; d * d <= n; d++) if (n % d === 0n) all.push(...new Set([d, n / d]));
  return all.sort((a, b) => Number(a - b));
}

/** @type {Record<string, (a: bigint, b: bigint) => bigint>} */
export const OPERATORS = {
  Add: (a, b) => a + b,
  Sub: (a, b) => a - b,
  Mul: (a, b) => a * b,
  Div: floorDivide,
  Mod: (a, b) => a - b * floorDivide(a, b),
  Pow: power,
  And: (a, b) => a & b,
  Or: (a, b) => a | b,
  Xor: (a, b) => a ^ b,
  Min: (a, b) => (a < b ? a : b),
  Max: (a, b) => (a > b ? a : b),
  Gcd(a, b) {
    while (b !== 0n) [a, b] = [b, a % b];
    return abs(a);
  },
  Valuation(n, base) {
    if (base < 2n) throw new Refusal("The rules take a valuation to a base below 2 here.");
    return n === 0n ? 0n : strip(n, base)[0];
  },
};

/** @type {Record<string, (n: bigint) => bigint>} */
export const FUNCTIONS = {
  Neg: (n) => -n,
  Abs: abs,
  Isqrt: isqrt,
  Popcount: (n) => BigInt(abs(n).toString(2).replaceAll("0", "").length),
  Lowbit: (n) => n & -n,
  Highbit: (n) => (n === 0n ? 0n : 1n << (bitLength(n) - 1n)),
  Fib(index) {
    if (index < 0n) throw new Refusal("The rules ask for a Fibonacci number of negative index here.");
    if (index > 30000n) throw new TooLarge();
    let [a, b] = [0n, 1n];
    for (; index > 0n; index--) [a, b] = [b, a + b];
    return a;
  },
  ZeckLow(n) {
    let [rest, term, next] = [abs(n), 1n, 2n];
    while (next <= rest) [term, next] = [next, term + next];
    for (; rest !== 0n && rest !== term; [term, next] = [next - term, term]) if (term < rest) rest -= term;
    return rest;
  },
};

/** @type {Record<string, (a: bigint, b: bigint) => boolean>} */
export const TESTS = {
  Eq: (a, b) => a === b,
  Ne: (a, b) => a !== b,
  Lt: (a, b) => a < b,
  Le: (a, b) => a <= b,
  Gt: (a, b) => a > b,
  Ge: (a, b) => a >= b,
  Prime: (n) => divisors(n).length === 2,
  Square: isSquare,
  Fib: (n) => n >= 0n && (isSquare(5n * n * n + 4n) || isSquare(5n * n * n - 4n)),
  Pow: (n, base) => n >= 0n && (n === 0n || abs(base) <= 1n ? n === 1n || n === base : strip(n, base)[1] === 1n),
};

/** (p + q √r) / d, with d positive. */
export class Surd {
  /**
   * @param {bigint} p
   * @param {bigint} q
   * @param {bigint} r Free of squares, or 0.
   * @param {bigint} d
   */
  constructor(p, q = 0n, r = 0n, d = 1n) {
    const sign = d < 0n ? -1n : 1n;
    this.p = p * sign;
    this.q = q * sign;
    this.r = r;
    this.d = d * sign;
  }

  /** @param {Surd} other */
  plus({ p, q, r, d }) {
    return new Surd(this.p * d + p * this.d, this.q * d + q * this.d, this.r || r, this.d * d);
  }

  /** @param {Surd} other */
  times({ p, q, r, d }) {
    return new Surd(this.p * p + this.q * q * r, this.p * q + this.q * p, this.r || r, this.d * d);
  }

  negated() {
    return new Surd(-this.p, -this.q, this.r, this.d);
  }

  inverse() {
    const norm = this.p ** 2n - this.q ** 2n * this.r;
    if (norm === 0n) throw new Refusal("The rules divide by zero here.");
    return new Surd(this.p * this.d, -this.q * this.d, this.r, norm);
  }

  /** @param {bigint} exponent */
  power(exponent) {
    if (exponent < 0n) throw new Refusal("An exponent is negative.");
    if (exponent > 10000n) throw new TooLarge();
    let result = new Surd(1n);
    for (; exponent > 0n; exponent--) result = result.times(this);
    return result;
  }

  floor() {
    const root = isqrt(this.q ** 2n * this.r);
    return floorDivide(this.p + (this.q < 0n ? -root - 1n : root), this.d);
  }
}
