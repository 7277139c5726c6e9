// What is shown. A change takes effect only once the server has drawn it, so a refused one loses
// nothing.

import * as api from "./api.js";
import { report } from "./notice.js";

/** @typedef {{ settings: Settings, view: View }} Shown */

/** @type {Settings} */
export const DEFAULTS = {
  fen: "",
  moves: [],
  ply: 0,
  layers: ["control", "contested", "selected-rays", "hanging", "exchange"],
  rays: "battery",
  select: null,
  flip: false,
  ordering: "c5",
};

/** @type {Shown} */
export let shown = { settings: DEFAULTS, view: await api.view(DEFAULTS) };

/** The settings last asked for, which run ahead of those shown while a request is under way. */
export let wanted = DEFAULTS;

/** @type {((shown: Shown) => void)[]} */
const listeners = [];

/** @type {Promise<boolean> | null} */
let drawing = null;

/**
 * Calls `listener` now and after every change.
 * @param {(shown: Shown) => void} listener
 */
export function watch(listener) {
  listeners.push(listener);
  listener(shown);
}

/**
 * As `watch`, but only when the part that `pick` gives has changed.
 * @param {(shown: Shown) => unknown} pick
 * @param {(shown: Shown) => void} listener
 */
export function watchPart(pick, listener) {
  let before = "";
  watch(() => {
    const now = JSON.stringify(pick(shown));
    if (now === before) return;
    before = now;
    listener(shown);
  });
}

/**
 * Changes that come faster than they can be drawn are merged.
 * @param {Partial<Settings>} changes
 * @returns {Promise<boolean>} whether they were accepted
 */
export function change(changes) {
  wanted = { ...wanted, ...changes };
  drawing ??= catchUp();
  return drawing;
}

async function catchUp() {
  document.body.ariaBusy = "true";
  try {
    while (shown.settings !== wanted) {
      const settings = wanted;
      shown = { settings, view: await api.view(settings) };
      for (const listener of listeners) listener(shown);
    }
    return true;
  } catch (problem) {
    wanted = shown.settings;
    for (const listener of listeners) listener(shown);
    report(problem);
    return false;
  } finally {
    drawing = null;
    document.body.ariaBusy = "false";
  }
}
