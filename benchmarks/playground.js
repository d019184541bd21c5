// The playground against the command on one thread: prints the figures of docs/playground.md.
//
// usage: playground/build.sh && cargo build --release && node benchmarks/playground.js
//
// Exits 1 if a target is missed.

import { BROWSERS, grundy, launch, link, rulesOf, serve, Tab } from "../playground/tests/site.js";

const COLD_SECONDS = 3;
const MOST_RATIO = 3;
/** Proofs that take long enough to be timed, by automata, by arithmetic, by induction and by tables. */
const GAMES = [
  "published/three-times",
  "published/blocking-wythoff",
  "published/rat",
  "problems/shrink-and-copy",
  "recurrences/at-most-a-kth",
];
const RUNS = 2;

/** @param {() => Promise<number>} measure */
async function best(measure) {
  let least = Infinity;
  for (let run = 0; run < RUNS; run++) least = Math.min(least, await measure());
  return least;
}

const site = await serve();
/** @type {Record<string, string[]>} */
const rows = Object.fromEntries(["cold load of wythoff", ...GAMES].map((game) => [game, []]));
/** @type {Record<string, number>} */
const native = {};
for (const game of GAMES) {
  native[game] = await best(async () => {
    const start = performance.now();
    await grundy(["prove", `games/${game}.game`, "--threads", "1"], "release");
    return (performance.now() - start) / 1000;
  });
  rows[game].push(`${native[game].toFixed(2)} s`);
}
rows["cold load of wythoff"].push("");

for (const name of BROWSERS) {
  const { browser, close } = await launch(name);
  const tab = await Tab.open(browser, site.address + link(rulesOf("published/wythoff")));
  await tab.says("#theorem .outcome", /^Proved/);
  const cold = (await tab.page.evaluate(() => performance.now())) / 1000;
  rows["cold load of wythoff"].push(`${cold.toFixed(2)} s`);
  if (cold > COLD_SECONDS) process.exitCode = 1;
  for (const game of GAMES) {
    await tab.follow(link(rulesOf(game)));
    await tab.says("#theorem .outcome", /^Proved/);
    const seconds = await best(async () => {
      await tab.use("#prove");
      return Number((await tab.says("#theorem .outcome", /^Proved/)).split(" ")[2]);
    });
    rows[game].push(`${seconds.toFixed(2)} s, ${(seconds / native[game]).toFixed(1)}×`);
    if (seconds > MOST_RATIO * native[game]) process.exitCode = 1;
  }
  await close();
}
site.close();
console.log(`| | command | ${BROWSERS.join(" | ")} |\n| --- | --: | --: | --: |`);
for (const [name, cells] of Object.entries(rows))
  console.log(`| ${[name.replace(/.*\//, ""), ...cells].join(" | ")} |`);
