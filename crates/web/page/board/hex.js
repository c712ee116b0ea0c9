// Hexagons, point upward, with every second row half a cell to the right.

import { svg } from "../dom.js";
import { allCells, coordinates, grown, PITCH, range } from "./layout.js";

/** @import { Axes, Cell } from "../messages.js" */
/** @import { Layout, Point } from "./layout.js" */

const CORNER = PITCH / Math.sqrt(3);
const ROW = 1.5 * CORNER;
/** A tile is smaller than its cell; its rounded stroke makes up part of the difference. */
const TILE = CORNER - 2.6;

/** @param {number} y */
const shift = (y) => (y & 1) / 2;

/** @param {Cell} cell */
function centre({ x, y }) {
  return { x: (x + shift(y)) * PITCH, y: y * ROW };
}

/** @param {Point} point */
function cellAt(point) {
  const above = Math.floor(point.y / ROW);
  const [upper, lower] = [above, above + 1].map((y) => ({ x: Math.round(point.x / PITCH - shift(y)), y }));
  /** @param {Cell} cell */
  const distance = (cell) => Math.hypot(centre(cell).x - point.x, centre(cell).y - point.y);
  return distance(upper) <= distance(lower) ? upper : lower;
}

/** @param {Point} middle */
function hexagon({ x, y }) {
  const corners = range(0, 5).map((corner) => {
    const angle = (corner * Math.PI) / 3;
    return `${(x + TILE * Math.sin(angle)).toFixed(1)} ${(y + TILE * Math.cos(angle)).toFixed(1)}`;
  });
  return `M${corners.join("L")}Z`;
}

/**
 * @param {Axes} axes
 * @returns {Layout}
 */
export function hexLayout(axes) {
  const area = {
    x: -PITCH / 2,
    y: -CORNER,
    width: (axes.columns.length + 0.5) * PITCH,
    height: (axes.rows.length - 1) * ROW + 2 * CORNER,
  };
  const bounds = grown(area, 28);
  return {
    bounds,
    radius: 16,
    centre,
    cellAt,
    under: () => [
      svg("rect", { class: "slab", ...bounds, rx: 16 }),
      svg("path", { class: "tiles", d: allCells(axes).map(centre).map(hexagon).join("") }),
      coordinates(axes, area, 13, centre),
    ],
    legalMark: () =>
      svg("g", {}, svg("path", { class: "tiles", d: hexagon({ x: 0, y: 0 }) }), svg("circle", { r: 2.6 })),
  };
}
