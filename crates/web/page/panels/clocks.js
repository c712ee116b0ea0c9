// The two clocks. The referee keeps the time; this only counts down between its reports.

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

  /**
   * @param {State} state
   * @param {number} arrived
   */
  show(state, arrived) {
    this.#reported = state.clocks;
    this.#running = state.clockRuns ? state.turn : null;
    this.#reportedAt = arrived;
    clearInterval(this.#timer);
    if (state.clockRuns) this.#timer = window.setInterval(() => this.#tick(), TICK_MS);
    this.#tick();
  }

  /** @returns {Pair<number> | null} */
  remaining() {
    if (!this.#reported) return null;
    const spent = Math.round(performance.now() - this.#reportedAt);
    const [first, second] = this.#reported.map((left, side) =>
      Math.max(left - (side === this.#running ? spent : 0), 0),
    );
    return [first, second];
  }

  #tick() {
    const remaining = this.remaining();
    for (const side of SIDES) {
      const left = remaining?.[side];
      set(this.#faces[side], { hidden: left === undefined, "data-low": left !== undefined && left < LOW_MS });
      write(this.#faces[side], left === undefined ? "" : reading(left));
    }
  }
}
