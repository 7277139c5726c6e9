// Starts `tension serve` and the browser, and fails any test whose page logs an error.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").BrowserContextOptions} Device */

export const BINARY = process.env.TENSION_BINARY ?? assert.fail("TENSION_BINARY is not set");
export const FIXTURE = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4";
export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/** Long enough for a review on a busy machine. */
const WAIT_MS = 60_000;

/** For the scenarios that run in Firefox too. */
export const MAIN = { main: true };

/** @param {string[]} files */
export async function serve(...files) {
  const child = spawn(BINARY, ["serve", "--port", "0", ...files]);
  const [url] = await once(createInterface({ input: child.stdout }), "line");
  return { url: `${url}`, stop: () => child.kill() };
}

const scratch = mkdtempSync(join(tmpdir(), "tension-"));
const downloadsPath = mkdtempSync(join(scratch, "downloads-"));

// With FIREFOX set, only the main scenarios run. A stock Firefox is driven through WebDriver BiDi,
// and Playwright is pinned because later versions send it commands that the ESR does not know.
const { FIREFOX, CHROMIUM } = process.env;
// Firefox's panel of downloads would take the keyboard from every later scenario.
const firefoxUserPrefs = { "browser.download.alwaysOpenPanel": false };
const stockFirefox = { channel: "moz-firefox", executablePath: FIREFOX, firefoxUserPrefs };
const browser = await (FIREFOX
  ? firefox.launch({ ...stockFirefox, downloadsPath })
  : chromium.launch({ executablePath: CHROMIUM, downloadsPath }));
const server = await serve();
/** @param {Device} device */
const newPage = async (device) => (await browser.newContext(device)).newPage();
const desktop = await newPage({ viewport: { width: 1280, height: 720 } });
let visits = 0;

after(async () => {
  server.stop();
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** The path for a file that lasts until the tests end. */
export const scratchFile = (/** @type {string} */ name) => join(scratch, name);

/** A page of the viewer, and what a user can do with it. */
export class Viewer {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * @param {Record<string, string>} settings
   * @param {string} url
   */
  async visit(settings = {}, url = server.url) {
    // A new query makes the browser load the page afresh, which a new fragment does not.
    await this.page.goto(`${url}?${++visits}#${new URLSearchParams(settings)}`);
    await this.page.waitForURL(/#v=1/);
    await this.settled();
  }

  async newTab() {
    return new Viewer(await this.page.context().newPage());
  }

  /** Waits until the page shows what was last asked of it. */
  async settled() {
    await this.page.waitForSelector("body:not([aria-busy=true])");
  }

  /** @param {string} selector */
  async text(selector) {
    await this.settled();
    return (await this.page.locator(selector).allInnerTexts()).join(" ").replace(/\s+/g, " ");
  }

  /** @param {string} selector */
  async count(selector) {
    await this.settled();
    return this.page.locator(selector).count();
  }

  async fen() {
    await this.settled();
    return this.page.inputValue("#fen");
  }

  /** @param {string} name */
  square(name) {
    return this.page.locator(`#squares [data-square=${name}]`);
  }

  /** @param {string[]} squares */
  async click(...squares) {
    for (const name of squares) {
      await this.square(name).click();
      await this.settled();
    }
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settled();
    }
  }

  /** @param {string} text */
  async paste(text) {
    if (await this.page.isHidden("#pasted")) await this.page.click("#open");
    await this.page.fill("#pasted", text);
    await this.page.click("#load");
  }

  /** @param {string} text of one game */
  async load(text) {
    await this.paste(text);
    await this.page.waitForSelector("#open-dialog", { state: "hidden" });
  }

  async reload() {
    await this.settled();
    await this.page.reload();
    await this.page.waitForSelector("body[aria-busy=false]");
  }

  /** @param {string} text of several games or records */
  async list(text) {
    await this.paste(text);
    await this.page.waitForSelector("#games-dialog[open]");
  }

  /**
   * The file that a button downloads. Playwright gets no event for it from Firefox.
   * @param {string} selector
   */
  async download(selector) {
    await this.settled();
    const before = readdirSync(downloadsPath);
    await this.page.click(selector);
    const isFinished = (/** @type {string} */ name) =>
      !/\.(part|crdownload)$/.test(name) && statSync(join(downloadsPath, name)).size > 0;
    for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await sleep(20)) {
      const name = readdirSync(downloadsPath).find((it) => !before.includes(it) && isFinished(it));
      if (name) return readFileSync(join(downloadsPath, name), "utf8");
    }
    assert.fail("nothing was downloaded");
  }

  /** The game as it is downloaded, on one line. */
  async pgn() {
    return (await this.download("#save")).replace(/\s+/g, " ").trim();
  }

  /** @param {string} path */
  async openFile(path) {
    await this.page.setInputFiles("#file", path);
    await this.page.waitForSelector("#games-dialog[open]");
  }

  /** @param {number} index */
  async pickGame(index) {
    await this.page.locator("#game-list button").nth(index).click();
    await this.page.waitForSelector("#games-dialog", { state: "hidden" });
  }

  /**
   * Waits for an element with this text.
   * @param {string} selector
   * @param {string | RegExp} hasText
   */
  async sees(selector, hasText) {
    await this.page.locator(selector, { hasText }).first().waitFor();
  }
}

/** Runs in the page, so that one scenario's changed games do not appear in the next. */
async function forgetChanges() {
  const { discard, savedGames } = await import(`${location.origin}/page/saved.js`);
  savedGames.forEach(discard);
}

/**
 * @param {string} name
 * @param {(viewer: Viewer, page: Page) => Promise<void>} body
 * @param {{ skip?: string | false, main?: boolean, device?: Device }} how
 */
export function scenario(name, body, { skip, main, device } = {}) {
  if (FIREFOX && !main) return;
  test(name, { skip, timeout: 3 * WAIT_MS }, async () => {
    const page = device ? await newPage(device) : desktop;
    page.setDefaultTimeout(WAIT_MS);
    /** @type {string[]} */
    const faults = [];
    page.on("console", (entry) => entry.type() === "error" && faults.push(entry.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      if (new URL(request.url()).hostname !== "127.0.0.1") faults.push(request.url());
    });
    try {
      await body(new Viewer(page), page);
    } finally {
      for (const event of ["console", "pageerror", "request"]) page.removeAllListeners(event);
      await (device ? page.context().close() : page.evaluate(forgetChanges));
      assert.deepEqual(faults, []);
    }
  });
}
