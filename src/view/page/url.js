// Keeping the settings in the URL's fragment, which has no length limit on the server.

import { report } from "./notice.js";
import { DEFAULTS, change, watch } from "./store.js";

const VERSION = "1";
/** Browsers drop history updates that come as fast as a held key repeats. */
const SETTLE_MS = 120;

/** @param {Settings} settings */
function encode({ fen, moves, ply, layers, rays, select, flip, ordering }) {
  const fields = new URLSearchParams({ v: VERSION });
  if (fen) fields.set("fen", fen);
  if (moves.length > 0) fields.set("moves", moves.join());
  if (ply < moves.length) fields.set("ply", `${ply}`);
  fields.set("layers", layers.join());
  fields.set("rays", rays);
  if (select) fields.set("select", select);
  if (flip) fields.set("flip", "1");
  if (ordering !== DEFAULTS.ordering) fields.set("ordering", ordering);
  return `#${fields}`.replaceAll("%2F", "/").replaceAll("%2C", ",");
}

/**
 * @param {string} fragment
 * @returns {Settings}
 */
function decode(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  if ((fields.get("v") ?? VERSION) !== VERSION) {
    throw new Error("this link was made by a newer version of Tension");
  }
  const list = (/** @type {string} */ name) => fields.get(name)?.split(",").filter(Boolean);
  const moves = list("moves") ?? [];
  const ply = fields.get("ply") ?? `${moves.length}`;
  if (!/^\d{1,9}$/.test(ply)) throw new Error(`the link's ply "${ply}" is not a count of moves`);
  return {
    fen: fields.get("fen") ?? DEFAULTS.fen,
    moves,
    ply: Number(ply),
    layers: list("layers") ?? DEFAULTS.layers,
    rays: fields.get("rays") ?? DEFAULTS.rays,
    select: fields.get("select") || null,
    flip: fields.get("flip") === "1",
    ordering: fields.get("ordering") ?? DEFAULTS.ordering,
  };
}

let pendingWrite = 0;

async function follow() {
  clearTimeout(pendingWrite);
  try {
    await change(decode(location.hash));
  } catch (problem) {
    report(problem);
  }
}

/** Shows what the URL holds, and from then on keeps the two in step. */
export async function bindUrl() {
  await follow();
  addEventListener("hashchange", follow);
  watch(({ settings }) => {
    clearTimeout(pendingWrite);
    const write = () => history.replaceState(null, "", encode(settings));
    pendingWrite = window.setTimeout(write, SETTLE_MS);
  });
}
