// A network between the browser and the program, which a test can break and mend.

import { once } from "node:events";
import { connect, createServer } from "node:net";

/** @import { AddressInfo, Socket } from "node:net" */

export class Relay {
  /** @type {"up" | "closed" | "silent"} */
  #state = "up";
  /** Both ends of every connection. @type {Set<Socket>} */
  #sockets = new Set();
  #server;

  /** @param {number} port of the program, on loopback */
  constructor(port) {
    this.#server = createServer((browser) => {
      this.#hold(browser);
      if (this.#state === "closed") browser.destroy();
      if (this.#state === "up") browser.pipe(this.#hold(connect(port, "127.0.0.1"))).pipe(browser);
    });
  }

  /** @param {string} url of the program */
  static async to(url) {
    const relay = new Relay(Number(new URL(url).port));
    await once(relay.#server.unref().listen(0, "127.0.0.1"), "listening");
    return relay;
  }

  /** @param {string} url of the program, to be reached through the relay instead */
  reroute(url) {
    const { port } = /** @type {AddressInfo} */ (this.#server.address());
    return Object.assign(new URL(url), { port }).href;
  }

  /** Closes every connection, and each new one. */
  close() {
    this.#state = "closed";
    for (const socket of this.#sockets) socket.destroy();
  }

  /** Passes nothing on, and tells neither end. These connections never work again. */
  silence() {
    this.#state = "silent";
    for (const socket of this.#sockets) socket.unpipe().resume();
  }

  /** New connections work again. */
  mend() {
    this.#state = "up";
  }

  /** @param {Socket} socket */
  #hold(socket) {
    this.#sockets.add(socket.unref());
    return socket.on("error", () => socket.destroy()).on("close", () => this.#sockets.delete(socket));
  }
}
