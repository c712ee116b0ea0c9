// How the page shows the program that this browser is the owner's.

import { storedOwnerKeys, storeOwnerKeys } from "./storage.js";

/** Boards with different folders may take turns on one port, and each has its own key. */
const MOST_KEYS = 8;

/** Only the page behind the owner's link has it. */
const given = document.documentElement.dataset.owner;

function keys() {
  return [...new Set([...(given ? [given] : []), ...storedOwnerKeys()])].slice(0, MOST_KEYS);
}

/** Whether this browser has been an owner here, or is on the program's own machine. */
export function mayBeOwner() {
  return keys().length > 0 || ["127.0.0.1", "[::1]", "localhost"].includes(location.hostname);
}

/** Stores the key, and takes it out of the address bar, where it could be copied into an invitation. */
export function acceptOwnersLink() {
  if (!given) return;
  storeOwnerKeys(keys());
  history.replaceState(null, "", `/${location.hash}`);
}

/** A WebSocket's subprotocols, which unlike its address are not logged. */
export function protocols() {
  return ["hexabang", ...keys().map((key) => `owner.${key}`)];
}
