// A game that is this tab's alone. The browser keeps it, and hands it to the program on each connection.

import { addressHolds, addressWith } from "./address.js";
import { firstSetup } from "./dialogs/new-game.js";
import { storedGame, storeGame } from "./storage.js";

/** @import { Saved, Send, Update } from "./messages.js" */
/** @import { Clocks } from "./panels/clocks.js" */

export class OwnGame {
  static path = "/socket";
  /** Long, since the program answers nothing else while it reads a file. */
  static patience = 20_000;
  /** The program's latest. @type {Saved | null} */
  #saved = null;
  /** What to do if the stored game is refused; null once the program has a game. @type {(() => void) | null} */
  #startAfresh = null;
  #post;
  #clocks;

  /**
   * @param {Send} post
   * @param {Clocks} clocks
   */
  constructor(post, clocks) {
    this.#post = post;
    this.#clocks = clocks;
    addEventListener("pagehide", () => this.#keep());
    addEventListener("hashchange", () => (addressHolds("game") ? location.reload() : this.#openLink()));
    document.addEventListener("visibilitychange", () => {
      // A phone may discard a hidden page without another word.
      this.#keep();
      if (!this.#startAfresh) this.#reportVisibility();
    });
  }

  /** @param {Update} update */
  hear(update) {
    switch (update.type) {
      case "welcome": {
        const saved = this.#withClocks() ?? storedGame();
        this.#startAfresh = () => this.#post({ type: "new", setup: firstSetup(update) });
        return saved ? this.#post({ type: "restore", saved }) : this.#startAfresh();
      }
      case "state":
        this.#saved = update.saved;
        this.#keep();
        return this.#resumed();
      case "refused":
        this.#startAfresh?.();
        return this.#resumed();
      case "invited":
        return location.assign(addressWith("game", update.key));
    }
  }

  #resumed() {
    if (!this.#startAfresh) return;
    this.#startAfresh = null;
    this.#reportVisibility();
    this.#openLink();
  }

  /** The game with its clocks as they are now, so that no restart gives back the time spent on a move. */
  #withClocks() {
    return this.#saved && { ...this.#saved, clocks: this.#clocks.remaining() ?? this.#saved.clocks };
  }

  #keep() {
    const game = this.#withClocks();
    if (game) storeGame(game);
  }

  #openLink() {
    const text = addressHolds("position");
    if (text === null) return;
    // A reload must not open it again, over what has been done since.
    history.replaceState(null, "", "/");
    this.#post({ type: "position", text });
  }

  #reportVisibility() {
    this.#post({ type: "visible", on: !document.hidden });
  }
}
