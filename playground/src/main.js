// Ties the rules, the address and the sections together.

import { attempt, byId } from "../../crates/views/page/dom.js";
import { keepFitted } from "../../crates/views/page/fit.js";
import { Refusal } from "../../crates/views/page/refusal.js";
import { ClaimsPanel } from "./claims.js";
import { Controls, withRules } from "./controls.js";
import { Editor } from "./editor.js";
import { Engine, Rejection } from "./engine.js";
import { FilesPanel } from "./files.js";
import { firstExample, startGallery } from "./gallery.js";
import { BLANK, fromFragment, toFragment } from "./link.js";
import { MapPanel } from "./map/panel.js";
import { PlayPanel } from "./play.js";
import { SolvePanel } from "./solve.js";
import { TheoremPanel } from "./theorem.js";
import { startVerifier } from "./verify.js";

/** @import { Setup } from "./protocol.js" */

/** The milliseconds without typing after which the rules are read. */
const PAUSE = 350;

let setup = BLANK;
let timer = 0;
let isRead = false;

const [reader, theorem, solver, play] = [new Engine(), new TheoremPanel(), new SolvePanel(), new PlayPanel()];
const map = new MapPanel({
  "Solve this position": (position) => solver.solve(position),
  "Play from here": (position) => play.begin(position),
});
const panels = [theorem, new ClaimsPanel((at, visits) => map.mark(at, visits)), solver, map, play, new FilesPanel()];
const editor = new Editor(edited, prove);
const controls = new Controls((change) => open(change(setup)));

/** @param {Setup} next */
function adopt(next) {
  [setup, isRead] = [next, false];
  clearTimeout(timer);
  reader.drop();
  for (const panel of panels) panel.clear();
  record();
}

function record() {
  try {
    history.replaceState(null, "", toFragment(setup));
  } catch (error) {
    // A browser refuses too many changes in a row. The last is made again when the rules are read.
    if (!(error instanceof DOMException)) throw error;
  }
}

async function read() {
  clearTimeout(timer);
  record();
  try {
    const outline = await reader.ask(setup, "open", {});
    editor.mark("");
    controls.show(setup, outline.params);
    for (const panel of panels) panel.load(setup, outline);
    isRead = true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    editor.mark(error.message, error instanceof Rejection ? error.span : null);
    controls.show(setup, null);
  }
}

/** @param {string} rules */
function edited(rules) {
  adopt(withRules(setup, rules));
  timer = window.setTimeout(read, PAUSE);
}

async function prove() {
  if (!isRead) await read();
  if (isRead) await theorem.job.run(() => theorem.prove());
  else editor.view.focus();
}

/** @param {Setup} next It is proved at once, and the page stays where it is. */
async function open(next) {
  adopt(next);
  editor.show(next.rules);
  await read();
  if (!isRead) return;
  theorem.job.outcome.textContent = "Working…";
  await attempt(theorem.job.outcome, () => theorem.prove());
}

const follow = () => open(fromFragment(location.hash) ?? (setup === BLANK ? firstExample() : setup));

startGallery((example) => {
  // The Back button returns to the rules that the example takes the place of.
  history.pushState(null, "", toFragment(example));
  open(example);
});
startVerifier();
keepFitted(document.body);
byId("prove", HTMLElement).onclick = prove;
addEventListener("hashchange", follow);
follow();
// Without a secure origin, or where the reader forbids it, the page only works online.
navigator.serviceWorker?.register("offline.js").catch((error) => console.info("No offline copy is kept:", error));
