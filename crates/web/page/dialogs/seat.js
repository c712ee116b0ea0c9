// Changing a player in the middle of a game.

import { find } from "../dom.js";
import { onSubmit } from "./dialog.js";
import { SeatForm } from "./seat-form.js";

/** @import { Catalogue, Pair, Seat, Send, Side } from "../messages.js" */

const dialog = find("#seat-dialog", HTMLDialogElement);

export class SeatDialog {
  /** @type {Side} */
  #side = 0;
  /** @type {Seat["kind"]} */
  #opponent = "human";
  #fields;

  /** @param {Send} send */
  constructor(send) {
    this.#fields = new SeatForm(send);
    find(".body", HTMLElement, dialog).append(this.#fields.element);
    dialog.addEventListener("input", () => this.#suggestName());
    onSubmit(find("form", HTMLFormElement, dialog), () =>
      send({ type: "seat", side: this.#side, seat: this.#fields.read() }),
    );
  }

  /**
   * @param {Catalogue} catalogue
   * @param {Pair<Seat>} seats
   * @param {Side} side
   */
  open(catalogue, seats, side) {
    this.#side = side;
    this.#opponent = seats[1 - side].kind;
    this.#fields.fill(catalogue, seats[side]);
    this.#suggestName();
    dialog.showModal();
  }

  #suggestName() {
    this.#fields.suggestName(this.#fields.kind === this.#opponent ? this.#side + 1 : null);
  }
}
