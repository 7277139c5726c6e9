// Moving through a game: playing, stepping, loading, undoing and redoing.

import { dismiss, report } from "./notice.js";
import { DEFAULTS, change, shown, wanted } from "./store.js";
import * as tree from "./tree.js";

/** How many replaced games Undo can bring back. */
const KEPT_GAMES = 10;

/** @param {Partial<State>} changes */
const moveOn = (changes) => change({ select: null, retry: null, ...changes });

/**
 * Plays a move in the position shown. One that the game lacks becomes a variation.
 * @param {string} uci
 */
export function play(uci) {
  const { state, view } = shown;
  const san = view.moves.find((move) => move.uci === uci)?.san;
  // The board is about to show another position, for which this move was not meant.
  if (!san || wanted.node !== state.node || wanted.game.id !== state.game.id) return;
  const said = { glyphs: [], comment: "", before: "", after: "" };
  const white = view.turn === "white";
  const move = { ...said, parent: state.node, uci, san, number: view.number, white, own: true };
  const { retry } = wanted;
  const isAttempt = retry && wanted.game.nodes[retry.node].parent === state.node;
  dismiss();
  moveOn({
    ...tree.along(wanted, [move]),
    undone: [],
    retry: isAttempt ? { ...retry, fen: view.fen } : null,
  });
}

/**
 * @param {GameRecord | null} record null for the start position
 * @param {Game["source"]} source
 */
export async function load(record, source = null) {
  const game = record ? tree.gameOf(record, source) : { ...DEFAULTS.game, id: crypto.randomUUID() };
  const earlier = [...wanted.earlier, { game: wanted.game, node: wanted.node }].slice(-KEPT_GAMES);
  dismiss();
  if (!(await moveOn({ game, node: 0, earlier, undone: [] }))) return false;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (record?.notes.length) report(record.notes.join("; "));
  return true;
}

/** @param {number | undefined} node */
export function goTo(node) {
  if (node !== undefined && node !== wanted.node) moveOn({ node });
}

/** @param {number} plies along the line that the board is in, as far as it goes */
export function step(plies) {
  const line = tree.lineThrough(wanted.game, wanted.node);
  goTo(line[Math.max(0, Math.min(line.indexOf(wanted.node) + plies, line.length - 1))]);
}

/**
 * Goes to another choice at the last branching behind the board.
 * @param {1 | -1} direction
 */
export function switchVariation(direction) {
  const { game, node } = wanted;
  const choices = (/** @type {number} */ id) => tree.choicesAt(game, game.nodes[id].parent);
  const taken = tree.pathTo(game, node).findLast((id) => id > 0 && choices(id).length > 1);
  if (!taken) return;
  const all = choices(taken);
  goTo(all.at((all.indexOf(taken) + direction) % all.length));
}

/** @param {number} ply */
export function goToMainLine(ply = tree.plyInMainLine(wanted)) {
  goTo(tree.lineThrough(wanted.game, 0)[ply]);
}

export const canUndo = () => wanted.node > 0 || wanted.earlier.length > 0;

/** Takes back the move on the board, or at the start of a game its loading. */
export function undo() {
  const { game, node, earlier } = wanted;
  if (!canUndo()) return;
  const undone = [...wanted.undone, { game, node, earlier }];
  const isRemovable = game.nodes[node].own && tree.childrenOf(game, node).length === 0;
  if (isRemovable) moveOn({ ...tree.withoutLeaf(wanted), undone });
  else if (node > 0) moveOn({ node: game.nodes[node].parent, undone });
  else moveOn({ ...earlier.at(-1), earlier: earlier.slice(0, -1), undone });
}

export function redo() {
  const { undone } = wanted;
  if (undone.length > 0) moveOn({ ...undone.at(-1), undone: undone.slice(0, -1) });
}
