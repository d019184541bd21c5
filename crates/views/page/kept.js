// What a tab remembers across a reload. A frame in a notebook has no storage, and then nothing is remembered.

/** It changes with the shape of what is kept. */
const VERSION = "grundy 1 ";

/**
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  try {
    sessionStorage.setItem(VERSION + key, JSON.stringify(value));
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

/**
 * @param {string} key
 * @returns {unknown} Null if nothing is kept.
 */
export function kept(key) {
  try {
    return JSON.parse(sessionStorage.getItem(VERSION + key) ?? "null");
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    return null;
  }
}
