// The fields that describe one player.

import { choice, choose, chosen, find, fromTemplate, html, offer, set, write } from "../dom.js";
import { capitalised, YOU } from "../words.js";

/** @import { Catalogue, Seat, Send, Strength } from "../messages.js" */

const KINDS = { human: "Human", computer: "Computer", remote: "Remote" };
const DEFAULT_DEPTH = 6;
const DEFAULT_HOST = "localhost";
/** The names that `automaticName` gives, which change with the kind of player. */
const AUTOMATIC = /^(You|Player [12]|(Computer|Remote)( [12])?)$/;

/** Where each connection test that is under way shows its result. @type {Map<number, HTMLElement>} */
const tests = new Map();
let lastId = 0;

/** @param {{ id: number, ok: boolean, text: string }} result */
export function showTestResult({ id, ok, text }) {
  const place = tests.get(id);
  if (place)
    write(set(place, { "data-result": ok ? "ok" : "failed" }), ok ? `Connected: ${text}` : capitalised(text));
  tests.delete(id);
}

/**
 * The name of a player who has not been given one.
 * @param {Seat["kind"]} kind
 * @param {number | null} number to tell it from an opponent of the same kind
 */
export function automaticName(kind, number) {
  if (number === null) return kind === "human" ? YOU : KINDS[kind];
  return `${kind === "human" ? "Player" : KINDS[kind]} ${number}`;
}

export class SeatForm {
  element = find(".seat", HTMLElement, fromTemplate("#seat-template"));
  #group = `kind-${++lastId}`;

  /** @param {Send} send */
  constructor(send) {
    const kinds = Object.entries(KINDS).map(([kind, title]) => choice(this.#group, kind, title));
    find(".kinds", HTMLElement, this.element).append(...kinds);
    this.element.addEventListener("input", ({ target }) => {
      if (target instanceof HTMLInputElement && target.name === this.#group) {
        this.#select("limit").value = this.kind === "remote" ? "depth" : "level";
      }
      this.#refresh();
    });
    find(".test", HTMLButtonElement, this.element).addEventListener("click", () => this.#test(send));
  }

  get kind() {
    return /** @type {Seat["kind"]} */ (chosen(this.element, this.#group));
  }

  get name() {
    return this.#input("name").value.trim() || this.#input("name").placeholder;
  }

  /** @param {number | null} number to tell this player from an opponent of the same kind */
  suggestName(number) {
    this.#input("name").placeholder = automaticName(this.kind, number);
  }

  /**
   * @param {Catalogue} catalogue
   * @param {Seat} seat
   */
  fill(catalogue, seat) {
    const strength = seat.kind === "human" ? { level: catalogue.defaultLevel } : seat.strength;
    const values = {
      level: catalogue.defaultLevel,
      depth: DEFAULT_DEPTH,
      strategy: catalogue.defaultStrategy,
      host: DEFAULT_HOST,
      port: catalogue.generatorPort,
      ...strength,
      ...seat,
    };
    choose(this.element, this.#group, seat.kind);
    this.#input("name").value = AUTOMATIC.test(seat.name) ? "" : seat.name;
    this.#select("limit").value = "level" in strength ? "level" : "depth";
    set(this.#input("level"), { max: catalogue.maxLevel }).valueAsNumber = values.level;
    set(this.#input("depth"), { max: catalogue.maxDepth }).valueAsNumber = values.depth;
    this.#select("strategy").replaceChildren(
      ...catalogue.strategies.map((value) => html("option", { value }, capitalised(value))),
    );
    this.#select("strategy").value = values.strategy;
    this.#input("host").value = values.host;
    this.#input("port").valueAsNumber = values.port;
    write(find(".tested", HTMLElement, this.element), "");
    this.#refresh();
  }

  /** @returns {Seat} */
  read() {
    const { kind, name } = this;
    if (kind === "human") return { kind, name };
    if (kind === "computer") return { kind, name, strength: this.#strength() };
    return { kind, name, strength: this.#strength(), ...this.#address() };
  }

  /** @returns {Strength} */
  #strength() {
    if (this.#select("limit").value === "level") return { level: this.#input("level").valueAsNumber };
    return { depth: this.#input("depth").valueAsNumber, strategy: this.#select("strategy").value };
  }

  #address() {
    return { host: this.#input("host").value.trim(), port: this.#input("port").valueAsNumber };
  }

  /** @param {Send} send */
  #test(send) {
    if (!this.#input("host").reportValidity() || !this.#input("port").reportValidity()) return;
    const place = find(".tested", HTMLElement, this.element);
    write(set(place, { "data-result": null }), "Connecting…");
    for (const [id, waiting] of tests) if (waiting === place) tests.delete(id);
    tests.set(++lastId, place);
    send({ type: "test", id: lastId, ...this.#address() });
  }

  #refresh() {
    const limit = this.#select("limit").value;
    const wanted = {
      ".strength": this.kind !== "human",
      ".by-level": limit === "level",
      ".by-depth": limit === "depth",
      ".address": this.kind === "remote",
    };
    for (const [selector, shown] of Object.entries(wanted))
      offer(find(selector, HTMLFieldSetElement, this.element), shown);
    write(find(".level-number", HTMLElement, this.element), this.#input("level").value);
  }

  /** @param {string} name */
  #input(name) {
    return find(`[name="${name}"]`, HTMLInputElement, this.element);
  }

  /** @param {string} name */
  #select(name) {
    return find(`[name="${name}"]`, HTMLSelectElement, this.element);
  }
}
