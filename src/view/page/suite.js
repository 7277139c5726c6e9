// A suite's answers: whether the player's move is one, and whether the engine finds them.

import * as api from "./api.js";
import { byId, html, onClick } from "./dom.js";
import { listingOf } from "./files.js";
import { report } from "./notice.js";
import { count, showAttempt } from "./picker.js";
import { shown, watch, watchPart } from "./store.js";
import { pathTo } from "./tree.js";

const BUDGET = `${count(api.setup.solveNodes)} nodes`;

/** @type {AbortController | null} Set while the engine works through the whole list. */
let solvingAll = null;
let solvingOne = new AbortController();
/** @type {Attempt | undefined} At the record on the board. */
let attempt;

function drawAnswer() {
  const { game, node } = shown.state;
  byId("answer").replaceChildren();
  if (!game.answer) return;
  const { text, moves } = game.answer;
  const first = game.nodes[pathTo(game, node)[1]];
  const isRight = moves?.includes(first?.uci ?? "");
  const yours = first && moves ? ` Your ${first.san} is ${isRight ? "right" : "wrong"}.` : "";
  const finding = attempt?.solved ? "finds it" : `misses it, and plays ${attempt?.san}`;
  const engine = attempt?.san ? `In ${BUDGET} the engine ${finding}.` : "";
  byId("answer").append("Answer: ", html("b", {}, text), `.${yours} `, html("small", {}, engine));
}

/** @param {State} state */
async function solveShown(state) {
  solvingOne.abort();
  const { signal } = (solvingOne = new AbortController());
  attempt = undefined;
  const { game } = state;
  if (!game.answer) return;
  await api.solve(new Blob([game.answer.record]), signal, (found) => {
    attempt = found;
    drawAnswer();
  });
}

async function solveAll() {
  const { file } = shown.state;
  if (!file) return;
  const { signal } = (solvingAll = new AbortController());
  byId("solve-all").textContent = "Stop";
  let [tried, solved] = [0, 0];
  await api.solve((await listingOf(file)).blob, signal, (found) => {
    showAttempt(found);
    [tried, solved] = [tried + 1, solved + Number(found.solved)];
    byId("solved").textContent = `Found ${count(solved)} of ${count(tried)}, in ${BUDGET} each`;
  });
}

function stopAll() {
  solvingAll?.abort();
  solvingAll = null;
  byId("solve-all").textContent = "Test the engine";
}

onClick("solve-all", () => (solvingAll ? stopAll() : solveAll().catch(report).finally(stopAll)));

watchPart(
  ({ state }) => state.file,
  () => {
    stopAll();
    byId("solved").textContent = "";
  },
);
watchPart(
  ({ state }) => state.game.id,
  ({ state }) => solveShown(state).catch(report),
);
watch(drawAnswer);
