// The list of a file's games or positions. It shows a page at a time, so it may be long.

import * as api from "./api.js";
import { button, byId, fillList, html, offer, onClick, typed } from "./dom.js";
import { listingOf } from "./files.js";
import { dismiss, report } from "./notice.js";
import { load } from "./play.js";
import { shown, wanted, watch, watchPart } from "./store.js";

const PAGE_LENGTH = 100;

/** @typedef {Heading & { index: number, text: string, attempt?: Attempt }} Entry */

const dialog = typed("games-dialog", HTMLDialogElement);
const filter = typed("filter", HTMLInputElement);
const list = byId("game-list");

/** @type {Entry[]} */
let entries = [];
/** @type {Entry[]} */
let matches = [];
let start = 0;
let listed = Promise.resolve();

export const count = (/** @type {number} */ number) => number.toLocaleString("en");

/**
 * As it might be typed: in lower case, with no accents and no ½.
 * @param {string} text
 */
const plain = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("⁄", "/").toLowerCase();

/**
 * The place in the list of the game on the board, or -1.
 * @param {State} state
 */
function current({ game, file }) {
  return game.source && game.source.key === file?.key ? game.source.index : -1;
}

/** @param {number} index */
async function pick(index) {
  const { file } = wanted;
  if (!file || !entries[index]) return;
  const opened = await api.open((await listingOf(file)).blob, index);
  if ("game" in opened) await load(opened.game, { key: file.key, index });
}

/** @param {Attempt | undefined} attempt */
const outcome = (attempt) =>
  attempt ? (attempt.solved ? "✓ found" : `✗ plays ${attempt.san ?? "nothing"}`) : "";

/** @param {Entry} entry */
function row({ index, players, result, details, attempt }) {
  return button(
    { class: "row", "aria-current": index === current(shown.state), "data-index": index },
    () => pick(index).catch(report),
    html("small", {}, index + 1),
    html("span", { class: "clipped" }, players),
    html("b", { class: "clipped" }, result),
    html("small", { class: "clipped" }, details),
    html("small", { class: "attempt" }, outcome(attempt)),
  );
}

/** @param {Attempt} attempt */
export function showAttempt(attempt) {
  entries[attempt.index].attempt = attempt;
  list.querySelector(`[data-index="${attempt.index}"] .attempt`)?.replaceChildren(outcome(attempt));
}

/** @param {number} first */
function showPage(first) {
  if (first < 0 || (first > 0 && first >= matches.length)) return;
  start = first;
  const page = matches.slice(start, start + PAGE_LENGTH);
  fillList(list, page.map(row));
  list.scrollTop = 0;
  const range = `${count(start + 1)}–${count(start + page.length)} of ${count(matches.length)}`;
  byId("page-range").textContent = page.length > 0 ? range : "Nothing matches.";
  offer("earlier-page", start > 0);
  offer("later-page", start + PAGE_LENGTH < matches.length);
}

function applyFilter() {
  const words = plain(filter.value).split(/\s+/);
  matches = entries.filter(({ text }) => words.every((word) => text.includes(word)));
  showPage(0);
}

/** @param {FileRef | null} file */
async function listFile(file) {
  entries = [];
  drawButtons();
  const headings = file ? (await listingOf(file)).headings : [];
  if (file?.key !== shown.state.file?.key) return;
  entries = headings.map((it, index) => {
    return { ...it, index, text: plain(`${it.players} ${it.result} ${it.details}`) };
  });
  const isSuite = entries.some(({ solvable }) => solvable);
  filter.value = "";
  filter.placeholder = isSuite ? "Id, answer or comment" : "Player, event, opening, date or result";
  byId("games-title").textContent = file?.name ?? "";
  byId("games").textContent = `${count(entries.length)} ${isSuite ? "positions" : "games"}`;
  byId("solve-all").hidden = !isSuite;
  applyFilter();
  drawButtons();
}

function drawButtons() {
  const index = current(shown.state);
  byId("listing").hidden = entries.length === 0;
  offer("previous-game", index > 0);
  offer("next-game", index + 1 < entries.length);
}

export async function showGames() {
  await listed;
  if (entries.length === 0) return;
  dismiss();
  const place = Math.max(0, matches.indexOf(entries[current(shown.state)]));
  showPage(place - (place % PAGE_LENGTH));
  dialog.showModal();
  list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "center" });
}

onClick("games", showGames);
onClick("previous-game", () => pick(current(wanted) - 1).catch(report));
onClick("next-game", () => pick(current(wanted) + 1).catch(report));
onClick("earlier-page", () => showPage(start - PAGE_LENGTH));
onClick("later-page", () => showPage(start + PAGE_LENGTH));
filter.addEventListener("input", applyFilter);
filter.addEventListener("keydown", (event) => {
  if (event.key !== "ArrowDown" && event.key !== "Enter") return;
  event.preventDefault();
  list.querySelector("button")?.focus();
});

watchPart(
  ({ state }) => state.file,
  ({ state }) => (listed = listFile(state.file).catch(report)),
);
watch(drawButtons);
