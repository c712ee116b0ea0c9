// A game with a friend. The program keeps it; the page holds only a key, in its address and among its seats.

import { addressHolds, addressWith } from "./address.js";
import { InvitationDialog } from "./dialogs/invitation.js";
import { LinksDialog } from "./dialogs/links.js";
import { find, onPress, set } from "./dom.js";
import { keepCopy } from "./games/friends-copy.js";
import { keepSeat, noteGame, seatFor, storedSeat } from "./seats.js";
import { handOver, pointTo } from "./storage.js";
import { toast } from "./toast.js";

/** @import { Link, Saved, Send, State, Update } from "./messages.js" */

const resignation = find("#resign-dialog", HTMLDialogElement);

export class SharedGame {
  static path = "/shared";
  /** Short, since a clock may be running. */
  static patience = 5000;
  #key = "";
  /** Whether the page was opened by an invitation for which this browser has a seat already. */
  #isReturning;
  /** The name under which an invitation is being accepted. @type {string | null} */
  #guestsName = null;
  #hasWarned = false;
  /** The id of the finished game among the player's own. @type {Promise<string | null> | undefined} */
  #copy;
  #links = new LinksDialog();
  #invitation;
  #post;

  /**
   * @param {Send} post
   * @param {() => void} reconnect
   */
  constructor(post, reconnect) {
    const key = addressHolds("game") ?? "";
    this.#post = post;
    this.#hold(seatFor(key) ?? key);
    this.#isReturning = this.#key !== key;
    this.#invitation = new InvitationDialog((name) => {
      this.#guestsName = name;
      reconnect();
    });
    onPress("#resign", () => resignation.showModal());
    addEventListener("hashchange", () => location.reload());
    // After sleep or a change of network the socket is probably dead, and waiting to be sure costs time.
    addEventListener("online", reconnect);
    document.addEventListener("visibilitychange", () => document.hidden || reconnect());
  }

  /** @param {Update} update */
  hear(update) {
    switch (update.type) {
      case "welcome":
        this.#invitation.offer(update);
        return this.#post({ type: this.#guestsName === null ? "join" : "accept", key: this.#key });
      case "seat":
        keepSeat(update.key, { invitation: this.#key });
        this.#hold(update.key);
        return this.#post({ type: "join", key: this.#key });
      case "joined":
        return this.#joined(update);
      case "state":
        return this.#show(update);
      case "closed":
        if (storedSeat(this.#key)) keepSeat(this.#key, { isLive: false });
        return this.#offerKeptMoves();
      case "study":
        return void this.#study(update.saved);
    }
  }

  /** @param {Saved} saved which is wanted only by somebody who has no copy of the game */
  async #study(saved) {
    const id = await this.#copy;
    if (id) pointTo(id);
    if (id || handOver(saved)) location.assign("/");
    else toast("The browser’s storage is full or switched off, so the game cannot be copied.");
  }

  /** @param {{ invited: boolean, invite: Link | null, watch: Link }} welcome */
  #joined({ invited, invite, watch }) {
    if (invite) keepSeat(this.#key, { invitation: addressHolds("game", new URL(invite.url)) });
    if (this.#guestsName && !invited) this.#post({ type: "rename", name: this.#guestsName });
    this.#guestsName = null;
    this.#invitation.isHeld = invited;
    this.#links.offer(invite, watch, this.#isReturning);
  }

  /** @param {State} state */
  #show(state) {
    if (!state.shared) return;
    this.#links.show(state.shared);
    this.#invitation.show(state, state.shared);
    if (!state.can.includes("resign")) resignation.close();
    this.#copy = keepCopy(this.#key, state.shared).catch(({ message }) => {
      toast(`This game is not in My games: ${message}. Save it as a file before a rematch.`);
      return null;
    });
    if (noteGame(this.#key, state) || this.#hasWarned) return;
    this.#hasWarned = true;
    toast("The browser cannot keep your seat. Bookmark this page: its address is your only way back.");
  }

  /** The program deletes a finished game in the end, but its players' browsers still have the moves. */
  #offerKeptMoves() {
    const text = storedSeat(this.#key)?.seen?.text;
    if (text) set(find("#kept-moves", HTMLElement), { href: addressWith("position", text), hidden: false });
  }

  /** @param {string} key */
  #hold(key) {
    this.#key = key;
    history.replaceState(null, "", addressWith("game", key));
  }
}
