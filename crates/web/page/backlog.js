// Updates are handled one at a time, so that each animation ends before the next begins.

/** @import { Update } from "./messages.js" */

export class Backlog {
  /** The first is being handled. @type {{ update: Update, arrived: number }[]} */
  #entries = [];
  #handle;

  /** @param {(update: Update, arrived: number) => Promise<void>} handle */
  constructor(handle) {
    this.#handle = handle;
  }

  get isEmpty() {
    return this.#entries.length === 0;
  }

  /**
   * How many updates of a type wait behind the one being handled.
   * @param {Update["type"]} type
   */
  waiting(type) {
    return this.#entries.slice(1).filter(({ update }) => update.type === type).length;
  }

  /** @param {Update} update */
  async add(update) {
    if (this.#entries.push({ update, arrived: performance.now() }) > 1) return;
    while (!this.isEmpty) {
      const [first] = this.#entries;
      await this.#handle(first.update, first.arrived).catch(reportError);
      this.#entries.shift();
    }
  }
}
