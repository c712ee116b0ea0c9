// One game in the list: a small board, a few words, and buttons to name it and to delete it.

import { drawPosition, layoutFor } from "../../../view/board/drawing.js";
import { find, fromTemplate, set, svg, write } from "../dom.js";
import { sizeName } from "../words.js";

/** @import { Diagram } from "../../../view/board/types.js" */
/** @import { GameInfo } from "../messages.js" */
/** @import { Item } from "./items.js" */

/** A format takes far longer to make than to use. */
const TIME = new Intl.DateTimeFormat([], { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat([], { month: "short", day: "numeric" });
const DATE = new Intl.DateTimeFormat([], { year: "numeric", month: "short", day: "numeric" });

/** @param {number} time in milliseconds since 1970: told as the time of day if it is today's, and else as a date */
function when(time) {
  const [then, now] = [new Date(time), new Date()];
  if (then.toDateString() === now.toDateString()) return TIME.format(then);
  return (then.getFullYear() === now.getFullYear() ? DAY : DATE).format(then);
}

/**
 * A board without labels, and with one flat path for each side's stones. Shaded stones would take most of the time
 * that the list needs to open.
 * @param {SVGSVGElement} element
 * @param {GameInfo} game
 * @param {Diagram} diagram
 */
function drawSmall(element, game, diagram) {
  drawPosition(element, game, { ...diagram, stones: [], line: [] }, { around: diagram.stones });
  for (const unwanted of element.querySelectorAll("text, .last")) unwanted.remove();
  const { centre, radius } = layoutFor(game.look, diagram);
  const paths = game.colours.map((colour, side) => {
    const centres = diagram.stones.filter((stone) => stone.side === side).map(centre);
    const d = centres.map(({ x, y }) => `M${x} ${y}h0`).join("");
    return svg("path", { class: "stones", d, "data-colour": colour, "stroke-width": 2 * radius });
  });
  element.append(...paths);
}

/**
 * @param {Item} item
 * @param {GameInfo[]} games
 */
export function gameOf(item, games) {
  return games.find(({ name }) => item.game.startsWith(`${name}:`));
}

/** @param {Item} item */
export function headingOf({ title, players, shelf }) {
  return title || players?.join(" – ") || (shelf === "studies" ? "Untitled study" : "Untitled game");
}

/**
 * @param {Item} item
 * @param {GameInfo | undefined} game
 * @param {{ open: () => void, rename: (title: string) => void, remove: () => void }} on
 */
export function card(item, game, on) {
  const element = set(fromTemplate("#game-template"), { "data-id": item.id });
  /** @param {string} selector */
  const part = (selector) => find(selector, HTMLElement, element);
  const [diagram, moves] = [item.diagram(), `${item.moves} move${item.moves === 1 ? "" : "s"}`];
  if (game && diagram) drawSmall(find("svg", SVGSVGElement, element), game, diagram);
  write(part("b"), headingOf(item));
  write(part(".rules"), game ? `${game.title} · ${sizeName(item.game.slice(game.name.length + 1))}` : "");
  write(part(".standing"), item.moves > 0 ? `${item.status} · ${moves}` : item.status);
  write(part("time"), item.changed ? when(item.changed) : "");
  part(".open").onclick = on.open;
  part(".remove").onclick = on.remove;
  part(".rename").onclick = () =>
    askForTitle(find("input", HTMLInputElement, element), item.title, on.rename);
  return element;
}

/**
 * Enter or leaving the field sets the title, and Escape leaves it as it was.
 * @param {HTMLInputElement} field
 * @param {string} title
 * @param {(title: string) => void} rename
 */
function askForTitle(field, title, rename) {
  Object.assign(field, { value: title, hidden: false });
  field.focus();
  field.select();
  field.onkeydown = (event) => {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    // Or Escape would close the dialog, and Enter press the button that gets the focus.
    event.preventDefault();
    if (event.key === "Escape") field.value = title;
    field.parentElement?.querySelector("button")?.focus();
  };
  field.onblur = () => {
    field.hidden = true;
    if (field.value !== title) rename(field.value);
  };
}
