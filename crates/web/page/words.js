// Small pieces of English that several panels need.

/** @import { Seat, Side } from "./messages.js" */

/** The name of a lone human who has not given one. */
export const YOU = "You";

/** @type {Side[]} */
export const SIDES = [0, 1];

/** @param {string} word */
export function capitalised(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/**
 * "You win", but "Ada wins".
 * @param {Seat} seat
 * @param {string} verb
 */
export function does(seat, verb) {
  return `${seat.name} ${verb}${seat.name === YOU ? "" : "s"}`;
}

/** @param {string} size as in `15x15` or `unbounded` */
export function sizeName(size) {
  return capitalised(size.replace(/(?<=\d)x/, " × "));
}
