import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { FIXTURE, scenario } from "./harness.js";

scenario("a mistake is found, drawn, tried again and downloaded", async (viewer, page) => {
  await viewer.visit({ moves: "e2e4,e7e5,f1c4,b8c6,d1h5,g8f6,h5f7" });
  await page.click("#review");
  await viewer.sees("#tally", /Black \d+\.\d%/);
  assert.equal(await viewer.count("#chart .chances, #chart .curve, #chart .dot.blunder"), 3);
  await page.click("#tally .blunder");
  assert.equal(await viewer.fen(), FIXTURE);
  assert.match(await viewer.text("#comment"), /^Blunder\. Allows mate in 1 with Qxf7#\. \S+ was/);
  assert.equal(await viewer.count("#pointer path.drawn, #pointer circle.drawn"), 2);

  await page.click("#retry");
  await viewer.sees("#feedback", "Find a better move than Nf6.");
  await viewer.click("a7", "a6");
  await viewer.sees("#feedback", "a6 is a blunder. Allows mate in 1");
  await page.click("#retry");
  await viewer.settled();
  await viewer.click("d8", "e7");
  await viewer.sees("#feedback", "Yes, Qe7");
  await page.click("#better");
  assert.match(await viewer.text("#line .aside[aria-current]"), /^3… (g6|Qe7|Qf6)$/);

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  const pgn = readFileSync(await download.path(), "utf8").replaceAll("\n", " ");
  assert.match(pgn, /BlackAccuracy.*Nf6\?\? \{\[%eval #1\] Blunder.*\(3\.\.\. a6\)/);
});

scenario("a review fills in as it goes, and can be stopped", async (viewer, page) => {
  await viewer.visit({ moves: Array(100).fill("g1f3,g8f6,f3g1,f6g8").join(), ply: "0" });
  await viewer.press("v", "ArrowRight");
  await viewer.sees("#chart-reading", /^[+−]?\d\.\d\d, tension/);
  await Promise.all([page.waitForEvent("requestfailed"), page.click("#review")]);
  assert.equal(await viewer.text("#review"), "Review");
  assert.doesNotMatch(await viewer.text("#tally"), /%/);
});

scenario("the mate solver's defences can be walked", async (viewer, page) => {
  await viewer.visit({ fen: "kbK5/pp6/1P6/8/8/8/8/R7 w - -" });
  await page.click("#mate");
  await viewer.sees("#verdict", "White mates in 2");
  await page.click("#engine-lines button");
  await viewer.sees("#verdict", "all the defences");
  assert.equal(await viewer.count("#engine-lines li"), 7);
  await page.click("#engine-lines button:has-text('bxa6')");
  await viewer.sees("#engine-lines", /^#1\s*2\. b7#/);
});
