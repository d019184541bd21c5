// Each thing that a visitor can do, in each browser.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BROWSERS, grundy, launch, link, ROOT, rulesOf, serve, Tab } from "./site.js";

const WYTHOFF = link(rulesOf("published/wythoff"), "&name=wythoff");
const TAKE = "param k = 3\nposition n\nmove (n - j) for j in 1..k";
const PROVED = /^Proved in .* has verified/;

for (const name of BROWSERS) {
  describe(name, () => {
    let site, client;
    before(async () => {
      [site, client] = [await serve(), await launch(name)];
    });
    after(() => Promise.all([site.close(), client.close()]));

    /** The test also fails if the page meets an error, or asks for anything but its own files. */
    const visit = (title, fragment, act) =>
      test(title, async () => {
        const tab = await Tab.open(client.browser, site.address + fragment);
        await act(tab).finally(() => tab.close());
        assert.deepEqual(
          tab.requests.filter((own) => !own.startsWith(site.address) && !/^(data|blob):/.test(own)),
          [],
        );
      });

    async function downloaded(file) {
      const path = join(client.folder, file);
      for (let tries = 0; tries < 1200 && !(existsSync(path) && statSync(path).size > 0); tries++) await sleep(50);
      return readFileSync(path, "utf8");
    }

    visit("a first visit proves an example, typeset and with its strategy", "", async (tab) => {
      await tab.says("#theorem .outcome", PROVED);
      await tab.says("#strategy", /How to win/);
      assert.equal(await tab.text(".as-claim"), "P iff min(a, b) == floor(abs(a - b) * phi)");
      assert((await tab.count("#theorem .formula math")) > 0 && (await tab.count(".strategy li")) > 1);
    });

    visit(
      "the editor colours the rules, marks a fault in place, and keeps them",
      link("# 𝒢\nposition n\n"),
      async (tab) => {
        await tab.page.click(".cm-line:last-child");
        await tab.page.keyboard.type("move (n - kk) for k in 1..2");
        await tab.says("#fault", /Line 3, column 11: .*kk/);
        assert.equal(await tab.text(".cm-lintRange-error"), "kk");
        assert.equal(await tab.count("#theorem .card"), 0);
        assert.equal(await tab.text(".cm-line:nth-child(2) span"), "position");
        await tab.page.reload();
        await tab.says(".cm-content", /move \(n - kk\)/);
        await tab.page.click(".cm-line:last-child");
        await tab.page.keyboard.press("End");
        await tab.page.keyboard.type(" for kk in {k}");
        await tab.page.keyboard.down("Control");
        await tab.page.keyboard.press("Enter");
        await tab.page.keyboard.up("Control");
        await tab.says(".as-claim", /^P iff n % 3 == 0$/);
        assert.equal(await tab.text("#fault"), "");
      },
    );

    visit("params, misère play and families", link(TAKE), async (tab) => {
      await tab.says(".as-claim", /n % 4 == 0/);
      await tab.enter("[name=set-k]", "5");
      await tab.says(".as-claim", /n % 6 == 0/);
      await tab.use("#misere");
      await tab.says(".as-claim", /n % 6 == 1/);
      await tab.page.reload();
      await tab.says(".as-claim", /n % 6 == 1/);
      await tab.use("#misere");
      await tab.use("[name=all-k]");
      await tab.says("#title", /all k/);
      await tab.enter("#given", "k >= 1");
      await tab.says("#title", /all k with k >= 1/);
      await tab.says(".as-claim", /n % \(k \+ 1\) == 0/);
      await tab.enter("#claim", "P iff n % 2 == 0");
      await tab.says("#typed", /least counterexample is k = 2, n = 2/);
      await tab.says("#positions .outcome", /\(2, 2\), the counterexample, is an N/);
    });

    visit("the gallery is searched, and Back returns to one's own rules", link(TAKE), async (tab) => {
      await tab.says("#theorem .outcome", PROVED);
      await tab.press("Examples");
      await tab.page.keyboard.type("greedy");
      await tab.page.keyboard.press("Tab");
      await tab.page.keyboard.press("Enter");
      await tab.says(".as-claim", /max\(heaps\)/);
      await tab.enter("#typed-position", "5 5 5 2");
      await tab.says("#solve .outcome", /is N.*take \d from 5/);
      await tab.says("#status", /Your move/);
      await tab.enter("#go-to", "4, 4, 1");
      await tab.says("#positions .outcome", /\(4, 4, 1\) is a P/);
      await tab.page.evaluate(() => history.back());
      await tab.says(".as-claim", /n % 4 == 0/);
    });

    visit("claims are checked, with the counterexample on the map", link(rulesOf("founding/twin-two")), async (tab) => {
      await tab.says("#theorem .outcome", PROVED);
      await tab.use("#check-own");
      await tab.says("#claims .outcome", /2 proved, 2 refuted/);
      await tab.enter("#claim", "a > 500 and b > 900 implies N");
      await tab.says("#typed", /refuted.*a = 901, b = 901/);
      await tab.use("#typed button");
      await tab.says("#positions .outcome", /\(901, 901\), the counterexample, is a P/);
      await tab.enter("#claim", "P iff c");
      await tab.says("#claims .outcome .refusal", /c/);
    });

    visit("a position is solved at any size, and not misread", WYTHOFF, async (tab) => {
      await tab.says("#theorem .outcome", PROVED);
      await tab.enter("#typed-position", "10^100, 10^100 + 1");
      await tab.says("#solve .outcome", /is N.*reaching \(1, 2\)/);
      await tab.enter("#typed-position", "1,500");
      await tab.says("#solve .outcome", /one number or several/);
    });

    visit("the map is panned, zoomed and read by keys", WYTHOFF, async (tab) => {
      await tab.says("#positions .outcome", /\(0, 0\) is a P/);
      await tab.says("#strategy", /How to win/);
      await tab.page.focus("#chart");
      for (const key of ["ArrowRight", "ArrowUp", "ArrowUp"]) await tab.page.keyboard.press(key);
      await tab.says("#positions .outcome", /\(1, 2\) is a P/);
      const width = async () => Number((await tab.text("#legend")).match(/a from 0 to (\d+)/)[1]);
      const before = await width();
      await tab.page.keyboard.press("-");
      assert((await width()) > before);
      await tab.page.$eval("#chart", (canvas) => canvas.scrollIntoView({ block: "center" }));
      const { x, y } = await (await tab.page.$("#chart")).boundingBox();
      await tab.page.mouse.move(x + 300, y + 200);
      await tab.page.mouse.down();
      await tab.page.mouse.move(x + 200, y + 200, { steps: 4 });
      await tab.page.mouse.up();
      await tab.says("#legend", /^a from 5 to/);
      await tab.enter("#go-to", "1618033988749894848, 2618033988749894848");
      await tab.says("#positions .outcome", /848\) is a P/);
      await tab.enter("#go-to", "4, 6");
      await tab.press("Play from here");
      await tab.says("#position", /^\(4, 6\)$/);
    });

    visit("a game is played by the keyboard, and survives a reload", WYTHOFF, async (tab) => {
      await tab.says("#status", /Your move/);
      await tab.enter("#opening", "9, 12");
      await tab.says("#position", /^\(9, 12\)$/);
      await tab.enter("#move", "take 20 from a");
      await tab.says("#status .refusal", /not legal/);
      await tab.enter("#move", "1 from a");
      await tab.says("#history", /You: take 1 from a.*Computer: /);
      await tab.page.reload();
      await tab.says("#history", /You: take 1 from a.*Computer: /);
      await tab.press("Why");
      await tab.says("#status", /is lost, because/);
      await tab.press("Undo");
      await tab.says("#position", /^\(9, 12\)$/);
      while (!/win\.$/.test(await tab.text("#status"))) {
        await tab.page.focus("#hint");
        await tab.page.keyboard.press("Enter");
        await tab.says("#status", /You can win/);
        await tab.page.focus("#status button");
        await tab.page.keyboard.press("Enter");
        await tab.says("#status", /Your move|You win/);
        assert(await tab.page.evaluate(() => Boolean(document.activeElement.closest("#board"))));
      }
      await tab.says("#status", /You win/);
    });

    visit("draws", link(rulesOf("endings/halve-and-give")), async (tab) => {
      await tab.says("#theorem", /The draws/);
      await tab.enter("#typed-position", "1, 2");
      await tab.says("#solve .outcome", /is D/);
      await tab.enter("#go-to", "1, 2");
      await tab.says("#positions .outcome", /is a draw/);
    });

    visit("the files are downloaded, and a certificate is verified", link(TAKE, "&name=take"), async (tab) => {
      await tab.says("#theorem .outcome", PROVED);
      await tab.use("#certificate");
      const certificate = await downloaded("take.cert");
      assert.equal((await grundy(["verify", join(client.folder, "take.cert")])).verdict, "proved");
      await tab.use("#paper");
      assert.match(await downloaded("take-paper.tex"), /\\begin\{theorem\}/);
      await tab.use("#lean");
      assert.match(await downloaded("take.lean"), /#print axioms/);
      await tab.enter("#to", "5");
      assert.equal(await downloaded("take.csv"), "n,grundy\n0,0\n1,1\n2,2\n3,3\n4,0\n5,1\n");

      await tab.page.evaluate((text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "dropped.cert"));
        const drop = Object.defineProperty(new Event("drop", { bubbles: true, cancelable: true }), "dataTransfer", {
          value: dataTransfer,
        });
        document.querySelector("h1").dispatchEvent(drop);
      }, certificate);
      await tab.says("#verify", /dropped.cert is accepted.*position n/);
      writeFileSync(join(client.folder, "wrong.cert"), certificate.replace("k = 3", "k = 4"));
      await (await tab.page.$("#chosen-file")).uploadFile(join(client.folder, "wrong.cert"));
      await tab.says("#verify .outcome", /wrong.cert is rejected/);
    });

    visit("long work shows progress and is stopped", link(rulesOf("published/chomp-3"), "&grundy=1"), async (tab) => {
      await tab.page.waitForSelector("#theorem .job", { visible: true });
      await tab.says("#theorem .job .note", /tabulated|tried/);
      await tab.enter("#typed-position", "3, 2, 1");
      await tab.says("#solve .outcome", /is [PN]/);
      await tab.use("#theorem .job button");
      await tab.says("#theorem .outcome", /^Stopped/);
      await tab.follow(link(TAKE));
      await tab.says("#theorem .outcome", PROVED);
    });

    visit("the memory limit is a message", WYTHOFF, async (tab) => {
      await tab.says("#theorem .outcome", PROVED);
      await tab.enter("#megabytes", "1");
      await tab.enter("#to", "2000");
      await tab.says("#files .outcome", /of memory, and the limit is 1.0 MB/);
    });

    const HOSTILE = `<img src=x onerror="document.title='run'"></p><b id=bold>`;
    visit(
      "text from a link stays text",
      link(`# ${HOSTILE}\n${TAKE}\nclaim P(1) # ${HOSTILE}`, `&name=${encodeURIComponent("<b id=bold>")}`),
      async (tab) => {
        await tab.says("#theorem .outcome", PROVED);
        assert.equal(await tab.text("#introduction"), HOSTILE);
        await tab.enter("#claim", HOSTILE);
        await tab.says("#claims .refusal", /./);
        await tab.enter("#typed-position", HOSTILE);
        await tab.says("#solve .refusal", /./);
        assert.equal(await tab.count("#bold, img[onerror]"), 0);
      },
    );

    visit(
      "a link may leave `+` and `&` as they are",
      "#rules=position%20n%0Amove%20(i)+(n-1-i)%20for%20i%20in%200..(n&1)*n",
      async (tab) => {
        await tab.says(".cm-content", /\(i\)\+\(n-1-i\) for i in 0..\(n&1\)\*n/);
      },
    );

    visit("every control has a name", WYTHOFF, async (tab) => {
      await tab.says("#status", /Your move/);
      const nameless = (all) =>
        all.filter((own) => !(own.ariaLabel || own.labels?.length || own.textContent)).map((own) => own.outerHTML);
      assert.deepEqual(
        await tab.page.$$eval("input, select, button, canvas, progress, [contenteditable]", nameless),
        [],
      );
    });

    test("no request leaves the site, and it works offline", async () => {
      const [own, other] = [await serve(), await serve()];
      try {
        const tab = await Tab.open(client.browser, own.address + WYTHOFF);
        await tab.says("#theorem .outcome", PROVED);
        await tab.page.waitForFunction(() => navigator.serviceWorker.controller);
        const files = ["", ...readdirSync(join(ROOT, "playground/dist"))].map((file) => `/site/${file}`);
        assert.deepEqual(
          own.requests.filter((path) => !files.includes(path)),
          [],
        );
        own.close();
        await tab.follow(link(TAKE));
        await tab.page.reload();
        await tab.says(".as-claim", /n % 4 == 0/);
        assert.deepEqual(
          tab.requests.filter((address) => !address.startsWith(own.address) && !address.startsWith("data:")),
          [],
        );
        // The page's policy would stop one that tried.
        assert.equal(
          await tab.page.evaluate(
            (address) =>
              fetch(address, { mode: "no-cors" }).then(
                () => "sent",
                () => "stopped",
              ),
            other.address,
          ),
          "stopped",
        );
        assert.deepEqual(other.requests, []);
        await tab.page.close();
      } finally {
        own.close();
        other.close();
      }
    });
  });
}

test("a browser that runs out of memory says so, and the rules and the engine survive it", async (t) => {
  const [site, client] = [await serve(), await launch("chromium", ["--js-flags=--wasm-max-mem-pages=800"])];
  t.after(() => Promise.all([site.close(), client.close()]));
  const tab = await Tab.open(client.browser, site.address + WYTHOFF);
  await tab.says("#theorem .outcome", PROVED);
  await tab.enter("#to", "2000");
  await tab.says("#files .outcome", /the browser ran out of memory/);
  await tab.says(".cm-content", /position a, b symmetric/);
  await tab.enter("#to", "3");
  await tab.says("#files .outcome", /Saved wythoff.csv/);
  await tab.close();
});
