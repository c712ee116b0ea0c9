// A player's own copy of a finished game with a friend. The host's is replaced by a rematch, and deleted in the end.

import { keepSeat, storedSeat } from "../seats.js";
import { BrowserLibrary, idFor, VERSION } from "./browser-library.js";

/** @import { Shared } from "../messages.js" */

const library = new BrowserLibrary();

/**
 * Puts the game among this browser's own, but only once, so that a deleted copy does not come back.
 * @param {string} key to the seat
 * @param {Shared} shared
 * @returns {Promise<string | null>} the copy's id, if it is there
 */
export async function keepCopy(key, { finished, rematches }) {
  if (!finished?.isWorthKeeping) return null;
  // Every tab at this game comes to the same id. The secret half of the key stays out of it.
  const id = idFor(`${key.split(".")[0]}-${rematches}`);
  if (storedSeat(key)?.kept === id) return (await library.header(id)) ? id : null;
  const { summary, record, saved } = finished;
  const header = { version: VERSION, changed: Date.now(), summary };
  await library.update(id, (found, put) => found || put(id, { header, record, saved }));
  keepSeat(key, { kept: id });
  return id;
}
