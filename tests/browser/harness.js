// Starts `tension serve` and Chromium, and fails any test whose page logs an error.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const BINARY = process.env.TENSION_BINARY ?? assert.fail("TENSION_BINARY is not set");
export const FIXTURE = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4";
export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/** @param {string[]} files */
export async function serve(...files) {
  const child = spawn(BINARY, ["serve", "--port", "0", ...files]);
  const [url] = await once(createInterface({ input: child.stdout }), "line");
  return { url: `${url}`, stop: () => child.kill() };
}

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const server = await serve();
const desktop = await browser.newPage({ viewport: { width: 1280, height: 720 } });
let visits = 0;

after(async () => {
  server.stop();
  await browser.close();
});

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

/**
 * @param {string} name
 * @param {(viewer: Viewer, page: Page) => Promise<void>} body
 * @param {{ skip?: string | false, device?: import("playwright-core").BrowserContextOptions }} how
 */
export function scenario(name, body, { skip, device } = {}) {
  test(name, { skip, timeout: 60_000 }, async () => {
    const page = device ? await browser.newPage(device) : desktop;
    page.setDefaultTimeout(20_000);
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
      assert.deepEqual(faults, []);
    }
  });
}
