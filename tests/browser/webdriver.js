// Firefox and WebKit as Debian ships them, each driven by the standard protocol that it speaks.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { PATIENCE_MS } from "./tab.js";

/** @import { AddressInfo } from "node:net" */
/** @import { TestContext } from "node:test" */
/** @import { Point } from "./tab.js" */

/**
 * @typedef {object} Browser
 * @property {(url: string) => Promise<unknown>} visit
 * @property {() => Promise<unknown>} reload
 * @property {(expression: string) => Promise<any>} evaluate gives a value that JSON can hold
 * @property {(point: Point) => Promise<unknown>} clickAt
 */

/**
 * Tries until `attempt` gives something, without failing.
 * @template Result
 * @param {string} what is awaited
 * @param {() => Promise<Result>} attempt
 * @returns {Promise<NonNullable<Result>>}
 */
export async function until(what, attempt) {
  let cause;
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await setTimeout(100)) {
    const result = await attempt().catch((error) => void (cause = error));
    if (result) return result;
  }
  throw new Error(`waited in vain for ${what}`, { cause });
}

/**
 * @param {TestContext} test
 * @param {string} home an empty folder, which also gets the downloads
 * @returns {Promise<Browser>}
 */
export async function startFirefox(test, home) {
  const preferences = { "browser.download.folderList": 2, "browser.download.dir": home };
  const lines = Object.entries(preferences).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  await writeFile(join(home, "user.js"), lines.join(""));
  const port = await freePort();
  await run(test, home, "firefox-esr", "--headless", "--profile", home, `--remote-debugging-port=${port}`);
  const call = await until("Firefox", () => connectBidi(`ws://127.0.0.1:${port}/session`));
  await call("session.new", { capabilities: {} });
  const { context } = await call("browsingContext.create", { type: "tab" });
  return {
    visit: (url) => call("browsingContext.navigate", { context, url, wait: "complete" }),
    reload: () => call("browsingContext.reload", { context, wait: "complete" }),
    async evaluate(source) {
      const expression = `JSON.stringify((${source}) ?? null)`;
      const answer = await call("script.evaluate", { expression, target: { context }, awaitPromise: false });
      if (answer.type !== "success") throw new Error(answer.exceptionDetails.text);
      return JSON.parse(answer.result.value);
    },
    clickAt: (point) => call("input.performActions", { context, actions: click(point) }),
  };
}

/**
 * @param {TestContext} test
 * @param {string} home an empty folder, which also gets the downloads
 * @returns {Promise<Browser>}
 */
export async function startWebKit(test, home) {
  const port = await freePort();
  await run(test, home, "xvfb-run", "--auto-servernum", "WebKitWebDriver", `--port=${port}`);
  const { sessionId } = await until("WebKit", () =>
    post(`http://127.0.0.1:${port}/session`, { capabilities: {} }),
  );
  const session = `http://127.0.0.1:${port}/session/${sessionId}`;
  return {
    visit: (url) => post(`${session}/url`, { url }),
    reload: () => post(`${session}/refresh`, {}),
    evaluate: (source) => post(`${session}/execute/sync`, { script: `return ${source}`, args: [] }),
    clickAt: (point) => post(`${session}/actions`, { actions: click(point) }),
  };
}

/**
 * A command of classic WebDriver.
 * @param {string} url
 * @param {object} parameters
 */
async function post(url, parameters) {
  const response = await fetch(url, { method: "POST", body: JSON.stringify(parameters) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

/**
 * Opens a connection of WebDriver BiDi, for one command at a time.
 * @param {string} url
 * @returns {Promise<(method: string, params: object) => Promise<any>>}
 */
async function connectBidi(url) {
  const socket = new WebSocket(url);
  await new Promise((onopen, onerror) => Object.assign(socket, { onopen, onerror }));
  return async (method, params) => {
    socket.send(JSON.stringify({ id: 0, method, params }));
    const [{ data }] = await once(socket, "message", { signal: AbortSignal.timeout(PATIENCE_MS) });
    const { result, error, message } = JSON.parse(data);
    if (error) throw new Error(`${error}: ${message}`);
    return result;
  };
}

/**
 * The actions of a click, which both protocols spell alike.
 * @param {Point} point
 */
function click({ x, y }) {
  const move = { type: "pointerMove", x: Math.round(x), y: Math.round(y) };
  const actions = [move, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }];
  return [{ type: "pointer", id: "mouse", parameters: { pointerType: "mouse" }, actions }];
}

/**
 * Runs a program, with all that it starts, until the test ends.
 * @param {TestContext} test
 * @param {string} home
 * @param {string} program
 * @param {string[]} options
 */
async function run(test, home, program, ...options) {
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home };
  const child = spawn(program, options, { env, stdio: "ignore", detached: true });
  await once(child, "spawn");
  const exited = once(child, "exit");
  test.after(() => (process.kill(-Number(child.pid)), exited));
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}
