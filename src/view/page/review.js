// Reviewing the game, which fills in its annotations move by move.

import { gradeOf } from "./annotations.js";
import * as api from "./api.js";
import { button, byId, html, offer, onClick, whenReleased } from "./dom.js";
import { report } from "./notice.js";
import { goTo } from "./play.js";
import { change, shown, wanted, watch, watchPart } from "./store.js";
import { along, lineThrough, movesOf, plyInMainLine } from "./tree.js";

const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @type {{ control: AbortController, game: Game, ply: number } | null} */
let running = null;

/** @param {Game} game */
const mainMoves = (game) => movesOf(game, lineThrough(game, 0));

/**
 * The player may have gone on playing meanwhile, so the verdict goes into the game as it is now.
 * @param {Verdict} verdict
 */
function add({ ply, annotations, better, tags }) {
  const { game } = wanted;
  const opening = (/** @type {Game} */ it) => mainMoves(it).slice(0, ply).join();
  if (running?.game.id !== game.id || opening(running.game) !== opening(game)) return stop();
  running.ply = ply;
  const id = lineThrough(game, 0)[ply];
  const nodes = game.nodes.with(id, { ...game.nodes[id], ...annotations, own: false });
  const annotated = { ...game, nodes, tags: tags ?? game.tags };
  change({ game: along({ game: annotated, node: nodes[id].parent }, better).game, undone: [] });
}

async function start() {
  const { game } = wanted;
  if (mainMoves(game).length === 0) return;
  const control = new AbortController();
  running = { control, game, ply: 0 };
  drawButton();
  await api.review(game, control.signal, add).catch(report);
  if (running?.control === control) running = null;
  drawButton();
}

function stop() {
  running?.control.abort();
  running = null;
  drawButton();
}

function drawButton() {
  const progress = running && `${running.ply} of ${mainMoves(running.game).length} plies`;
  byId("review").textContent = running ? "Stop" : "Review";
  byId("review-status").textContent = progress;
  offer("review", running !== null || mainMoves(shown.state.game).length > 0);
}

/**
 * Goes to the next marked move that `fits`, and after the last to the first.
 * @param {(node: GameNode) => boolean} fits
 */
export function nextMistake(fits = () => true) {
  const { game } = wanted;
  const line = lineThrough(game, 0);
  const next = plyInMainLine(wanted) + 1;
  const ahead = [...line.slice(next), ...line.slice(0, next)];
  goTo(ahead.find((id) => gradeOf(game.nodes[id]) && fits(game.nodes[id])));
}

/** @param {Game} game */
function tally(game) {
  const moves = lineThrough(game, 0).map((id) => game.nodes[id]);
  return ["White", "Black"].map((side) => {
    const own = moves.filter(({ white }) => white === (side === "White"));
    const count = (/** @type {string} */ grade) => own.filter((it) => gradeOf(it) === grade).length;
    const accuracy = game.tags.find(([name]) => name === `${side}Accuracy`)?.[1];
    return { side, accuracy, counts: Object.keys(SIGNS).map(count) };
  });
}

function drawTally() {
  const sides = tally(shown.state.game);
  const rows = sides.map(({ side, accuracy, counts }) => {
    const marks = Object.entries(SIGNS).map(([grade, sign], index) => {
      const fits = (/** @type {GameNode} */ node) =>
        node.white === (side === "White") && gradeOf(node) === grade;
      const attributes = { class: grade, title: `${side}'s next ${grade}` };
      const label = `${counts[index]} ${sign}`;
      return counts[index] > 0 && button(attributes, () => nextMistake(fits), label);
    });
    const figure = accuracy !== undefined && html("b", { title: "Accuracy" }, ` ${accuracy}%`);
    return html("div", {}, html("span", {}, side, figure), ...marks);
  });
  const isBlank = sides.every(({ accuracy, counts }) => !accuracy && !counts.some(Boolean));
  byId("tally").replaceChildren(...(isBlank ? [] : rows));
}

onClick("review", () => (running ? stop() : start()));
watch(({ state }) => (running && running.game.id !== state.game.id ? stop() : drawButton()));
watchPart(
  ({ state }) => tally(state.game),
  () => whenReleased(drawTally),
);
