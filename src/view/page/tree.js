// Walking and growing a game's tree. A change gives a new game, and leaves the old one as it was.

/** @type {WeakMap<GameNode[], number[][]>} */
const families = new WeakMap();

/**
 * The first continues the line, and the others are variations.
 * @param {Tree} tree
 * @param {number} id
 */
export function childrenOf({ nodes }, id) {
  const known = families.get(nodes);
  if (known) return known[id];
  /** @type {number[][]} */
  const children = nodes.map(() => []);
  nodes.forEach(({ parent }, child) => child > 0 && children[parent].push(child));
  families.set(nodes, children);
  return children[id];
}

/**
 * The children that the board can show, which a null move is not.
 * @param {Tree} tree
 * @param {number} id
 */
export const choicesAt = (tree, id) => childrenOf(tree, id).filter((it) => tree.nodes[it].uci);

/**
 * The nodes from the start to `id`.
 * @param {Tree} tree
 * @param {number} id
 */
export function pathTo({ nodes }, id) {
  const path = [id];
  for (let at = id; at > 0; at = nodes[at].parent) path.push(nodes[at].parent);
  return path.reverse();
}

/**
 * The same, and on to the end of that line. Through the start, it is the main line.
 * @param {Tree} tree
 * @param {number} id
 */
export function lineThrough(tree, id) {
  const line = pathTo(tree, id);
  let [next] = childrenOf(tree, id);
  for (; tree.nodes[next]?.uci; [next] = childrenOf(tree, next)) line.push(next);
  return line;
}

/**
 * @param {Tree} tree
 * @param {number[]} line
 */
export const movesOf = ({ nodes }, line) => line.flatMap((id) => nodes[id].uci ?? []);

/**
 * The ply at which the way to a node leaves the main line, or ends on it.
 * @param {Spot} spot
 */
export function plyInMainLine({ game, node }) {
  const main = lineThrough(game, 0);
  return pathTo(game, node).findLastIndex((id, ply) => id === main[ply]);
}

/**
 * @param {Spot} spot
 * @returns {Place}
 */
export function placeOf({ game, node }) {
  const line = lineThrough(game, node);
  return { fen: game.fen, moves: movesOf(game, line), ply: line.indexOf(node) };
}

/**
 * Goes along `moves` from a node, and adds those that the game lacks.
 * @param {Spot} spot
 * @param {GameNode[]} moves
 * @returns {Spot}
 */
export function along({ game, node }, moves) {
  for (const move of moves) {
    const known = childrenOf(game, node).find((id) => game.nodes[id].uci === move.uci);
    if (known === undefined) game = { ...game, nodes: [...game.nodes, { ...move, parent: node }] };
    node = known ?? game.nodes.length - 1;
  }
  return { game, node };
}

/**
 * Takes out a node that has no children, and goes to its parent.
 * @param {Spot} spot
 * @returns {Spot}
 */
export function withoutLeaf({ game, node }) {
  const renumber = (/** @type {GameNode} */ it) =>
    it.parent > node ? { ...it, parent: it.parent - 1 } : it;
  const nodes = game.nodes.toSpliced(node, 1).map(renumber);
  return { game: { ...game, nodes }, node: game.nodes[node].parent };
}

/**
 * @param {GameRecord} record
 * @param {Game["source"]} source
 * @returns {Game}
 */
export function gameOf({ fen, tags, nodes, heading, answer }, source = null) {
  return { id: crypto.randomUUID(), fen, tags, nodes, heading, answer, source };
}
