// The keyboard's shortcuts, and their list in the help.

import { grid } from "./board.js";
import { byId, html, takesText } from "./dom.js";
import { focusCell } from "./gestures.js";
import { switchRule, switchScope } from "./layers.js";
import { dismiss } from "./notice.js";
import { change, wanted } from "./store.js";

/** @param {string} id */
const press = (id) => () => byId(id).click();

/** Clears the selection, or with none leaves the board, so that the arrows step again. */
function escape() {
  dismiss();
  const focused = document.activeElement;
  if (wanted.select) change({ select: null });
  else if (focused instanceof HTMLElement && grid.contains(focused)) focused.blur();
}

/** @type {[string, Record<string, () => void>][]} */
const SHORTCUTS = [
  ["Back, forward", { ArrowLeft: press("previous"), ArrowRight: press("next") }],
  ["Undo", { U: press("undo") }],
  ["First, last position", { Home: press("first"), End: press("last") }],
  ["Flip the board", { F: press("flip") }],
  [
    "Layers",
    {
      1: press("layer-control"),
      2: press("layer-contested"),
      3: press("layer-rays"),
      4: press("layer-hanging"),
      5: press("layer-exchange"),
    },
  ],
  ["Start or stop the engine", { E: press("analyse") }],
  ["Rays of the selection or all", { A: switchScope }],
  ["Open a FEN or PGN", { O: press("open") }],
  ["Battery or geometric rays", { R: switchRule }],
  ["Pick a game", { G: press("games") }],
  ["Board: arrows, then Enter", { B: () => focusCell() }],
  ["Start position", { N: press("new") }],
  ["Ranked moves: up, down", { M: () => byId("ranked").querySelector("button")?.focus() }],
  ["Download SVG", { S: press("download") }],
  ["Deselect, leave the board", { Escape: escape }],
  ["Light or dark", { T: press("theme") }],
  ["This help", { "?": press("help") }],
];

/** @type {Record<string, string | undefined>} */
const CAPS = { ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };
const actions = new Map(SHORTCUTS.flatMap(([, keys]) => Object.entries(keys)));

for (const [purpose, keys] of SHORTCUTS) {
  const caps = Object.keys(keys).map((key) => html("kbd", {}, CAPS[key] ?? key));
  byId("keys").append(html("dt", {}, ...caps), html("dd", {}, purpose));
}

/** @param {KeyboardEvent} event */
function actionFor({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (altKey) return undefined;
  if (ctrlKey || metaKey) return key === "z" && !shiftKey ? press("undo") : undefined;
  return actions.get(key.length === 1 ? key.toUpperCase() : key);
}

document.addEventListener("keydown", (event) => {
  const isBusy = takesText(event.target) || document.querySelector("dialog[open]");
  const action = actionFor(event);
  if (event.defaultPrevented || isBusy || !action) return;
  event.preventDefault();
  action();
});
