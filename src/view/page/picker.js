// The list of a file's games. It shows a page at a time, so its length does not matter.

import { button, byId, fillList, html, offer, onClick, typed } from "./dom.js";
import { dismiss } from "./notice.js";

const PAGE_LENGTH = 100;

/** @typedef {Heading & { index: number, text: string }} Entry */

const dialog = typed("games-dialog", HTMLDialogElement);
const filter = typed("filter", HTMLInputElement);
const list = byId("game-list");

/** @type {Entry[]} */
let entries = [];
/** @type {Entry[]} */
let matches = [];
let start = 0;
let current = -1;
/** @type {(index: number) => Promise<boolean>} */
let loadGame;

const count = (/** @type {number} */ number) => number.toLocaleString("en");

/** @param {Entry} entry */
function row({ index, players, result, details }) {
  const pick = async () => {
    if (!(await loadGame(index))) return;
    current = index;
    for (const other of list.querySelectorAll("button")) other.ariaCurrent = `${other === element}`;
    dialog.close();
  };
  const element = button(
    { class: "row", "aria-current": index === current },
    pick,
    html("small", {}, index + 1),
    html("span", { class: "clipped" }, players),
    html("b", {}, result),
    html("small", { class: "clipped" }, details),
  );
  return element;
}

/** @param {number} first */
function showPage(first) {
  if (first < 0 || (first > 0 && first >= matches.length)) return;
  start = first;
  const page = matches.slice(start, start + PAGE_LENGTH);
  fillList(list, page.map(row));
  list.scrollTop = 0;
  const range = `${count(start + 1)}–${count(start + page.length)} of ${count(matches.length)}`;
  byId("page-range").textContent = page.length > 0 ? range : "No game matches.";
  offer("earlier-page", start > 0);
  offer("later-page", start + PAGE_LENGTH < matches.length);
}

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/);
  matches = entries.filter(({ text }) => words.every((word) => text.includes(word)));
  showPage(0);
}

/**
 * @param {string} name
 * @param {Heading[]} games
 * @param {typeof loadGame} load tells whether the game could be loaded
 */
export function listGames(name, games, load) {
  entries = games.map((game, index) => {
    return { ...game, index, text: `${game.players} ${game.result} ${game.details}`.toLowerCase() };
  });
  loadGame = load;
  current = -1;
  filter.value = "";
  byId("games-title").textContent = name;
  byId("games").textContent = `${count(games.length)} games`;
  byId("games").hidden = false;
  applyFilter();
}

export function showGames() {
  if (entries.length === 0) return;
  dismiss();
  dialog.showModal();
}

onClick("games", showGames);
onClick("earlier-page", () => showPage(start - PAGE_LENGTH));
onClick("later-page", () => showPage(start + PAGE_LENGTH));
filter.addEventListener("input", applyFilter);
filter.addEventListener("keydown", (event) => {
  if (event.key !== "ArrowDown" && event.key !== "Enter") return;
  event.preventDefault();
  list.querySelector("button")?.focus();
});
