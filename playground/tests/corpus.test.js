// Every game of the corpus on a phone: the site says what the command says, and all of it fits.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { BROWSERS, grundy, launch, link, ROOT, rulesOf, serve, Tab } from "./site.js";

/** These take seconds, or the whole time limit. Unless GRUNDY_WHOLE_CORPUS is set, only their layout is tested. */
const SLOW = `
  baltic-way-2015 blocking-wythoff chocolate-odd chocolate-strip chomp-3 count-divisors distinct-parts
  ege-2021 euler-260 gale-nim grundy kayles-misere maharaja mock-turtles
  nim-pass-3 nim-with-a-pass non-divisor one-more-than-last poj-2311 poj-2505 ruler
  subtract-fibonacci thirty-one three-times triangular-wythoff tribonacci wythoff-3-heap
`.split(/\s+/);
const isWhole = Boolean(process.env.GRUNDY_WHOLE_CORPUS);
const files = readdirSync(join(ROOT, "games"), { recursive: true }).filter((file) => file.endsWith(".game"));
const games = files.sort().map((file) => file.replace(/\.game$/, ""));
const site = await serve();
after(site.close);

/** The family that the header asks about, as flags and as part of a link. */
function family(rules) {
  const given = rules.match(/^#.*Given: (.*)$/m)?.[1];
  const all = [...rules.matchAll(/^param (\S+)/gm)].map(([, name]) => name).join();
  return given ? [["--all", all, "--given", given], `&all=${all}&given=${encodeURIComponent(given)}`] : [[], ""];
}

const proofs = new Map();
function proofOf(game) {
  const words = ["prove", `games/${game}.game`, "--threads", "1", "--time-limit", "30"];
  if (!proofs.has(game))
    proofs.set(game, grundy([...words, ...family(rulesOf(game))[0]], isWhole ? "release" : "debug"));
  return proofs.get(game);
}

/** Whatever is clipped, or reaches beyond its card or the screen. */
function misfits() {
  const clipped = [...document.querySelectorAll("html, section, .formula, .card, pre")].filter(
    (box) => box.scrollWidth > box.clientWidth + 1,
  );
  const beyond = [...document.querySelectorAll("math")].filter(
    (math) => math.getBoundingClientRect().right > innerWidth,
  );
  const shrunk = [...document.querySelectorAll("math")].filter(
    (math) => parseFloat(getComputedStyle(math).fontSize) < 9,
  );
  return [...clipped, ...beyond, ...shrunk].map((box) => `${box.localName}: ${box.textContent.slice(0, 80)}`);
}

for (const name of BROWSERS) {
  test(`the corpus in ${name}`, async (t) => {
    const { browser, close } = await launch(name);
    t.after(close);
    const tab = await Tab.open(browser, site.address, { width: 360, height: 740 });
    assert(games.length > 100);
    // One browser sees every game, and the other a third of them.
    for (const game of games.filter((_, index) => isWhole || name === BROWSERS[0] || index % 3 === 0)) {
      await t.test(game, async () => {
        const [rules, isCompared] = [rulesOf(game), isWhole || !SLOW.includes(game.split("/")[1])];
        const proof = isCompared && proofOf(game);
        await tab.page.$eval("#seconds", (input, value) => Object.assign(input, { value }), isCompared ? "30" : "1");
        await tab.follow(link(rules, family(rules)[1]));
        const outcome = await tab.says("#theorem .outcome", /^(?!Working|Press)./, 120_000);
        // A strategy that comes at once is laid out too.
        if (outcome.startsWith("Proved"))
          await tab.says("#strategy", /^(?!Looking)/, isWhole ? 3000 : 400).catch(() => {});
        assert.deepEqual(await tab.page.evaluate(misfits), []);
        assert.match(outcome, /^(Proved|Not proved)/);
        if (!proof) return;
        const { verdict, formula } = await proof;
        const own = await tab.page.$eval("#theorem [data-verdict]", (box) => box.dataset.verdict);
        assert.deepEqual([own, await tab.text("#theorem .as-claim")], [verdict, formula]);
      });
    }
    await tab.close();
  });
}
