// The terms of the help that the server knows: the orderings, and the parts of the C5 key.

import { setup } from "./api.js";
import { byId, html } from "./dom.js";

/** @param {string[]} entry */
const define = ([term, meaning]) => [html("dt", {}, term), html("dd", {}, meaning)];

const orderings = setup.orderings.map((name) => [name, setup.summaries[name]]);
byId("ordering-terms").append(...orderings.flatMap(define));
byId("key-terms").append(...setup.coordinates.flatMap(define));
