// What is drawn on a board besides its stones.

import { set, svg } from "../dom.js";
import { at } from "./layout.js";
import { stoneShape } from "./stones.js";

/** @import { Advice, Cell, Position } from "../messages.js" */
/** @import { Layout } from "./layout.js" */

/**
 * Where the player may move, and where not.
 * @param {Layout} layout
 * @param {Position} position
 * @param {boolean} playable
 */
export function cellMarks(layout, { legal, forbidden }, playable) {
  const mark = layout.legalMark ?? (() => svg("circle", { r: 3 }));
  const cross = () => svg("path", { d: "M-7 -7L7 7M7 -7L-7 7" });
  return [
    ...(playable ? (legal ?? []) : []).map((cell) => at(layout, cell, "legal", mark())),
    ...forbidden.map((cell) => at(layout, cell, "forbidden", svg("circle", { r: 12 }), cross())),
  ];
}

/**
 * The last move and the winning line.
 * @param {Layout} layout
 * @param {Position} position
 */
export function stoneMarks(layout, { last, line }) {
  const ring = () => svg("circle", { class: "ring", r: layout.radius });
  return [
    ...(last ? [at(layout, last, "last", svg("circle", { class: "dot", r: 4.2 }), ring())] : []),
    ...line.map((cell) => at(layout, cell, "winning", ring())),
  ];
}

/**
 * The hint, the best moves by rank, and the better move where the next one played was a mistake.
 * @param {Layout} layout
 * @param {Advice} advice
 * @param {number} ply
 */
export function adviceMarks(layout, { hint, best, mistakes }, ply) {
  const disc = () => svg("circle", { r: layout.radius - 3 });
  const ranked = best.flatMap(({ cell }, index) => {
    if (!cell) return [];
    return set(at(layout, cell, "best", disc(), svg("text", {}, String(index + 1))), {
      "data-rank": index + 1,
    });
  });
  const better = mistakes.find((mistake) => mistake.ply === ply)?.better.cell;
  return [
    ...ranked,
    ...(better ? [at(layout, better, "better", svg("circle", { r: layout.radius }))] : []),
    ...(hint?.cell ? [at(layout, hint.cell, "hint", disc())] : []),
  ];
}

/**
 * A ghost of the stone about to be played; over a frame, also the stone held above its column.
 * @param {Layout} layout
 * @param {Cell} cell
 * @param {string} colour
 */
export function preview(layout, cell, colour) {
  const ghost = at(layout, cell, "preview", stoneShape(colour, layout.radius));
  if (layout.dropFrom === undefined) return [ghost];
  const transform = `translate(${layout.centre(cell).x} ${layout.dropFrom})`;
  return [ghost, svg("g", { transform }, stoneShape(colour, layout.radius))];
}

/**
 * The keyboard's place on the board.
 * @param {Layout} layout
 * @param {Cell} cell
 */
export function cursor(layout, cell) {
  const r = layout.radius + 2;
  return at(layout, cell, "cursor", svg("circle", { class: "halo", r }), svg("circle", { r }));
}
