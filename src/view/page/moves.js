// The game's moves as a book prints them, with variations, glyphs and comments.

import { gradeOf, prose, signs } from "./annotations.js";
import { button, byId, html, whenReleased } from "./dom.js";
import { goTo } from "./play.js";
import { shown, watchPart } from "./store.js";
import { childrenOf } from "./tree.js";

const list = byId("line");

/** @param {Game} game */
function write(game) {
  /** @type {(HTMLElement | string)[]} */
  const pieces = [];
  const reachable = new Set([0]);
  let depth = 0;
  let isInterrupted = true;

  /** @param {string} comment */
  const remark = (comment) => {
    if (!prose(comment)) return;
    pieces.push(html("span", { class: "remark" }, prose(comment)), " ");
    isInterrupted = true;
  };
  /** @param {number} id */
  const move = (id) => {
    const node = game.nodes[id];
    const label = (node.white || isInterrupted) && html("small", {}, `${node.number} `);
    const kind = `${depth > 0 ? "aside" : ""} ${gradeOf(node) ?? ""}`;
    const attributes = { tabindex: -1, class: kind, "data-node": id };
    const element = button(attributes, () => goTo(id), label, node.san + signs(node));
    if (node.uci && reachable.has(node.parent)) reachable.add(id);
    else element.setAttribute("disabled", "");
    pieces.push(element, " ");
    isInterrupted = false;
    remark(node.comment);
  };

  // A stack of what is left to write, as variations may nest deeper than calls can.
  /** @type {(() => void)[]} */
  const steps = [];
  /** @param {number} id */
  const movesAfter = (id) => {
    const [main, ...variations] = childrenOf(game, id);
    if (main === undefined) return;
    move(main);
    steps.push(() => movesAfter(main));
    for (const first of variations.reverse()) steps.push(() => close(first), () => open(first));
  };
  /** @param {number} id */
  const open = (id) => {
    depth += 1;
    isInterrupted = true;
    const start = pieces.length;
    remark(game.nodes[id].before);
    move(id);
    pieces[start] = html("span", { class: "opening" }, "(", pieces[start]);
    steps.push(() => movesAfter(id));
  };
  /** @param {number} id */
  const close = (id) => {
    depth -= 1;
    isInterrupted = true;
    pieces.splice(-1, 1, ") ");
    remark(game.nodes[id].after);
  };

  movesAfter(0);
  while (steps.length > 0) steps.pop()?.();
  const all = new DocumentFragment();
  for (const piece of pieces) all.append(piece);
  return pieces.length > 0 ? all : html("p", { class: "muted" }, "Play a move, or open a PGN.");
}

function markCurrent() {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = list.querySelector(`[data-node="${shown.state.node}"]`);
  current?.setAttribute("aria-current", "true");
  return current instanceof HTMLElement ? current : null;
}

function redraw() {
  list.replaceChildren(write(shown.state.game));
  markCurrent();
}

function follow() {
  const top = (markCurrent()?.offsetTop ?? 0) - list.scrollTop;
  const isInSight = top >= 0 && top < list.clientHeight * 0.7;
  if (!isInSight) list.scrollTop += top - list.clientHeight / 4;
}

watchPart(
  ({ state }) => state.game.nodes,
  () => whenReleased(redraw),
);
watchPart(
  ({ state }) => [state.game.id, state.node],
  () => whenReleased(follow),
);
