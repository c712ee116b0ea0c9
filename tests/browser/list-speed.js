// Measures how long My games takes to open with thousands of games, for the owner and for a visitor.
//
//     node tests/browser/list-speed.js [GAMES]

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROGRAM, startBrowserOn, startWeb, temporaryFolder } from "./programs.js";
import { Tab } from "./tab.js";

const GAMES = Number(process.argv[2] ?? 5000);
/** Each figure is the median of so many openings, each after a reload and a rest. */
const ROUNDS = 5;
const REST_MS = 2000;
const SHELVES = ["unfinished", "studies", "finished"];

/** The three lines of a stored game of each kind, played to its end by the computer. */
function samples() {
  const state = temporaryFolder();
  const options = { env: { ...process.env, HEXABANG_STATE_DIR: state }, input: "" };
  for (const game of ["hexabang", "gomoku", "connect4", "othello"]) {
    const flags = `play --json --game ${game} --first ai,depth=1 --second ai,depth=1 --seed 1 --delay 0`;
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

/** The CPU milliseconds so far of all that `parent` has started, by program. It needs Linux. */
function cpuTimes(parent = process.pid, times = { hexabang: 0, browser: 0 }) {
  const read = (/** @type {string} */ path) => (existsSync(path) ? readFileSync(path, "utf8") : "");
  for (const child of readdirSync("/proc").filter(Number)) {
    const [, name, rest] = /\((.*)\) (.*)/.exec(read(`/proc/${child}/stat`)) ?? [];
    const fields = rest?.split(" ").map(Number);
    if (fields?.[1] !== parent) continue;
    times[name === "hexabang" ? name : "browser"] += 10 * (fields[11] + fields[12]);
    cpuTimes(Number(child), times);
  }
  return times;
}

/** In the page: the milliseconds from the press of the button until the list has been painted. */
async function openList() {
  const [start, list] = [performance.now(), document.getElementById("shelves") ?? document];
  document.getElementById("my-games")?.click();
  await new Promise((resolve) => new MutationObserver(resolve).observe(list, { childList: true }));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}

/** @param {Tab} tab */
async function measure(tab) {
  /** @type {number[][]} */
  const rounds = [];
  while (rounds.length < ROUNDS) {
    await tab.reload();
    await tab.page.waitForTimeout(REST_MS);
    const before = cpuTimes();
    const wall = Math.round(await tab.page.evaluate(openList));
    const after = cpuTimes();
    rounds.push([wall, after.hexabang - before.hexabang, after.browser - before.browser]);
  }
  const [wall, program, browser] = [0, 1, 2].map(
    (column) => rounds.map((round) => round[column]).sort((a, b) => a - b)[(ROUNDS - 1) / 2],
  );
  const counts = (await tab.page.locator("#shelves h3 small").allTextContents()).join(" + ");
  return `${counts} games: ${wall} ms, with ${program} ms of CPU in the program and ${browser} ms in the browser`;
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
