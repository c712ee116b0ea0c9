// Choosing a game, its size, its players and their clocks.

import { stoneIcon } from "../board/stones.js";
import { choice, choose, chosen, find, html, offer, set, write } from "../dom.js";
import { SIDES, sizeName } from "../words.js";
import { onSubmit } from "./dialog.js";
import { automaticName, SeatForm } from "./seat-form.js";
import { thumbnail } from "./thumbnail.js";

/** @import { Catalogue, GameInfo, Send, Setup } from "../messages.js" */

const dialog = find("#new-dialog", HTMLDialogElement);
const FREE_SIZE = "free";

/** @param {string} name */
const input = (name) => find(`input[name="${name}"]`, HTMLInputElement, dialog);
/** @param {string} selector */
const part = (selector) => find(selector, HTMLElement, dialog);

/**
 * What a newcomer finds on the table: the first game, and a computer of middling strength.
 * @param {Catalogue} catalogue
 * @returns {Setup}
 */
export function firstSetup({ games, defaultLevel }) {
  return {
    game: games[0].name,
    seats: [
      { kind: "human", name: automaticName("human", null) },
      { kind: "computer", name: automaticName("computer", null), strength: { level: defaultLevel } },
    ],
    clock: null,
  };
}

export class NewGameDialog {
  /** @type {GameInfo[]} */
  #games = [];
  #seats;
  /** The players from before a record was loaded. @type {Setup["seats"] | undefined} */
  #keptSeats;

  /** @param {Send} send */
  constructor(send) {
    this.#seats = SIDES.map(() => new SeatForm(send));
    part(".seats").append(...this.#seats.map(({ element }) => element));
    part(".games").addEventListener("input", () => this.#offerSizes(this.#game.defaultSize));
    dialog.addEventListener("input", () => this.#refresh());
    onSubmit(find("form", HTMLFormElement, dialog), () => {
      this.#keptSeats = undefined;
      send({ type: "new", setup: this.#read() });
    });
  }

  /** @param {Setup["seats"]} seats to offer for the next game, in place of a loaded record's players */
  keepSeats(seats) {
    this.#keptSeats ??= seats;
  }

  /**
   * @param {Catalogue} catalogue
   * @param {Setup} setup the present game's, as the starting point
   */
  open(catalogue, { game, seats, clock }) {
    const [name, size] = game.split(":");
    this.#games = catalogue.games;
    part(".games").replaceChildren(
      ...this.#games.map((info) => choice("game", info.name, thumbnail(info), html("b", {}, info.title))),
    );
    choose(dialog, "game", name);
    this.#offerSizes(size);
    for (const side of SIDES) this.#seats[side].fill(catalogue, (this.#keptSeats ?? seats)[side]);
    choose(dialog, "starts", "0");
    choose(dialog, "clocks", clock ? "on" : "off");
    if (clock) input("minutes").valueAsNumber = Math.round((clock.seconds / 60) * 100) / 100;
    if (clock) input("increment").valueAsNumber = clock.increment;
    this.#refresh();
    dialog.showModal();
    find(".games input:checked", HTMLElement, dialog).focus();
  }

  get #game() {
    return this.#games.find(({ name }) => name === chosen(dialog, "game")) ?? this.#games[0];
  }

  /** @param {string} size the one to select */
  #offerSizes(size) {
    const { presets, defaultSize, minSide, maxSide, sideStep } = this.#game;
    part(".sizes").replaceChildren(
      ...presets.map((preset) => choice("size", preset, sizeName(preset))),
      choice("size", FREE_SIZE, "Other"),
    );
    choose(dialog, "size", presets.includes(size) ? size : FREE_SIZE);
    const sides = (presets.includes(size) ? defaultSize : size).split("x");
    ["width", "height"].forEach((name, index) => {
      set(input(name), { min: minSide, max: maxSide, step: sideStep }).value = sides[index];
    });
  }

  #refresh() {
    const { summary, colours } = this.#game;
    const starts = chosen(dialog, "starts");
    write(part(".summary"), summary);
    offer(find(".free-size", HTMLFieldSetElement, dialog), chosen(dialog, "size") === FREE_SIZE);
    offer(find(".times", HTMLFieldSetElement, dialog), chosen(dialog, "clocks") === "on");
    this.#seats.forEach((seat, index) => {
      seat.suggestName(this.#seats[0].kind === this.#seats[1].kind ? index + 1 : null);
      write(part(`[name="starts"][value="${index}"] + span`), seat.name);
      const stone = starts === "random" ? [] : [stoneIcon(colours[Number(starts) ^ index])];
      find(".icon", HTMLElement, seat.element).replaceChildren(...stone);
    });
  }

  /** @returns {Setup} */
  #read() {
    const [size, starts] = [chosen(dialog, "size"), chosen(dialog, "starts")];
    const [left, right] = this.#seats.map((seat) => seat.read());
    const leftStarts = starts === "random" ? Math.random() < 0.5 : starts === "0";
    const seconds = Math.round(input("minutes").valueAsNumber * 60);
    return {
      game: `${this.#game.name}:${size === FREE_SIZE ? `${input("width").valueAsNumber}x${input("height").valueAsNumber}` : size}`,
      seats: leftStarts ? [left, right] : [right, left],
      clock:
        chosen(dialog, "clocks") === "on" ? { seconds, increment: input("increment").valueAsNumber } : null,
    };
  }
}
