// This browser's seats at games with friends. The program keeps the games; a seat is the way back to one.
//
// Each seat has an entry of its own in `localStorage`, so tabs on different games never overwrite each other.

import { addressWith } from "./address.js";

/** @import { Diagram } from "../../view/board/types.js" */
/** @import { Pair, Side, State } from "./messages.js" */

/**
 * A game as this browser last saw it. Pairs are by colour.
 * @typedef {object} Sighting
 * @property {string} game the rules, as in `gomoku:15x15`
 * @property {Pair<string>} names
 * @property {Side} side of the seat
 * @property {Diagram} position
 * @property {string} text the moves, as a position's text; empty until the game is over
 * @property {number} ply
 * @property {string} status such as "Your move" or "Ada wins"
 * @property {boolean} isOver
 */

/**
 * @typedef {object} StoredSeat
 * @property {string | null} invitation the key that this seat sent or accepted
 * @property {number} changed when the game was last seen to change, in milliseconds since 1970; 0 if never
 * @property {boolean} [isLive] whether a timed game was under way at that time
 * @property {string} [kept] the id under which its latest finished game was put among the person's own
 * @property {string} [title] that the person gave the game
 * @property {Sighting | null} seen null until the game is first opened
 */

const PREFIX = "hexabang.seat.";
const VERSION = 2;
/** Version 1 was one entry, with a list of invitations and their keys. */
const VERSION_1 = "hexabang.seats";

/**
 * Every seat, the latest first. `link` opens its game.
 * @returns {(StoredSeat & { key: string, link: string })[]}
 */
export function listSeats() {
  const names = unlessForbidden(() => Object.keys(localStorage)) ?? [];
  const keys = names.filter((name) => name.startsWith(PREFIX)).map((name) => name.slice(PREFIX.length));
  const seats = keys.flatMap((key) => {
    const seat = storedSeat(key);
    return seat ? [{ ...seat, key, link: addressWith("game", key) }] : [];
  });
  return seats.sort((a, b) => b.changed - a.changed);
}

/**
 * The game itself stays with the program, for the other player.
 * @param {string} key
 * @returns {() => void} undoes it
 */
export function forgetSeat(key) {
  const seat = storedSeat(key);
  unlessForbidden(() => localStorage.removeItem(PREFIX + key));
  return () => void (seat && keepSeat(key, seat));
}

/**
 * The key to the seat of whoever sent or accepted `invitation` in this browser.
 * @param {string} invitation
 */
export function seatFor(invitation) {
  return listSeats().find((seat) => seat.invitation === invitation)?.key;
}

/**
 * Stores a seat, or changes some of what is stored of it.
 * @param {string} key
 * @param {Partial<StoredSeat>} news
 * @returns {boolean} false if the storage is full or forbidden
 */
export function keepSeat(key, news) {
  const seat = { version: VERSION, invitation: null, changed: 0, seen: null, ...storedSeat(key), ...news };
  return unlessForbidden(() => (localStorage.setItem(PREFIX + key, JSON.stringify(seat)), true)) ?? false;
}

/**
 * Notes how the game stands, unless `state` is a watcher's or shows an earlier position.
 * @param {string} key
 * @param {State} state
 * @returns {boolean} false if the storage is full or forbidden
 */
export function noteGame(key, state) {
  const { game, players, position, positionText, status, ending, clocks, shared, can } = state;
  if (!shared || shared.side === null || can.includes("forward")) return true;
  const { axes, stones, last, line, ply } = position;
  /** @type {Sighting} */
  const seen = {
    game,
    names: [players[0].name, players[1].name],
    side: shared.side,
    position: { axes, stones, last, line },
    text: positionText,
    ply,
    status: status.headline,
    isOver: ending !== null,
  };
  const [isLive, stored] = [clocks !== null && ending === null && !shared.awaiting, storedSeat(key)];
  const isKnown = JSON.stringify(seen) === JSON.stringify(stored?.seen) && isLive === stored?.isLive;
  return isKnown || keepSeat(key, { seen, isLive, changed: Date.now() });
}

/**
 * @param {string} key
 * @returns {StoredSeat | null}
 */
export function storedSeat(key) {
  const found = read(PREFIX + key);
  return found?.version === VERSION ? found : null;
}

/** @param {string} name */
function read(name) {
  return unlessForbidden(() => JSON.parse(localStorage.getItem(name) ?? "null"));
}

/**
 * @template Result
 * @param {() => Result} use of the storage, which may be full, damaged or switched off
 */
function unlessForbidden(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** The old entry goes only once all of its seats are safe. */
function takeOverVersion1() {
  /** @type {{ version: number, seats: [string, string][] } | null} */
  const old = read(VERSION_1);
  if (old?.version === 1 && old.seats.every(([invitation, key]) => keepSeat(key, { invitation })))
    localStorage.removeItem(VERSION_1);
}

unlessForbidden(takeOverVersion1);
