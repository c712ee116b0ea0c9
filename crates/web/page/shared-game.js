// A game with a friend. The program keeps it; the page holds only a key, in its address.

import { addressHolds, addressWith } from "./address.js";
import { LinksDialog } from "./dialogs/links.js";
import { keepSeat, noteGame, seatFor } from "./seats.js";
import { storedGame, storeGame } from "./storage.js";
import { toast } from "./toast.js";

/** @import { Send, Update } from "./messages.js" */

export class SharedGame {
  static path = "/shared";
  #key = "";
  #links = new LinksDialog();
  #post;

  /**
   * @param {Send} post
   * @param {() => void} reconnect
   */
  constructor(post, reconnect) {
    const key = addressHolds("game") ?? "";
    this.#post = post;
    this.#hold(seatFor(key) ?? key);
    addEventListener("hashchange", () => location.reload());
    // After sleep or a change of network, a dead socket can look open for minutes.
    addEventListener("online", reconnect);
    document.addEventListener("visibilitychange", () => document.hidden || reconnect());
  }

  /** @param {Update} update */
  hear(update) {
    switch (update.type) {
      case "seat":
        keepSeat(update.key, { invitation: this.#key });
        this.#hold(update.key);
        return this.#join();
      case "welcome":
        return this.#join();
      case "joined":
        if (update.note) toast(update.note);
        return this.#links.offer(update);
      case "state":
        noteGame(this.#key, update);
        return update.shared && this.#links.show(update.shared);
      case "study": {
        const own = storedGame();
        storeGame({ ...update.saved, previous: own && { ...own, previous: null } });
        return location.assign("/");
      }
    }
  }

  /** @param {string} key */
  #hold(key) {
    this.#key = key;
    history.replaceState(null, "", addressWith("game", key));
  }

  #join() {
    this.#post({ type: "join", key: this.#key });
  }
}
