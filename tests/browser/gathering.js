// What the tests of games with friends share: a board on the network, and three browsers that share nothing.

import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { startWeb } from "./programs.js";
import { openTab, SHORT } from "./scenario.js";

const folder = await mkdtemp(join(tmpdir(), "hexabang-"));
const options = [..."--listen 127.0.0.1 --serve 0 --generator Club=ai,level=1".split(" "), "--games", folder];
export let web = await startWeb([...options, "--port", "0"]);
after(() => web.stop().then(() => rm(folder, { recursive: true })));

/** Starts the program again, after `web.stop`. */
export async function restart() {
  web = await startWeb([...options, "--port", new URL(web.url).port]);
}

// All are visitors, and the friend has a phone.
export const [host, friend, watcher] = [
  await openTab(web.url, false),
  await openTab(web.url, true),
  await openTab(web.url, false),
];
export const everyone = [host, friend, watcher];
await friend.page.setViewportSize(SHORT);

/**
 * @param {string} name
 * @param {() => Promise<unknown>} body
 */
export function together(name, body) {
  test(name, async () => {
    await host.visit(web.url);
    await body();
    const errors = everyone.flatMap((tab) => tab.errors.splice(0));
    assert.deepEqual(
      errors.filter((error) => !error.startsWith("WebSocket connection")),
      [],
    );
  });
}

/**
 * Ada makes an invitation to a timed game.
 * @param {string} rules
 * @param {string} opening
 */
export async function invite(rules, opening = "") {
  const [game, size] = rules.split(":");
  await host.press("Invite a friend");
  await host.click(`[name="game"][value="${game}"]`);
  await host.click(`[name="size"][value="${size}"]`);
  await host.page.fill('[name="own-name"]', "Ada");
  await host.click('[name="clocks"][value="on"]');
  await host.page.fill('[name="minutes"]', "30");
  if (opening) await host.click(`[name="opening"][value="${opening}"]`);
  await host.press("Get the link");
  await host.text("#links-dialog[open] #invitation path[d]");
  return {
    invitation: await host.page.inputValue("#invitation input"),
    watching: await host.page.inputValue("#watching input"),
  };
}

/** @param {string} invitation which Bo accepts */
export async function accept(invitation) {
  await friend.visit(invitation);
  await friend.page.fill("#invitation-dialog[open] input", "Bo");
  await friend.press("Take the seat");
  await host.gone("#links-dialog");
  await host.text(".name", "Bo");
}

/**
 * Ada invites Bo, and somebody comes to watch.
 * @param {string} rules
 * @param {string} opening
 */
export async function gather(rules, opening = "") {
  const { invitation, watching } = await invite(rules, opening);
  await accept(invitation);
  await watcher.visit(watching);
  await host.text("#audience", "1 watching");
  return invitation;
}

/**
 * @param {string[]} moves of the whole game
 * @param {number} from
 * @param {number} to
 */
export async function playOn(moves, from, to) {
  for (let ply = from; ply < to; ply++) await (ply % 2 ? friend : host).play(moves[ply]);
  for (const tab of everyone) await tab.atPly(to);
}
