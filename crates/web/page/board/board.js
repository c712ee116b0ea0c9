// The board: draws the position that it is given, and reports the cell that the player picks.

import { find, set, write } from "../dom.js";
import { Camera } from "./camera.js";
import { watchGestures } from "./gestures.js";
import { unboundedLayout } from "./grid.js";
import { keyOf, PITCH } from "./layout.js";
import { LAYOUTS } from "./looks.js";
import { adviceMarks, cellMarks, cursor, preview, stoneMarks } from "./marks.js";
import { Stones } from "./stones.js";

/** @import { Advice, Cell, GameInfo, Position } from "../messages.js" */
/** @import { Box, Layout, Point } from "./layout.js" */

/**
 * @typedef {object} Scene
 * @property {string} rules
 * @property {GameInfo} game
 * @property {Layout} layout
 * @property {Stones} stones
 * @property {Position} position
 */

const ZOOM_STEP = 1.4;
/** Beyond this distance from its origin, an unbounded board is drawn afresh about a nearer one. */
const FAR = 2000 * PITCH;
/** @type {Record<string, Cell | undefined>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const element = find("#board", SVGSVGElement);
/** @param {string} name */
const layer = (name) => find(`[data-layer="${name}"]`, SVGGElement, element);

export class Board {
  /** @type {Scene | undefined} */
  #scene;
  #playable = false;
  /** The cell under the pointer or the keyboard's cursor. @type {Cell | null} */
  #pointed = null;
  #byKeyboard = false;
  #camera = new Camera(element, (view) => this.#viewMoved(view));
  #on;

  /** @param {{ play: (cell: Cell) => void, count: (counts: number[]) => void }} on */
  constructor(on) {
    this.#on = on;
    watchGestures(element, this.#camera, {
      hover: (point) => {
        // A resting pointer "leaves" when the page shifts under it, which must not cost the keyboard its place.
        if (point || !this.#byKeyboard) this.#point(point && this.#cellAt(point), false);
      },
      tap: (point) => this.#pick(this.#cellAt(point)),
    });
    element.addEventListener("keydown", (event) => this.#press(event));
    element.addEventListener(
      "focus",
      () => element.matches(":focus-visible") && this.#moveCursor({ x: 0, y: 0 }),
    );
    element.addEventListener("blur", () => this.#point(null, false));
    find("#zoom-in", HTMLElement).addEventListener("click", () => this.#camera.zoom(ZOOM_STEP));
    find("#zoom-out", HTMLElement).addEventListener("click", () => this.#camera.zoom(1 / ZOOM_STEP));
    find("#zoom-fit", HTMLElement).addEventListener("click", () => this.#fit());
  }

  /**
   * Resolves when the position is at rest.
   * @param {string} rules
   * @param {GameInfo} game
   * @param {Position} position
   * @param {boolean} playable whether a human may move in it
   */
  async show(rules, game, position, playable) {
    const before = this.#scene?.position;
    const kept = this.#keptScene(rules, position);
    const scene = kept ?? this.#build(rules, game, position);
    scene.position = position;
    if (position.ply !== before?.ply) {
      this.#playable = false;
      for (const name of ["cells", "marks", "advice", "preview"]) layer(name).replaceChildren();
      if (position.last) this.#camera.reveal(scene.layout.centre(position.last));
      else if (position.ply === 0) this.#fit();
    }
    const isOneMoveOn = kept && position.stones.length === (before?.stones.length ?? 0) + 1;
    const wantsMotion = !document.hidden && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (isOneMoveOn && wantsMotion) await scene.stones.act(position);
    else if (isOneMoveOn) scene.stones.place(position.stones);
    else scene.stones.show(position.stones);
    this.#playable = playable;
    layer("cells").replaceChildren(...cellMarks(scene.layout, position, playable));
    layer("marks").replaceChildren(...stoneMarks(scene.layout, position));
    set(element, {
      "data-ply": position.ply,
      "data-playable": playable,
      "data-won": position.line.length > 0,
    });
    this.#point(this.#pointed, this.#byKeyboard);
  }

  /** @param {Advice} advice */
  showAdvice(advice) {
    if (!this.#scene) return;
    const { layout, position } = this.#scene;
    layer("advice").replaceChildren(...adviceMarks(layout, advice, position.ply));
    if (advice.hint?.cell) this.#camera.reveal(layout.centre(advice.hint.cell));
  }

  /**
   * The scene on show, if `position` can be drawn on it.
   * @param {string} rules
   * @param {Position} position
   */
  #keptScene(rules, position) {
    if (this.#scene?.rules !== rules) return undefined;
    const { x, y } = this.#scene.layout.centre(position.last ?? { x: 0, y: 0 });
    return Math.hypot(x, y) < FAR ? this.#scene : undefined;
  }

  /**
   * @param {string} rules
   * @param {GameInfo} game
   * @param {Position} position
   */
  #build(rules, game, position) {
    const { axes, last } = position;
    const layout = axes ? LAYOUTS[game.look](axes) : unboundedLayout(last ?? { x: 0, y: 0 });
    const stones = new Stones(layer("stones"), layout, game.colours, this.#on.count);
    const { bounds } = layout;
    this.#scene = { rules, game, layout, stones, position };
    this.#pointed = null;
    set(element, { "data-look": game.look, "data-rules": rules });
    element.parentElement?.style.setProperty("--shape", String(bounds ? bounds.width / bounds.height : 1));
    this.#camera.frame(bounds);
    layer("under").replaceChildren(...layout.under(this.#camera.view));
    layer("over").replaceChildren(...(layout.over?.() ?? []));
    return this.#scene;
  }

  #fit() {
    if (!this.#scene) return;
    const { layout, position } = this.#scene;
    this.#camera.frame(layout.bounds, layout.centre(position.last ?? { x: 0, y: 0 }));
  }

  /** @param {Box} view */
  #viewMoved(view) {
    if (!this.#scene) return;
    const { layout } = this.#scene;
    if (!layout.bounds) layer("under").replaceChildren(...layout.under(view));
    set(element, { "data-pans": this.#camera.pans });
    find("#zoom", HTMLElement).hidden = !this.#camera.wantsZoom;
  }

  /** @param {Point} point */
  #cellAt(point) {
    return this.#scene ? this.#aim(this.#scene.layout.cellAt(point)) : null;
  }

  /**
   * The cell meant by pointing at `cell`: over a frame, the playable one in its column. Null off the board.
   * @param {Cell} cell
   */
  #aim(cell) {
    if (!this.#scene) return null;
    const { layout, position } = this.#scene;
    if (!position.axes) return { x: cell.x | 0, y: cell.y | 0 };
    const inColumn = position.legal?.find(({ x }) => x === cell.x) ?? { x: cell.x, y: 0 };
    const meant = layout.dropFrom === undefined ? cell : inColumn;
    return meant.x in position.axes.columns && meant.y in position.axes.rows ? meant : null;
  }

  /** @param {Cell | null} cell */
  #pick(cell) {
    if (cell && this.#playable) this.#on.play(cell);
  }

  /**
   * @param {Cell | null} cell
   * @param {boolean} byKeyboard
   */
  #point(cell, byKeyboard) {
    if (!this.#scene) return;
    const { layout, position, game } = this.#scene;
    const aimed = cell && this.#aim(cell);
    const colour = this.#playable && position.turn !== null && game.colours[position.turn];
    const ghost = aimed && colour && isOpen(position, aimed) ? preview(layout, aimed, colour) : [];
    layer("preview").replaceChildren(...ghost);
    layer("cursor").replaceChildren(...(aimed && byKeyboard ? [cursor(layout, aimed)] : []));
    set(element, { "data-aimed": ghost.length > 0 });
    write(find("#pointed", HTMLElement), aimed ? nameOf(position, aimed) : "");
    this.#pointed = aimed;
    this.#byKeyboard = byKeyboard;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const step = ARROWS[event.key];
    if (step) this.#moveCursor(step);
    else if (event.key === "Enter" || event.key === " ") this.#pick(this.#pointed);
    else return;
    event.preventDefault();
  }

  /** @param {Cell} step */
  #moveCursor(step) {
    if (!this.#scene) return;
    const { layout, position, game } = this.#scene;
    const { x, y, width, height } = this.#camera.view;
    const from = this.#pointed ?? position.last ?? layout.cellAt({ x: x + width / 2, y: y + height / 2 });
    const to = this.#aim({ x: from.x + step.x, y: from.y + step.y }) ?? from;
    this.#point(to, true);
    this.#camera.reveal(layout.centre(to));
    write(find("#cursor-name", HTMLElement), describe(position, game, to));
  }
}

/**
 * Whether the program has said that `cell` can be played.
 * @param {Position} position
 * @param {Cell} cell
 */
function isOpen({ legal, stones, forbidden }, cell) {
  /** @param {Cell} other */
  const isHere = (other) => other.x === cell.x && other.y === cell.y;
  return legal ? legal.some(isHere) : !stones.some(isHere) && !forbidden.some(isHere);
}

/**
 * @param {Position} position
 * @param {Cell} cell
 */
function nameOf({ axes }, { x, y }) {
  if (!axes) return `${x}:${y}`;
  const [column, row] = [axes.columns[x], axes.rows[y]];
  return /\d/.test(column) ? `column ${column}, row ${row}` : column + row;
}

/**
 * A cell as a screen reader should say it.
 * @param {Position} position
 * @param {GameInfo} game
 * @param {Cell} cell
 */
function describe(position, game, cell) {
  const name = nameOf(position, cell);
  const stone = position.stones.find((other) => keyOf(other) === keyOf(cell));
  if (stone) return `${name}, ${game.colours[stone.side]}`;
  return `${name}, ${isOpen(position, cell) ? "playable" : "not playable"}`;
}
