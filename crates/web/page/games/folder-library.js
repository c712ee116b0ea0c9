// The owner's games, which the program keeps in the state folder. It has the same methods as the browser's library.

/** @import { Header, Listing, Query, Request } from "../messages.js" */

const OUT_OF_TOUCH = "the program is not answering";

export class FolderLibrary {
  /** The program answers in order. @type {{ resolve: (value: any) => void, reject: (error: Error) => void }[]} */
  #waiting = [];
  #post;

  /** @param {(request: Request) => boolean} post */
  constructor(post) {
    this.#post = post;
  }

  /** @param {{ value: unknown, failure: string | null }} answer */
  hear({ value, failure }) {
    const asker = this.#waiting.shift();
    if (failure === null) asker?.resolve(value);
    else asker?.reject(new Error(failure));
  }

  dropped() {
    for (const { reject } of this.#waiting.splice(0)) reject(new Error(OUT_OF_TOUCH));
  }

  /**
   * @param {number} [most] of each shelf, the latest
   * @returns {Promise<Listing>}
   */
  list(most) {
    return this.#ask({ ask: "list", most });
  }

  /** @returns {Promise<[string, string][]>} */
  records() {
    return this.#ask({ ask: "records" });
  }

  /**
   * @param {string} id
   * @returns {Promise<Header | null>}
   */
  header(id) {
    return this.#ask({ ask: "header", id });
  }

  /**
   * @param {string} id
   * @param {string} title
   */
  rename(id, title) {
    return this.#ask({ ask: "rename", id, title });
  }

  /** @param {string} id */
  remove(id) {
    return this.#ask({ ask: "remove", id });
  }

  /** @param {string} id */
  putBack(id) {
    return this.#ask({ ask: "put-back", id });
  }

  /**
   * @param {Query} query
   * @returns {Promise<any>}
   */
  #ask(query) {
    return new Promise((resolve, reject) => {
      if (this.#post({ type: "games", ...query })) this.#waiting.push({ resolve, reject });
      else reject(new Error(OUT_OF_TOUCH));
    });
  }
}
