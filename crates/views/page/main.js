// Starts the map and the game, and fits the formulas.

import { byId } from "./dom.js";
import { Engine } from "./engine.js";
import { keepFitted } from "./fit.js";
import { MapView } from "./map.js";
import { PlayView } from "./play.js";

/** @import { Data } from "./data.js" */

{
  /** @type {Data} */
  const data = JSON.parse(byId("data", HTMLScriptElement).text);
  const engine = new Engine(data);
  keepFitted(document.body);
  // The title has the params, and the source the rest of the game.
  const game = new PlayView(engine, `${document.title}\n${byId("source", HTMLElement).textContent}`);
  if (data.chart) new MapView(engine, data.chart, (sum) => game.beginAt(sum));
}
