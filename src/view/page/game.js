// The game's heading, the comment on the move shown, and the buttons that step through it.

import { gradeOf, prose } from "./annotations.js";
import * as api from "./api.js";
import { byId, download, html, offer, onClick, reveal } from "./dom.js";
import { report } from "./notice.js";
import { canUndo, goToMainLine, redo, step, undo } from "./play.js";
import { change, shown, wanted, watch, watchPart } from "./store.js";
import { plyInMainLine } from "./tree.js";

/** @param {Heading | null} heading */
function drawHeading(heading) {
  byId("tags").replaceChildren();
  document.title = heading ? `${heading.players} · Tension` : "Tension";
  if (!heading) return;
  const { players, result, details, solvable } = heading;
  const outcome = !solvable && html("b", {}, result);
  byId("tags").append(
    html("span", { class: "clipped", title: players }, players, " ", outcome),
    html("small", { class: "clipped", title: details }, details),
  );
}

/** @param {import("./store.js").Shown} shown */
function comment({ state }) {
  const node = state.game.nodes[state.node];
  return state.retry ? "" : prose(`${node.before} ${node.comment}`);
}

async function save() {
  download("tension.pgn", new Blob([await api.pgn(shown.state.game)]));
}

onClick("first", () => step(-Infinity));
onClick("previous", () => step(-1));
onClick("next", () => step(1));
onClick("last", () => step(Infinity));
onClick("undo", undo);
onClick("redo", redo);
onClick("return", () => goToMainLine());
onClick("flip", () => change({ flip: !wanted.flip }));
onClick("save", () => save().catch(report));

watchPart(
  ({ state }) => state.game.heading,
  ({ state }) => drawHeading(state.game.heading),
);

watch(({ state, place, view }) => {
  byId("status").textContent = view.status;
  for (const id of ["first", "previous"]) offer(id, place.ply > 0);
  for (const id of ["next", "last"]) offer(id, place.ply < place.moves.length);
  offer("undo", canUndo());
  offer("redo", state.undone.length > 0);
  byId("return").hidden = plyInMainLine(state) === place.ply || state.retry !== null;
  byId("comment").textContent = comment(shown);
  byId("comment").className = gradeOf(state.game.nodes[state.node]) ?? "";
});

watchPart(
  ({ state }) => [state.game.id, state.node, state.retry],
  ({ state }) => (comment(shown) || state.retry || state.game.answer) && reveal(byId("reading")),
);
