// Measures how long My games takes to open with thousands of games, for the owner and for a visitor.
//
//     node tests/browser/list-speed.js [GAMES]

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROGRAM, startBrowserOn, startWeb, temporaryFolder } from "./programs.js";
import { Tab } from "./tab.js";

const GAMES = Number(process.argv[2] ?? 5000);
const ROUNDS = 9;
const SHELVES = ["unfinished", "studies", "finished"];

/** The three lines of a stored game of each kind, played to its end by the computer. */
function samples() {
  const state = temporaryFolder();
  const options = { env: { ...process.env, HEXABANG_STATE_DIR: state }, input: "" };
  for (const game of ["hexabang", "gomoku", "connect4", "othello"]) {
    const flags = `play --json --game ${game} --first ai,level=3 --second ai,level=3 --seed 1 --delay 0`;
    const { moves } = JSON.parse(
      String(execFileSync(PROGRAM, flags.split(" "), options))
        .trim()
        .split("\n")
        .at(-1) ?? "",
    );
    const input = moves.filter((/** @type {string} */ move) => move !== "pass").join("\n");
    execFileSync(PROGRAM, ["play", "--game", game, "--second", "human"], { ...options, input });
  }
  const files = readdirSync(join(state, "games")).filter((name) => name.endsWith(".game"));
  return files.map((name) => readFileSync(join(state, "games", name), "utf8").split("\n"));
}

/**
 * The milliseconds from the press of the button until the list has been painted, each time after a reload.
 * @param {Tab} tab
 */
async function measure(tab) {
  const times = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    await tab.reload();
    await tab.settled();
    const time = await tab.page.evaluate(async () => {
      const start = performance.now();
      document.getElementById("my-games")?.click();
      while (!document.querySelector("#shelves li")) await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - start;
    });
    times.push(Math.round(time));
  }
  const counts = await tab.page.locator("#shelves h3 small").allTextContents();
  const median = times.toSorted((a, b) => a - b)[(ROUNDS - 1) / 2];
  return `${counts.join(" + ")} games: median ${median} ms of ${times.join(", ")}`;
}

const kinds = samples();
const games = Array.from({ length: GAMES }, (_, index) => {
  const [line, record, session] = kinds[index % kinds.length];
  const header = JSON.parse(line);
  header.changed -= index * 3_600_000;
  header.summary.shelf = SHELVES[index % SHELVES.length];
  return { header, record, session };
});

const state = temporaryFolder();
let web = await startWeb(undefined, state);
games.forEach(({ header, record, session }, index) =>
  writeFileSync(join(state, "games", `${index}.game`), `${JSON.stringify(header)}\n${record}\n${session}\n`),
);
await web.stop();
web = await startWeb(undefined, state);

for (const isOwner of [true, false]) {
  const browser = await startBrowserOn(temporaryFolder());
  const tab = await Tab.open(browser, isOwner ? web.ownersUrl : web.url);
  if (!isOwner)
    await tab.page.evaluate(async (text) => {
      const opening = indexedDB.open("hexabang");
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const writing = opening.result.transaction(["headers", "bodies"], "readwrite");
      for (const [index, { header, record, session }] of JSON.parse(text).entries()) {
        writing.objectStore("headers").put(header, `browser-${index}`);
        writing.objectStore("bodies").put({ record, saved: JSON.parse(session) }, `browser-${index}`);
      }
      await new Promise((resolve) => (writing.oncomplete = resolve));
    }, JSON.stringify(games));
  console.log(isOwner ? "the owner," : "a visitor,", await measure(tab));
  await browser.close();
}
await web.stop();
