// The game's heading, moves and comments, and the buttons that step through it.

import { button, byId, html, offer, onClick } from "./dom.js";
import { canUndo, goTo, pliesInGame, record, returnToGame, undo } from "./play.js";
import { change, wanted, watch, watchPart } from "./store.js";

const line = byId("line");

/** @param {Step[]} steps */
function drawMoves(steps) {
  const buttons = steps.slice(1).map(({ number, white, san }, index) => {
    const label = (white || index === 0) && html("small", {}, `${number} `);
    return button({ tabindex: -1 }, () => goTo(index + 1), label, san);
  });
  const hint = html("p", { class: "muted" }, "Play a move, or open a PGN.");
  line.replaceChildren(...(buttons.length > 0 ? buttons.flatMap((move) => [move, " "]) : [hint]));
}

/** @param {number} ply */
function markCurrent(ply) {
  const buttons = [...line.querySelectorAll("button")];
  buttons.forEach((element, index) => (element.ariaCurrent = `${index + 1 === ply}`));
  // scrollIntoView would scroll the page too, and take the board off a phone's screen.
  line.scrollTop = ply > 0 ? buttons[ply - 1].offsetTop - line.clientHeight / 3 : 0;
}

/** @param {Settings} settings */
function drawRecord({ moves, ply }) {
  const shared = pliesInGame();
  const game = shared >= 0 ? record : null;
  const heading = game?.heading;
  byId("tags").replaceChildren();
  if (heading) {
    const { players, result, details } = heading;
    byId("tags").append(
      html("span", { class: "clipped", title: players }, players, " ", html("b", {}, result)),
      html("small", { class: "clipped", title: details }, details),
    );
  }
  const isWhole = shared === moves.length && shared === game?.moves.length;
  byId("return").hidden = !game || game.moves.length === 0 || isWhole;
  byId("comment").textContent = game && ply <= shared ? game.comments[ply] : "";
  byId("comment").hidden = !game?.comments.some(Boolean);
  document.title = heading ? `${heading.players} · Tension` : "Tension";
}

onClick("first", () => goTo(0));
onClick("previous", () => goTo(wanted.ply - 1));
onClick("next", () => goTo(wanted.ply + 1));
onClick("last", () => goTo(Infinity));
onClick("undo", undo);
onClick("return", returnToGame);
onClick("flip", () => change({ flip: !wanted.flip }));

watchPart(
  ({ settings }) => [settings.fen, settings.moves],
  ({ view }) => drawMoves(view.line),
);

watch(({ settings, view }) => {
  const { moves, ply } = settings;
  byId("status").textContent = view.status;
  for (const id of ["first", "previous"]) offer(id, ply > 0);
  for (const id of ["next", "last"]) offer(id, ply < moves.length);
  offer("undo", canUndo());
  drawRecord(settings);
  markCurrent(ply);
});
