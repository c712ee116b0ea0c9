// A card for each player: name, strength, clock and count.

import { stoneIcon } from "../board/stones.js";
import { find, fromTemplate, set, write } from "../dom.js";
import { capitalised, SIDES } from "../words.js";
import { Clocks } from "./clocks.js";

/** @import { Catalogue, GameInfo, Pair, Seat, Send, Side, State, Strength } from "../messages.js" */

/** @param {Strength} strength */
function strengthName(strength) {
  return "level" in strength ? `Level ${strength.level}` : `Depth ${strength.depth}`;
}

export class Players {
  /** @type {Pair<Seat> | undefined} */
  #seats;
  #cards = SIDES.map(() => find(".player", HTMLElement, fromTemplate("#player-template")));
  #send;
  clocks = new Clocks(this.#cards.map((card) => find(".clock", HTMLElement, card)));

  /**
   * @param {Send} send
   * @param {(side: Side, seats: Pair<Seat>) => void} edit
   */
  constructor(send, edit) {
    this.#send = send;
    find("#players", HTMLElement).append(...this.#cards);
    for (const side of SIDES) {
      this.#part(side, ".name").addEventListener("click", () => this.#seats && edit(side, this.#seats));
      this.#part(side, ".weaker").addEventListener("click", () => this.#adjust(side, -1));
      this.#part(side, ".stronger").addEventListener("click", () => this.#adjust(side, 1));
    }
  }

  /**
   * @param {State} state
   * @param {GameInfo} game
   * @param {Catalogue} catalogue
   * @param {number} arrived
   */
  show(state, game, catalogue, arrived) {
    this.#seats = state.setup.seats;
    for (const side of SIDES) {
      const seat = this.#seats[side];
      set(this.#cards[side], { "data-turn": state.turn === side, "data-won": state.ending?.winner === side });
      this.#part(side, ".icon").replaceChildren(stoneIcon(game.colours[side]));
      write(this.#part(side, ".name"), seat.name);
      write(
        this.#part(side, ".about"),
        seat.kind === "human" ? capitalised(game.colours[side]) : strengthName(seat.strength),
      );
      this.#part(side, ".count").hidden = game.look !== "felt";
      this.#showSteps(side, seat, catalogue);
    }
    this.clocks.show(state, arrived);
  }

  /** @param {number[]} counts */
  showCounts(counts) {
    for (const side of SIDES) write(this.#part(side, ".count"), String(counts[side]));
  }

  /**
   * @param {Side} side
   * @param {Seat} seat
   * @param {Catalogue} catalogue
   */
  #showSteps(side, seat, { maxLevel, maxDepth }) {
    const [weaker, stronger] = [this.#part(side, ".weaker"), this.#part(side, ".stronger")];
    weaker.hidden = stronger.hidden = seat.kind === "human";
    if (seat.kind === "human") return;
    const [now, most] =
      "level" in seat.strength ? [seat.strength.level, maxLevel] : [seat.strength.depth, maxDepth];
    set(weaker, { disabled: now <= 1 });
    set(stronger, { disabled: now >= most });
  }

  /**
   * @param {Side} side
   * @param {number} change
   */
  #adjust(side, change) {
    const seat = this.#seats?.[side];
    if (!seat || seat.kind === "human") return;
    const now = seat.strength;
    const strength = "level" in now ? { level: now.level + change } : { ...now, depth: now.depth + change };
    this.#send({ type: "seat", side, seat: { ...seat, strength } });
  }

  /**
   * @param {Side} side
   * @param {string} selector
   */
  #part(side, selector) {
    return find(selector, HTMLElement, this.#cards[side]);
  }
}
