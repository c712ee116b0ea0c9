// The browser board, end to end: Chromium against the built program. Any console error fails a test.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { startBrowser, startMock, startWeb } from "./programs.js";
import { Tab } from "./tab.js";

/** @import { ViewportSize } from "playwright-core" */
/** @import { SeatChoice } from "./tab.js" */

/** @type {SeatChoice} */
const HUMAN = { kind: "Human" };
/** @type {SeatChoice} */
const QUICK = { kind: "Computer", depth: 4, strategy: "count" };
const MARKUP = "<img src=x onerror=alert(1)>";

const [web, browser] = await Promise.all([startWeb(), startBrowser()]);
after(() => Promise.all([web.stop(), browser.close()]));

// The tests share one page, because starting a renderer costs more than most of them.
const shared = await Tab.open(await browser.newContext(), web.url);

/**
 * A test that begins as a newcomer does. Motion is reduced, for speed, unless `options` say otherwise.
 * @param {string} name
 * @param {(tab: Tab) => Promise<unknown>} body
 * @param {{ reducedMotion?: "reduce" | "no-preference", viewport?: ViewportSize }} options
 */
function scenario(name, body, { reducedMotion = "reduce", viewport = { width: 1000, height: 720 } } = {}) {
  test(name, async () => {
    await shared.page.emulateMedia({ reducedMotion });
    await shared.page.setViewportSize(viewport);
    await shared.reloadWith({});
    await body(shared);
    assert.deepEqual(shared.errors.splice(0), []);
  });
}

scenario("Hexabang is ready at once, and is played to the end against a remote generator", async (tab) => {
  await tab.text("#headline", "Your move");
  await tab.choose("hexabang", "8x8", [HUMAN, { kind: "Remote", depth: 4 }]);
  await tab.press("Test");
  await tab.text('.tested[data-result="ok"]', "hexabang/");
  await tab.start();
  await tab.play("a1");
  await tab.playOut();
  assert.equal(await tab.text("#headline"), "Remote wins!");
  assert.ok((await tab.page.locator(".winning").count()) >= 5);
  await tab.press("Rematch");
  await tab.atPly(1);
  assert.deepEqual(await tab.page.locator(".player .name").allTextContents(), ["Remote", "You"]);
});

scenario("Gomoku is won on a board that is not square, and reviewed", async (tab) => {
  await tab.newGame("gomoku", "9 by 6", [{ kind: "Human", name: "Ada" }, HUMAN]);
  await tab.play("a1", "a6", "b1", "c6", "c1", "e6", "d1", "g6", "e1");
  await tab.text("#headline", "Ada wins!");
  assert.deepEqual(await tab.moves(), "a1 a6 b1 c6 c1 e6 d1 g6 e1".split(" "));
  await tab.press("Review");
  await tab.page.locator("#mistakes button", { hasText: /g6.*better was e1/ }).click();
  await tab.text("#headline", "After move 7 of 9");
  await tab.text('.better[data-cell="4,5"]');
  await tab.text('#board .best[data-rank="1"][data-cell="4,5"]');
});

scenario(
  "Connect Four stones fall, and the winning line blinks",
  async (tab) => {
    await tab.newGame("connect4", "7x6", [HUMAN, QUICK]);
    await watchAnimations(tab);
    await tab.playOut();
    assert.equal(await tab.text("#headline"), "Computer wins!");
    assert.equal((await animations(tab))[0], "0,5 translate");
    assert.equal(await tab.page.$eval(".winning", (mark) => getComputedStyle(mark).animationName), "blink");
  },
  { reducedMotion: "no-preference" },
);

scenario(
  "Othello is played to the end on a phone, and the count agrees with the board",
  async (tab) => {
    await tab.newGame("othello", "6x6", [HUMAN, QUICK]);
    await tab.playOut();
    const discs = await Promise.all(
      ["black", "white"].map((colour) => tab.page.locator(`.stone[data-colour="${colour}"]`).count()),
    );
    assert.deepEqual(await tab.page.locator(".count").allTextContents(), discs.map(String));
    assert.equal(await tab.text("#detail"), `${Math.max(...discs)} discs to ${Math.min(...discs)}.`);
    assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  { viewport: { width: 360, height: 740 } },
);

scenario(
  "Othello discs flip in order, and a forced pass is announced",
  async (tab) => {
    await tab.newGame("othello", "8x8", [HUMAN, HUMAN]);
    await tab.paste("d3c3b3b2f5a3a1");
    await tab.atPly(7);
    await watchAnimations(tab);
    await tab.play("c1");
    await tab.text("#detail", "Player 1 had no legal move and passed.");
    await tab.play("e3");
    assert.deepEqual(
      [...new Set(await animations(tab))],
      ["2,0 scale", "1,1 scale", "4,2 scale", "3,2 scale", "2,2 scale"],
    );
  },
  { reducedMotion: "no-preference" },
);

scenario("undo while the computer thinks: its answer never lands", async (tab) => {
  await tab.newGame("gomoku", "15x15", [HUMAN, { kind: "Computer", depth: 60, strategy: "count" }]);
  await tab.play("h8");
  await tab.text("#thought", "depth");
  await tab.press("Undo");
  await tab.atPly(0);
  await tab.play("a1");
  await tab.text("#thought", "depth");
  assert.deepEqual(await tab.moves(), ["a1"]);
  await tab.press("Move now");
  await tab.atPly(2);
  await tab.press("Undo");
  await tab.atPly(0);
  await tab.press("Redo");
  await tab.atPly(2);
  await tab.press("Weaker");
  await tab.text(".about", "Depth 59");
  await tab.press("Resign");
  await tab.text("#detail", "You resigned.");
});

scenario("a reload keeps the game, and a second tab has its own", async (tab) => {
  await tab.newGame("renju", "15x15", [HUMAN, HUMAN]);
  await tab.paste("f8 a1 g8 a3 h9 a5 h10 a7");
  await tab.text('.forbidden[data-cell="7,7"]');
  const other = await Tab.open(tab.page.context(), web.url);
  await other.play("a1");
  await tab.page.reload();
  await tab.atPly(8);
  const { x, y } = await tab.place("h8");
  await tab.page.mouse.click(x, y);
  await tab.text("#toast p", /three/);
  await other.page.reload();
  await other.text('#board[data-rules="hexabang:15x15"][data-ply="2"]');
  assert.deepEqual(other.errors, []);
  await other.page.close();
});

scenario("preferences of version 1 are read, and a stored game from the future gives way", async (tab) => {
  await tab.reloadWith({
    preferences: { version: 1, theme: "dark", sound: false, numbers: true },
    game: { version: 999 },
  });
  await tab.text('html[data-theme="dark"][data-numbers] #sound[aria-pressed="false"]');
  await tab.text("#toast p", "another version");
  await tab.text("#headline", "Your move");
});

scenario("a generator that fails is retried, then replaced, and what it says stays text", async (tab) => {
  const mock = await startMock(`SHP 1 ${MARKUP}`, `error bad-game ${MARKUP}`);
  await tab.choose("gomoku", "8x8", [
    { kind: "Human", name: MARKUP },
    { kind: "Remote", name: "<b>R</b>", depth: 1, port: mock.port },
  ]);
  await tab.press("Test");
  await tab.text(".tested", "<img");
  await tab.start();
  await tab.play("a1");
  await tab.text("#detail", MARKUP);
  assert.equal(await tab.text("#headline"), "<b>R</b> could not move");
  mock.reply = "ok move=b2";
  await tab.press("Retry");
  await tab.text("#headline", `${MARKUP} to move`);
  await tab.play("h8");
  await tab.text('#banner[data-mood="failed"] #detail', "b2");
  await tab.press("Use the local AI");
  await tab.atPly(4);
  assert.deepEqual(await tab.page.locator(".player .name").allTextContents(), [MARKUP, "Computer"]);
  assert.equal(await tab.page.locator('img[src="x"], main b').count(), 0);
});

scenario("a game without a human is paused, stepped and hurried", async (tab) => {
  await tab.newGame("connect4", "6x5", [QUICK, QUICK]);
  await tab.press("Pause");
  await tab.text("#headline", "Paused");
  const { length } = await tab.moves();
  await tab.press("Step");
  await tab.atPly(length + 1);
  await tab.text("#headline", "Paused");
  await tab.page.locator("#pace").press("End");
  await tab.text("#pace-text", "0.05 s");
  await tab.press("Resume");
  await tab.text('#banner[data-mood="over"]');
});

scenario("the keyboard alone starts a game, plays, asks for a hint and steps back", async (tab) => {
  /** @param {string} keys */
  const type = async (keys) => {
    for (const key of keys.split(" ")) await tab.page.keyboard.press(key);
  };
  await tab.page.mouse.move(0, 0);
  await type("n ArrowRight ArrowRight Enter");
  await tab.page.locator("#new-dialog").waitFor({ state: "hidden" });
  await tab.text('#board[data-rules="gomoku:15x15"][data-playable]');
  await type("ArrowDown");
  await tab.text("#pointed", "h8");
  await type("ArrowUp");
  await tab.page.locator("#board").dispatchEvent("pointerleave");
  await type("ArrowLeft Enter");
  await tab.atPly(2);
  assert.equal((await tab.moves())[0], "g9");
  await type("h");
  await tab.text("#board .hint");
  await type(",");
  await tab.text("#headline", "After move 1 of 2");
  await type("u");
  await tab.text('#board[data-ply="0"][data-playable]');
});

scenario("the unbounded board pans and zooms, and a saved game loads again", async (tab) => {
  await tab.newGame("gomoku", "unbounded", [HUMAN, HUMAN]);
  await tab.paste("2000000000:-7");
  await tab.atPly(1);
  const stone = async () =>
    (await tab.page.locator(".last .dot").boundingBox()) ?? assert.fail("no stone is in view");
  const before = await stone();
  await tab.press("Zoom in");
  const { x, y, width } = await stone();
  assert.ok(width > 1.2 * before.width);
  await tab.page.mouse.move(x, y);
  await tab.page.mouse.down();
  await tab.page.mouse.move(x - 150, y, { steps: 3 });
  await tab.page.mouse.up();
  assert.equal(Math.round(x - (await stone()).x), 150);
  await tab.page.mouse.click(x, y);
  await tab.atPly(2);
  assert.match((await tab.moves())[1], /^200000000[1-9]:-7$/);

  await tab.page.click("#files");
  const [download] = await Promise.all([
    tab.page.waitForEvent("download"),
    tab.page.getByRole("button", { name: "SGF" }).click(),
  ]);
  await tab.page.keyboard.press("Escape");
  await tab.newGame("othello", "8x8", []);
  await tab.page.click("#files");
  await tab.page.setInputFiles("#file", {
    name: download.suggestedFilename(),
    mimeType: "text/plain",
    buffer: await readFile(await download.path()),
  });
  await tab.text('#board[data-rules="gomoku:unbounded"][data-ply="2"]');
});

scenario("a loaded record shows its own players, who do not stay for the next game", async (tab) => {
  await tab.paste("(;GM[4]SZ[15]PB[Kim]PW[Lee]RE[B+R];B[hh])");
  await tab.text("#headline", "Kim wins!");
  await tab.newGame("connect4", "7x6", []);
  assert.deepEqual(await tab.page.locator(".player .name").allTextContents(), ["You", "Computer"]);
});

test("a taken generator port is reported, and the page is served all the same", async (t) => {
  const taken = await startMock("SHP 1 other", "");
  const second = await startWeb(["--port", "0", "--serve", String(taken.port)]);
  t.after(second.stop);
  assert.match(second.log, new RegExp(`${taken.port}.*in use`));
  assert.equal((await fetch(second.url)).status, 200);
});

/**
 * Notes each scripted animation from now on, as its stone's cell and the first property that it changes.
 * @param {Tab} tab
 */
function watchAnimations(tab) {
  return tab.page.evaluate(() => {
    const { animate } = Element.prototype;
    /** @type {Element["animate"]} */
    Element.prototype.animate = function (frames, options) {
      performance.mark(
        `${this.closest(".stone")?.getAttribute("data-cell")} ${Object.keys(frames ?? {})[0]}`,
      );
      return animate.call(this, frames, options);
    };
  });
}

/** @param {Tab} tab */
function animations(tab) {
  return tab.page.evaluate(() => performance.getEntriesByType("mark").map(({ name }) => name));
}
