// What a page says in place of an answer.

/** What the reader asked for cannot be done; the message says why. */
export class Refusal extends Error {}

/** The work would freeze the page. */
export class TooLarge extends Refusal {
  constructor() {
    super("That position is too large for this page to search. Try a smaller one.");
  }
}

/** The milliseconds for which one action may hold the page. */
const PATIENCE = 2000;
let deadline = Infinity;

/** Long loops call this, so that {@link timed} can end them. */
export function tick() {
  if (performance.now() > deadline) throw new TooLarge();
}

/** @param {() => void} action */
export function timed(action) {
  deadline = performance.now() + PATIENCE;
  try {
    action();
  } finally {
    deadline = Infinity;
  }
}

/**
 * Refuses `1,500`, which may be one number or two. In brackets, it is a tuple.
 * @param {string} text
 */
export function requireUngrouped(text) {
  const [grouped] = text.replace(/\([^()]*\)/g, " ").match(/(?<![\d,^])[1-9]\d{0,2}(,\d{3})+(?![\d,^])/) ?? [];
  if (!grouped) return;
  const readings = `\`${grouped.replaceAll(",", "")}\` or \`${grouped.replaceAll(",", ", ")}\``;
  throw new Refusal(`\`${grouped}\` could be one number or several; write ${readings}.`);
}
