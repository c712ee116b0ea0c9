// Clocks, and the page while its program is away.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startWeb } from "./programs.js";
import { Relay } from "./relay.js";
import { ENDLESS, freshTab, HUMAN, scenario } from "./scenario.js";

/** @import { SeatChoice, Tab } from "./tab.js" */

/**
 * @param {Tab} tab
 * @param {SeatChoice[]} seats
 * @param {number} minutes
 */
async function startTimed(tab, seats, minutes) {
  await tab.choose("gomoku", "15x15", seats);
  await tab.click('[name="clocks"][value="on"]');
  await tab.page.fill('[name="minutes"]', String(minutes));
  await tab.page.fill('[name="increment"]', "0");
  await tab.start();
}

test("a clock neither gains nor loses across a restart, and meanwhile the page says why nothing happens", async (t) => {
  let web = await startWeb();
  t.after(() => web.stop());
  await freshTab(async (tab) => {
    await startTimed(tab, [HUMAN, HUMAN], 10);
    await tab.text(".clock", /^9:([0-4]\d|5[0-6])/);
    await web.stop();
    await tab.text("#offline:not([hidden])");
    const left = await tab.secondsLeft();

    await tab.click("#new");
    await tab.press("Start game");
    await tab.text("#new-dialog .problem", "not answering");
    await tab.type("Escape f");
    await tab.click('[data-format="jsonl"] button');
    await tab.text("#files-dialog .problem", "not answering");
    await tab.page.waitForTimeout(2000);
    assert.equal(await tab.secondsLeft(), left);

    // The page is left while the program is down, and opened again when it is back.
    await tab.page.goto("about:blank");
    web = await startWeb(["--port", new URL(web.url).port, "--serve", "0"]);
    const reopened = Date.now();
    await tab.page.goto(web.url);
    await tab.text(".clock", ":");
    const lost = left - (await tab.secondsLeft());
    assert.ok(lost >= 0 && lost <= Math.ceil((Date.now() - reopened) / 1000), `${lost} s were lost`);

    await web.stop();
    await tab.text("#offline:not([hidden])");
    const leftAgain = await tab.secondsLeft();
    web = await startWeb(["--port", new URL(web.url).port, "--serve", "0"]);
    await tab.gone("#offline");
    await tab.play("h8");
    assert.ok((await tab.secondsLeft()) <= leftAgain);
    tab.errors = tab.errors.filter((error) => !error.startsWith("WebSocket connection"));
  }, web.url);
});

test("one's own game loses no time to a connection that dies silently", async (t) => {
  const web = await startWeb();
  const relay = await Relay.to(web.url);
  t.after(() => web.stop());
  await freshTab(async (tab) => {
    await startTimed(tab, [HUMAN, HUMAN], 10);
    await tab.text(".clock", /^9:/);
    relay.silence();
    const left = await tab.secondsLeft();
    await tab.text("#offline:not([hidden])");
    assert.ok((await tab.secondsLeft()) >= left);
    relay.mend();
    await tab.gone("#offline");
    await tab.play("h8");
    tab.errors = tab.errors.filter((error) => !error.startsWith("WebSocket connection"));
  }, relay.reroute(web.url));
});

for (const link of /** @type {const} */ (["url", "ownersUrl"])) {
  test(`a kept game's clock waits, unless it ran before a reload (${link})`, async (t) => {
    const web = await startWeb();
    t.after(() => web.stop());
    await freshTab(async (tab) => {
      const running = '#banner[data-mood="turn"]';
      await startTimed(tab, [HUMAN, HUMAN], 10);
      await tab.play("h8");
      await tab.games();
      await tab.reload();
      await tab.text(running);

      const closed = tab.page;
      tab.page = await closed.context().newPage();
      await closed.close();
      await tab.visit(web.url);
      await tab.text("#choices button", "Continue");
      await tab.reload();
      await tab.press("Continue");
      await tab.text(running);

      await tab.newGame("connect4", "7x6", [HUMAN, HUMAN]);
      await tab.openGame("Gomoku");
      await tab.text("#choices button", "Continue");
      await tab.play("h9");
      await tab.text(running);
    }, web[link]);
  });
}

scenario("a finished game from a file has no clocks from the game before it", async (tab) => {
  await startTimed(tab, [HUMAN, HUMAN], 10);
  const game = { version: 1, game: "connect4:7x6", first: "Ann", second: "Cy", moves: ["4", "4", "3"] };
  const buffer = Buffer.from(JSON.stringify({ ...game, result: "first", reason: "resign" }));
  await tab.load({ name: "game.jsonl", mimeType: "text/plain", buffer });
  await tab.text("#headline", "Ann wins");
  assert.equal(await tab.count(".clock:visible"), 0);
  await tab.press("Play from here");
  await tab.text('#banner[data-mood="turn"]');
  assert.equal(await tab.count(".clock:visible"), 0);
});

scenario("a flag that falls while an earlier move is shown is announced over the last one", async (tab) => {
  await startTimed(tab, [{ kind: "Human", name: "Ada" }, HUMAN], 0.2);
  await tab.play("h8");
  await tab.type(",");
  await tab.text("#headline", "Ada wins");
  await tab.text("#detail", "time");
  await tab.atPly(1);
});

scenario("without a human, the clock of the side that thinks runs", async (tab) => {
  await startTimed(tab, [ENDLESS, ENDLESS], 600);
  const running = tab.page.locator(".player[data-turn] .clock");
  await running.filter({ hasNotText: "600:00" }).waitFor();
  await tab.text('#banner[data-mood="thinking"]');
});
