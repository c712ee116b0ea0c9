// The two clocks. The program keeps the time; this only counts down between its reports.

import { set, write } from "../dom.js";
import { SIDES } from "../words.js";

/** @import { Pair, Side, State } from "../messages.js" */

const TICK_MS = 100;
const LOW_MS = 10_000;

/** @param {number} milliseconds */
function reading(milliseconds) {
  if (milliseconds < LOW_MS) return (milliseconds / 1000).toFixed(1);
  const seconds = Math.ceil(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export class Clocks {
  /** @type {Pair<number> | null} */
  #reported = null;
  /** @type {Side | null} */
  #running = null;
  #reportedAt = 0;
  /** @type {number | undefined} */
  #timer;
  #faces;

  /** @param {HTMLElement[]} faces */
  constructor(faces) {
    this.#faces = faces;
  }

  /** @param {Pick<State, "clocks" | "running">} report */
  show({ clocks, running }) {
    this.#reported = clocks;
    this.#running = running;
    this.#reportedAt = performance.now();
    clearInterval(this.#timer);
    if (running !== null) this.#timer = window.setInterval(() => this.#tick(), TICK_MS);
    this.#tick();
  }

  /** Stops both clocks as they stood at a moment of `performance.now`. */
  stop(moment = performance.now()) {
    this.show({ clocks: this.remaining(moment), running: null });
  }

  /** @returns {Pair<number> | null} */
  remaining(moment = performance.now()) {
    if (!this.#reported) return null;
    const spent = Math.max(Math.round(moment - this.#reportedAt), 0);
    const [first, second] = this.#reported.map((left, side) =>
      // In a game from the terminal, one side alone may have a clock.
      side === this.#running ? Math.max(left - spent, 0) : left,
    );
    return [first, second];
  }

  #tick() {
    const remaining = this.remaining();
    for (const side of SIDES) {
      const left = remaining?.[side] ?? undefined;
      set(this.#faces[side], { hidden: left === undefined, "data-low": left !== undefined && left < LOW_MS });
      write(this.#faces[side], left === undefined ? "" : reading(left));
    }
  }
}
