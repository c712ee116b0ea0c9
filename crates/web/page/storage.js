// What the browser remembers. The game is kept per tab; preferences are shared by all tabs.

import { toast } from "./toast.js";

/** @import { Saved } from "./messages.js" */
/** @typedef {{ theme: "light" | "dark" | null, sound: boolean, numbers: boolean }} Preferences */

const GAME = "hexabang.game";
const PREFERENCES = "hexabang.preferences";
const PREFERENCES_VERSION = 1;

let wasStored = true;

/**
 * @param {"localStorage" | "sessionStorage"} area
 * @param {string} key
 */
function read(area, key) {
  try {
    return JSON.parse(window[area].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} area
 * @param {string} key
 * @param {object} value
 * @returns {boolean} false if the storage is full or forbidden
 */
function store(area, key, value) {
  try {
    window[area].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * This tab's game, unchecked: the program owns its format and version.
 * @returns {object | null}
 */
export function storedGame() {
  return read("sessionStorage", GAME);
}

/** @param {Saved} saved */
export function storeGame(saved) {
  const isStored = store("sessionStorage", GAME, saved);
  if (wasStored && !isStored) toast("The browser cannot keep this game over a reload. Save it as a file.");
  wasStored = isStored;
}

/** @returns {Preferences} */
export function storedPreferences() {
  const found = read("localStorage", PREFERENCES);
  const known = found?.version === PREFERENCES_VERSION ? found : {};
  return {
    theme: known.theme === "light" || known.theme === "dark" ? known.theme : null,
    sound: known.sound !== false,
    numbers: known.numbers === true,
  };
}

/** @param {Preferences} preferences */
export function storePreferences(preferences) {
  store("localStorage", PREFERENCES, { version: PREFERENCES_VERSION, ...preferences });
}
