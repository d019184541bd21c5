// One worker with the engine in it. Work is stopped by ending the worker, and the next question starts another.

import { byId } from "../../crates/views/page/dom.js";
import { Refusal } from "../../crates/views/page/refusal.js";

/** @import { Fault, News, Questions, Setup } from "./protocol.js" */

/** The engine's own refusal, with the place in the rules if the fault lies there. */
export class Rejection extends Refusal {
  /** @param {Fault} fault */
  constructor({ message, span, is_limit }) {
    super(message + (is_limit ? "\nThe limits can be raised, below the rules." : ""));
    this.span = span ?? null;
  }
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** Every worker shares one compiled module. */
function module() {
  compiled ??= fetch("engine.wasm").then(async (response) => WebAssembly.compile(await response.arrayBuffer()));
  return compiled;
}

/** @param {string} id */
export function limit(id) {
  const input = byId(id, HTMLInputElement);
  return input.checkValidity() ? input.valueAsNumber : Number(input.defaultValue);
}

export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {((error: Refusal) => void) | undefined} Ends the question in hand. */
  #reject;

  /**
   * A question that is still in hand is dropped.
   * @template {keyof Questions} Ask
   * @param {Setup} setup
   * @param {Ask} ask
   * @param {Questions[Ask][0]} details
   * @param {{listen?: (news: News) => void, file?: Uint8Array}} options
   * @returns {Promise<Questions[Ask][1]>}
   */
  ask(setup, ask, details, { listen, file = new Uint8Array() } = {}) {
    this.drop();
    const question = { ask, ...details };
    const request = JSON.stringify({ setup, question, seconds: limit("seconds"), megabytes: limit("megabytes") });
    this.#worker ??= new Worker("worker.js", { type: "module" });
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      /** @param {string} cause */
      const fail = (cause) =>
        worker === this.#worker && this.stop(`No answer: ${cause}. Your rules are as you left them.`);
      worker.onerror = () => fail("the engine could not be loaded");
      worker.onmessage = ({ data }) => {
        if (worker !== this.#worker) return;
        if (data.news) return listen?.(data.news);
        if (data.crash) return fail(data.crash);
        this.#reject = undefined;
        return data.refusal ? reject(new Rejection(data.refusal)) : resolve(data.answer);
      };
      module().then(
        (module) => worker.postMessage({ module, request, file }),
        (error) => {
          compiled = undefined;
          fail(`the engine could not be loaded (${error})`);
        },
      );
    });
  }

  /** Ends the question in hand, if there is one, which is then never answered. */
  drop() {
    if (!this.#reject) return;
    this.#worker?.terminate();
    this.#worker = this.#reject = undefined;
  }

  /** @param {string} words Likewise, but it is refused with these. */
  stop(words) {
    this.#reject?.(new Refusal(words));
    this.drop();
  }
}
