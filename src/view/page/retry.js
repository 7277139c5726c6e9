// At a mistake: trying another move, and seeing the better line.

import { betterMove } from "./annotations.js";
import * as api from "./api.js";
import { byId, onClick } from "./dom.js";
import { report } from "./notice.js";
import { goTo } from "./play.js";
import { change, wanted, watch, watchPart } from "./store.js";
import { childrenOf } from "./tree.js";

let judging = new AbortController();

/**
 * The mistake that is on the board or being tried again.
 * @param {State} state
 */
function mistakeOf({ game, node, retry }) {
  const id = retry?.node ?? node;
  const { parent } = game.nodes[id];
  const uci = betterMove(game.nodes[id]);
  const better = childrenOf(game, parent).find((it) => game.nodes[it].uci === uci);
  return better === undefined ? null : { id, parent, better };
}

/** @param {string} text */
function say(text) {
  byId("feedback").textContent = text;
}

/** @param {State} state */
function judge(state) {
  const { game, node, retry } = state;
  const mistake = mistakeOf(state);
  judging.abort();
  judging = new AbortController();
  if (!retry || !mistake) return say("");
  const { san } = game.nodes[node];
  if (node === mistake.parent) return say(`Find a better move than ${game.nodes[mistake.id].san}.`);
  if (node === mistake.better) return say(`Yes, ${san} is the best move.`);
  if (node === mistake.id) return say(`${san} is the move of the game.`);
  say(`Looking at ${san}…`);
  const nodes = [game.nodes[0], { ...game.nodes[node], parent: 0 }];
  const tell = (/** @type {Verdict} */ { grade, reasons }) => {
    const why = reasons.map(({ sentence }) => ` ${sentence}.`).join("");
    const article = grade === "inaccuracy" ? "an" : "a";
    say(grade ? `${san} is ${article} ${grade}.${why}` : `Yes, ${san} is a good move.`);
  };
  api.review({ fen: retry.fen, tags: [], nodes }, judging.signal, tell).catch(report);
}

onClick("retry", () => {
  const mistake = mistakeOf(wanted);
  if (mistake) change({ node: mistake.parent, select: null, retry: { node: mistake.id, fen: "" } });
});
onClick("better", () => {
  const mistake = mistakeOf(wanted);
  change({ retry: null });
  goTo(mistake?.better);
});

watch(({ state }) => {
  byId("lesson").hidden = !mistakeOf(state);
  // The list of moves would give the answer away.
  byId("line").classList.toggle("veiled", state.retry !== null);
});
watchPart(
  ({ state }) => [state.game.id, state.node, state.retry],
  ({ state }) => judge(state),
);
