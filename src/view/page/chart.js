// Total tension over the game. A click or a drag goes to that move.

import { assign, byId, html, svg } from "./dom.js";
import { goTo } from "./play.js";
import { shown, watch } from "./store.js";

/** The top of the scale is a multiple of this. */
const ROUND = 10;
/** A shorter game leaves room on the right. */
const FEWEST_PLIES = 10;

const chart = byId("chart");

const span = () => Math.max(FEWEST_PLIES, shown.settings.moves.length);

/** @param {number} ply */
function reading(ply) {
  const { number, san, tension } = shown.view.line[ply];
  return `${tension} ${ply === 0 ? "at the start" : `after ${number} ${san}`}`;
}

/** @param {PointerEvent} event */
function plyAt({ clientX }) {
  const { left, width } = chart.getBoundingClientRect();
  const ply = Math.round(((clientX - left) / width) * span());
  return Math.max(0, Math.min(ply, shown.settings.moves.length));
}

function draw() {
  const { ply, moves } = shown.settings;
  const tensions = shown.view.line.map(({ tension }) => tension);
  const top = ROUND * Math.ceil(Math.max(1, ...tensions) / ROUND);
  const curve = `M${tensions.map((tension, index) => `${index} ${top - tension}`).join("L")}`;
  const paths = Object.entries({
    guide: `M0 0H${span()}M0 ${top}H${span()}`,
    area: `${curve}V${top}H0z`,
    curve,
    cursor: `M${ply} 0V${top}`,
    dot: `M${ply} ${top - tensions[ply]}h0`,
  }).map(([kind, d]) => svg("path", { class: kind, d }));
  const frame = { viewBox: `0 0 ${span()} ${top}`, preserveAspectRatio: "none" };
  chart.replaceChildren(svg("svg", frame, ...paths), html("small", {}, top));
  assign(chart, { "aria-valuemax": moves.length, "aria-valuenow": ply });
  chart.ariaValueText = reading(ply);
  read(ply);
}

/** @param {number} ply */
function read(ply) {
  byId("chart-reading").textContent = reading(ply);
}

chart.addEventListener("pointerdown", (event) => {
  chart.setPointerCapture(event.pointerId);
  // A finger may be on its way to scroll the page.
  if (event.pointerType !== "touch") goTo(plyAt(event));
});
chart.addEventListener("pointerup", (event) => goTo(plyAt(event)));
chart.addEventListener("pointermove", (event) => {
  read(plyAt(event));
  if (chart.hasPointerCapture(event.pointerId) && event.movementX !== 0) goTo(plyAt(event));
});
chart.addEventListener("pointerleave", () => read(shown.settings.ply));

watch(draw);
