// Runs the engine apart from the page. It is sent the compiled module, and then one request at a time.

import { answer, initSync } from "../generated/engine.js";

/** @type {string | undefined} */
let panic;

/** @param {string} text What the engine says while it works. */
function tell(text) {
  const news = JSON.parse(text);
  panic = news.panic;
  postMessage({ news });
}
Object.assign(self, { tell });

/** @param {unknown} error What stopped the engine in the midst of its work. */
function cause(error) {
  if (panic) return `the engine has a bug: ${panic}`;
  if (error instanceof WebAssembly.RuntimeError && error.message.includes("unreachable")) {
    return "the browser ran out of memory";
  }
  return `the browser stopped the engine: ${error}`;
}

self.onmessage = (
  /** @type {MessageEvent<{module: WebAssembly.Module, request: string, file: Uint8Array}>} */ event,
) => {
  try {
    initSync({ module: event.data.module });
    postMessage(JSON.parse(answer(event.data.request, event.data.file)));
  } catch (error) {
    postMessage({ crash: cause(error) });
  }
};
