// Telling the user what went wrong, in the open dialog if there is one.

import { NoAnswer } from "./api.js";
import { byId, onClick } from "./dom.js";

const notice = byId("notice");

/** @type {unknown} */
let latest = null;

/** @param {unknown} problem */
export function report(problem) {
  latest = problem;
  const host = document.querySelector("dialog[open]:has([role=alert])") ?? notice;
  notice.hidden = host !== notice;
  const text = problem instanceof Error ? problem.message : `${problem}`;
  host.querySelector("[role=alert]")?.replaceChildren(text.charAt(0).toUpperCase() + text.slice(1));
}

export function dismiss() {
  latest = null;
  notice.hidden = true;
  for (const alert of document.querySelectorAll("[role=alert]")) alert.replaceChildren();
}

export function reconnected() {
  if (latest instanceof NoAnswer) dismiss();
}

onClick("dismiss", dismiss);
