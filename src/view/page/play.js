// Moving through a game: playing, stepping, loading and undoing.

import { dismiss } from "./notice.js";
import { change, shown, wanted } from "./store.js";

/** @type {GameRecord | null} The game as it was loaded, which the board may since have left. */
export let record = null;

/** @type {{ place: Place, record: GameRecord | null }[]} */
const past = [];

/**
 * @param {Place} place
 * @param {GameRecord | null} game
 */
function leaveFor(place, game) {
  const { fen, moves, ply } = wanted;
  past.push({ place: { fen, moves, ply }, record });
  record = game;
  dismiss();
  return change({ ...place, select: null });
}

/**
 * Plays a move in the position shown. The rest of the line is kept if it goes on with that move.
 * @param {string} uci
 */
export function play(uci) {
  const { fen, moves, ply } = shown.settings;
  const line = moves[ply] === uci ? moves : [...moves.slice(0, ply), uci];
  leaveFor({ fen, moves: line, ply: ply + 1 }, record);
}

/** @param {GameRecord | null} game null for the start position */
export function load(game) {
  return leaveFor({ fen: game?.fen ?? "", moves: game?.moves ?? [], ply: 0 }, game);
}

/** @param {number} ply */
export function goTo(ply) {
  const within = Math.max(0, Math.min(ply, wanted.moves.length));
  if (within !== wanted.ply) change({ ply: within, select: null });
}

export function canUndo() {
  return past.length > 0 || wanted.ply > 0;
}

/** Takes back the last move or load. In a bookmark, which has neither, it goes back a move. */
export function undo() {
  if (!canUndo()) return;
  const { fen, moves, ply } = wanted;
  const shorter = { fen, moves: ply < moves.length ? moves : moves.slice(0, -1), ply: ply - 1 };
  const earlier = past.pop() ?? { place: shorter, record };
  record = earlier.record;
  change({ ...earlier.place, select: null });
}

/** How many moves the line shares with the loaded game, or -1 if it starts elsewhere. */
export function pliesInGame() {
  const { fen, moves } = shown.settings;
  const game = record;
  if (game?.fen !== fen) return -1;
  const parting = moves.findIndex((uci, index) => uci !== game.moves[index]);
  return parting < 0 ? moves.length : parting;
}

export function returnToGame() {
  if (record) leaveFor({ fen: record.fen, moves: record.moves, ply: pliesInGame() }, record);
}
