// Selecting squares and making moves, by click, drag or keyboard.

import { SIDE, cells, grid, mark, pieceImage } from "./board.js";
import { button, byId, svg, typed } from "./dom.js";
import { play } from "./play.js";
import { change, shown, wanted } from "./store.js";

/** How far in pixels a press may wander and still be a click. */
const CLICK_SLACK = 5;
/** The choice appears under the finger, and must not take the second half of a double tap. */
const PROMOTION_DELAY_MS = 400;
const PROMOTIONS = ["queen", "rook", "bishop", "knight"];
/** @type {Record<string, [number, number] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const carried = typed("carried", SVGElement);

/** @type {{ from: string, x: number, y: number } | null} */
let press = null;

/**
 * Plays the legal move between two squares, if there is one.
 * @param {string | null} from
 * @param {string | undefined} to
 */
function tryMove(from, to) {
  const offered = shown.view.moves.filter((move) => move.from === from && from !== to);
  const exact = offered.filter((move) => move.to === to);
  const move = exact[0] ?? offered.find((castling) => castling.landing === to);
  if (!move) return false;
  if (move.promotion) choosePromotion(exact);
  else play(move.uci);
  return true;
}

/** @param {RankedMove[]} moves */
function choosePromotion(moves) {
  const dialog = typed("promotion", HTMLDialogElement);
  const choices = PROMOTIONS.map((piece) => {
    const choose = () => {
      dialog.close();
      const move = moves.find(({ promotion }) => promotion === piece);
      if (move) play(move.uci);
    };
    const image = svg("svg", { viewBox: "0 0 100 100" }, pieceImage(shown.view.turn, piece));
    return button({ "aria-label": piece, title: piece }, choose, image);
  });
  byId("promotions").replaceChildren(...choices);
  dialog.classList.add("opening");
  setTimeout(() => dialog.classList.remove("opening"), PROMOTION_DELAY_MS);
  dialog.showModal();
  choices[0].focus();
}

/** @param {MouseEvent} event */
function squareAt({ clientX, clientY }) {
  const element = document.elementFromPoint(clientX, clientY);
  return cells.find((cell) => cell === element)?.dataset.square;
}

/** @param {string | undefined} square */
function activate(square) {
  if (tryMove(wanted.select, square)) return;
  change({ select: square === wanted.select ? null : square });
}

/**
 * @param {string} from
 * @param {PointerEvent} event
 */
function carry(from, { clientX, clientY }) {
  const { color, piece } = shown.view.squares.find(({ name }) => name === from) ?? {};
  if (!carried.firstChild && color && piece) {
    carried.append(pieceImage(color, piece));
    carried.style.width = `${grid.clientWidth / SIDE}px`;
    mark({ lifted: from });
    change({ select: from });
  }
  Object.assign(carried.style, { left: `${clientX}px`, top: `${clientY}px` });
}

function putDown() {
  press = null;
  carried.replaceChildren();
  mark({ lifted: null });
}

/** Whether the click that ends this press is really the end of a drag. */
let dragged = false;

grid.addEventListener("pointerdown", (event) => {
  const from = squareAt(event);
  dragged = false;
  if (event.button !== 0 || !from || !shown.view.moves.some((move) => move.from === from)) return;
  press = { from, x: event.clientX, y: event.clientY };
  grid.setPointerCapture(event.pointerId);
});

grid.addEventListener("pointermove", (event) => {
  if (!press) return;
  // A second button comes as a move of the pointer.
  if (event.buttons > 1) return cancelDrag();
  dragged ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) > CLICK_SLACK;
  if (dragged) carry(press.from, event);
});

grid.addEventListener("pointerup", (event) => {
  if (press && dragged) tryMove(press.from, squareAt(event));
  putDown();
});

grid.addEventListener("pointercancel", putDown);

export function cancelDrag() {
  if (!press) return;
  dragged = true;
  putDown();
  change({ select: null });
}

grid.addEventListener("contextmenu", (event) => {
  const isDuringDrag = event.buttons % 2 === 1;
  if (isDuringDrag) event.preventDefault();
});

grid.addEventListener("click", (event) => {
  if (!dragged) activate(squareAt(event));
});

// After a click the arrow keys should step through the game, so the grid does not take the focus.
grid.addEventListener("mousedown", (event) => {
  event.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
});

/** @param {number} index */
export function focusCell(index = cells.findIndex((cell) => cell.tabIndex === 0)) {
  cells.forEach((cell, other) => (cell.tabIndex = other === index ? 0 : -1));
  cells[index].focus();
}

grid.addEventListener("keydown", (event) => {
  const index = cells.findIndex((cell) => cell === event.target);
  const direction = DIRECTIONS[event.key];
  if (direction) {
    const within = (/** @type {number} */ line) => Math.max(0, Math.min(line, SIDE - 1));
    const column = within((index % SIDE) + direction[0]);
    focusCell(within(Math.floor(index / SIDE) + direction[1]) * SIDE + column);
  } else if (event.key === "Enter" || event.key === " ") {
    activate(cells[index].dataset.square);
  } else {
    return;
  }
  event.preventDefault();
});
