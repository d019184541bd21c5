// The built site on a server of its own, browsers to open it in, and the command to compare it with.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import puppeteer from "puppeteer-core";

export const ROOT = resolve(import.meta.dirname, "../..");
export const BROWSERS = ["chromium", "firefox"];
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

/** The JSON that the command prints, whatever its verdict. */
export function grundy(words, profile = "debug") {
  const program = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", profile, "grundy");
  return new Promise((done, fail) => {
    execFile(program, [...words, "--json"], { cwd: ROOT }, (error, out) => (out ? done(JSON.parse(out)) : fail(error)));
  });
}

/** Serves the site beneath a folder, as a host of project pages would. */
export async function serve() {
  assert(existsSync(join(ROOT, "playground/dist/offline.js")), "run playground/build.sh first");
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    const file = join(ROOT, "playground/dist", request.url.replace(/^\/site\//, "").replace(/^$/, "index.html"));
    const isThere = /^\/site\/[\w.]*$/.test(request.url) && existsSync(file);
    response.writeHead(isThere ? 200 : 404, {
      "content-type": TYPES[extname(file)] ?? "text/plain",
      "cache-control": "no-store",
    });
    response.end(isThere ? readFileSync(file) : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { address: `http://127.0.0.1:${server.address().port}/site/`, requests, close };
}

export async function launch(name, flags = []) {
  const folder = mkdtempSync(join(tmpdir(), "grundy-"));
  const programs = name === "firefox" ? "command -v firefox-esr || command -v firefox" : "command -v chromium";
  const browser = await puppeteer.launch({
    browser: name === "firefox" ? "firefox" : "chrome",
    executablePath: execFileSync("sh", ["-c", programs], { encoding: "utf8" }).trim(),
    args:
      name === "firefox"
        ? []
        : [
            "--disable-gpu",
            "--disable-quic",
            "--disable-component-update",
            ...flags,
            ...(process.getuid() ? [] : ["--no-sandbox"]),
          ],
    downloadBehavior: name === "firefox" ? undefined : { policy: "allow", downloadPath: folder },
    extraPrefsFirefox: {
      "browser.download.dir": folder,
      "browser.download.folderList": 2,
      "browser.download.alwaysOpenPanel": false,
    },
    protocolTimeout: 600_000,
  });
  return { browser, folder, close: () => browser.close().finally(() => rmSync(folder, { recursive: true })) };
}

export const rulesOf = (game) => readFileSync(join(ROOT, "games", `${game}.game`), "utf8");
export const link = (rules, more = "") => `#rules=${encodeURIComponent(rules)}${more}`;

/** A tab, with the errors that it has met and the addresses that it has asked for. */
export class Tab {
  faults = [];
  requests = [];

  static async open(browser, address, viewport = { width: 1280, height: 900 }) {
    const tab = Object.assign(new Tab(), { page: await browser.newPage() });
    tab.page.setDefaultTimeout(120_000);
    tab.page.on("pageerror", (error) => tab.faults.push(String(error)));
    tab.page.on("console", (message) => message.type() === "error" && tab.faults.push(message.text()));
    tab.page.on("request", (request) => tab.requests.push(request.url()));
    await tab.page.setViewport(viewport);
    await tab.page.goto(address);
    return tab;
  }

  text(selector) {
    return this.page.evaluate((own) => document.querySelector(own)?.textContent ?? null, selector);
  }

  count(selector) {
    return this.page.evaluate((own) => document.querySelectorAll(own).length, selector);
  }

  /** Waits until the element's text matches, and returns it. */
  async says(selector, pattern, timeout = 60_000) {
    const matches = (own, source) => new RegExp(source, "s").test(document.querySelector(own)?.textContent ?? "\0");
    await this.page.waitForFunction(matches, { polling: 20, timeout }, selector, pattern.source).catch(async () => {
      assert.fail(`${selector} says ${JSON.stringify(await this.text(selector))}, not ${pattern}; ${this.faults}`);
    });
    return this.text(selector);
  }

  /** Replaces the text of a field, and presses Enter there. */
  async enter(selector, text) {
    await this.page.$eval(selector, (input) => {
      input.closest("details")?.setAttribute("open", "");
      input.focus();
      input.select();
    });
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Enter");
  }

  /** By the keyboard, since an answer that arrives may move a control from under the mouse. */
  async use(selector) {
    await this.page.focus(selector);
    await this.page.keyboard.press(" ");
  }

  async press(label) {
    await this.use(`::-p-xpath(//button[. = "${label}"][not(ancestor-or-self::*[@hidden])])`);
  }

  /** Opens another game in the same page, once the last one's answers are gone. */
  follow(fragment) {
    const go = (own) =>
      new Promise((done) => {
        addEventListener("hashchange", () => done(), { once: true });
        location.hash = own;
      });
    return this.page.evaluate(go, fragment);
  }

  async close() {
    await this.page.close();
    assert.deepEqual(this.faults, []);
  }
}
