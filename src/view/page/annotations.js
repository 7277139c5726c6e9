// What a move's glyphs and comment say. Commands such as [%eval 0.3] are meant for programs.

import { setup } from "./api.js";

/** @type {Record<number, string | undefined>} */
const GRADES = { 6: "inaccuracy", 2: "mistake", 4: "blunder" };

/**
 * @param {Annotations} annotations
 * @param {string} name
 */
function commands({ comment }, name) {
  const found = comment.matchAll(new RegExp(`\\[%${name}\\s([^\\]]*)\\]`, "g"));
  return [...found].map(([, value]) => value.trim());
}

/** @param {string} comment */
export const prose = (comment) => comment.replace(/\[%[^\]]*\]/g, "").trim();

/** @param {Annotations} annotations */
export const signs = ({ glyphs }) => glyphs.map((it) => setup.glyphs[it] ?? ` $${it}`).join("");

/** @param {Annotations} annotations */
export const gradeOf = ({ glyphs }) => glyphs.map((glyph) => GRADES[glyph]).find(Boolean);

/**
 * The move that the review prefers, in UCI notation.
 * @param {Annotations} annotations
 */
export const betterMove = (annotations) => commands(annotations, "better").at(0);

/**
 * The score after a move, and the points that White may expect from it.
 * @param {GameNode} node
 */
export function evaluation(node) {
  const [, mate, figure] = commands(node, "eval").at(0)?.match(/^(#?)([+-]?\d*\.?\d+)/) ?? [];
  if (!figure) return null;
  const value = Number(figure);
  const text = `${mate || (value > 0 ? "+" : "")}${mate ? value : value.toFixed(2)}`;
  const whiteMates = value === 0 ? node.white : value > 0;
  const logit = (100 * value) / setup.centipawnsPerLogit;
  const chances = mate ? Number(whiteMates) : 1 / (1 + Math.exp(-logit));
  return { text: text === "#0" ? "mate" : text.replace("-", "−"), chances };
}

/**
 * Arrows, and rings where there is no `to`.
 * @param {Annotations} annotations
 */
export function drawings(annotations) {
  const text = [...commands(annotations, "csl"), ...commands(annotations, "cal")].join();
  const found = text.matchAll(/([RGBY])([a-h][1-8])([a-h][1-8])?/g);
  return [...found].map(([, color, from, to]) => ({ color, from, to }));
}
