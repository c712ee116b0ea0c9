// The connection to the program, reopened whenever it drops.

/** @import { Send, Update } from "./messages.js" */

const RETRY_MS = 1500;

/**
 * @param {(update: Update) => void} receive
 * @param {(online: boolean) => void} report
 * @returns {Send}
 */
export function connect(receive, report) {
  /** @type {WebSocket} */
  let socket;
  function open() {
    socket = new WebSocket(`ws://${location.host}/socket`);
    socket.addEventListener("open", () => report(true));
    socket.addEventListener("message", (event) => receive(JSON.parse(event.data)));
    socket.addEventListener("close", () => {
      report(false);
      setTimeout(open, RETRY_MS);
    });
  }
  open();
  return (request) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  };
}
