// A game with a friend holds no surprises: nobody loses a seat, a game or time without meaning to.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { accept, friend, gather, host, invite, playOn, together, watcher, web } from "./gathering.js";
import { Relay } from "./relay.js";

/** @import { Tab } from "./tab.js" */

/**
 * What the list of games is told of this browser's seats.
 * @param {Tab} tab
 * @returns {Promise<ReturnType<typeof import("../../crates/web/page/seats.js").listSeats>>}
 */
function seats(tab) {
  return tab.page.evaluate(async (path) => (await import(path)).listSeats(), "/seats.js");
}

together("a host who tries the invitation, here or elsewhere, leaves the seat to the friend", async () => {
  const { invitation } = await invite("connect4:7x6");
  await host.visit(invitation);
  await host.text("#links-dialog[open] #own-invitation:not([hidden])");
  await watcher.visit(invitation);
  await watcher.text("#invitation-dialog[open] h2", "Ada invites you to play Connect Four");
  await watcher.press("Just watch");
  await watcher.text("#accept-invitation:not([hidden])");

  await accept(invitation);
  await watcher.text("#toast", "has been taken");
  await playOn(["4", "3"], 0, 2);
  assert.deepEqual(await watcher.names(), ["Ada", "Bo"]);
});

together(
  "a host who closes the tab finds the seat again, and keeps the moves of a game that has gone",
  async () => {
    await gather("connect4:7x6");
    await playOn(["4", "3"], 0, 2);
    const closed = host.page;
    host.page = await closed.context().newPage();
    await closed.close();
    await host.visit(web.url);
    const [{ seen }] = await seats(host);
    assert.deepEqual([seen?.names, seen?.ply, seen?.isOver, seen?.text], [["You", "Bo"], 2, false, ""]);
    await host.games();
    await host.click(host.page.locator("#shelves .open", { hasText: "Bo" }).first());
    await host.text(".name", "Bo");
    await playOn("4 3 4 3 4 3 4".split(" "), 2, 7);

    // The same seat, at a game that the program does not have.
    const [seat] = await seats(host);
    await host.page.evaluate(
      (seat) => localStorage.setItem("hexabang.seat.gone", JSON.stringify(seat)),
      seat,
    );
    await host.page.goto(`${web.url}#game=gone`);
    await host.click("#kept-moves");
    await host.text('#board[data-rules="connect4:7x6"][data-ply="7"]');
  },
);

together("a finished game outlasts its rematch, and the own board leads to the one under way", async () => {
  await host.reloadWith({});
  await gather("connect4:7x6");
  await playOn(["4", "4", "3"], 0, 3);
  await friend.press("Resign");
  await friend.press("Resign the game");
  await host.text("#headline", "You win");
  await host.reload();
  for (const tab of [host, friend]) await tab.press("Rematch");
  await host.atPly(0);

  await host.visit(web.url);
  assert.deepEqual((await host.games()).finished, ["Ada – Bo: Ada wins · 3 moves"]);
  const downloaded = host.page.waitForEvent("download");
  await host.press("Export all");
  const { first, moves, reason } = JSON.parse(await readFile(await (await downloaded).path(), "utf8"));
  assert.deepEqual([first, moves, reason], ["Ada", ["4", "4", "3"], "resign"]);

  await host.type("Escape");
  await host.text("#live-games", "your game with Bo");
  await host.press("Go to that game");
  await host.press("Resign");
  await host.press("Resign the game");
  await host.text("#headline", "Bo wins");
  await host.visit(web.url);
  assert.equal(await host.count("#live-games p"), 0);
});

together("the seats that version 1 stored are taken over", async () => {
  const invitation = await gather("connect4:7x6");
  const keys = [invitation, friend.page.url()].map((url) => url.split("#game=")[1]);
  await friend.page.goto(`${web.url}icon.svg`);
  await friend.page.evaluate((keys) => {
    localStorage.clear();
    localStorage.setItem("hexabang.seats", JSON.stringify({ version: 1, seats: [["a.b", "a.c"], keys] }));
  }, keys);
  await friend.visit(invitation);
  await playOn(["4", "3"], 0, 2);
  assert.deepEqual(
    (await seats(friend)).map(({ key }) => key),
    [keys[1], "a.c"],
  );
});

together("a game under way is not handed to the analysis, by the watchers' link or by copying", async () => {
  await gather("connect4:7x6");
  await playOn(["4", "3"], 0, 2);
  assert.equal(await watcher.count('[data-command="study"]:visible'), 0);
  await host.page.evaluate(() => navigator.clipboard.writeText("nothing"));
  await host.click("#headline");
  await host.type("ControlOrMeta+c");
  await host.text("#toast", "cannot be copied");
  assert.equal(await host.page.evaluate(() => navigator.clipboard.readText()), "nothing");
});

together("resigning takes a second press, and ends with everybody at the last position", async () => {
  await gather("connect4:7x6");
  await playOn(["4", "3"], 0, 2);
  await host.press("First position");
  await host.atPly(0);
  await friend.press("Resign");
  await friend.press("Play on");
  await friend.press("Offer draw");
  await host.press("Decline");
  await friend.press("Resign");
  await friend.press("Resign the game");
  await host.text("#headline", "You win");
  await host.atPly(2);
});

together("Rematch stays under the finger when the other has just pressed it", async () => {
  await gather("connect4:7x6");
  for (const [first, second] of [
    [host, friend],
    [friend, host],
  ]) {
    await first.press("Resign");
    await first.press("Resign the game");
    const place = await second.button("Rematch").boundingBox();
    await first.press("Rematch");
    await second.text("#choices button", "Decline");
    assert.deepEqual(await second.button("Rematch").boundingBox(), place);
    await second.press("Rematch");
    for (const tab of [first, second]) await tab.text('#banner[data-mood="turn"]');
  }
});

for (const [fate, cut] of /** @type {const} */ ([
  ["is closed", "close"],
  ["dies silently", "silence"],
])) {
  together(`a connection that ${fate} is noticed, shows the clock running, and is opened again`, async () => {
    const relay = await Relay.to(web.url);
    await gather("connect4:7x6");
    await host.visit(relay.reroute(host.page.url()));
    relay[cut]();
    await host.text("#offline:not([hidden])", "the clocks do not wait");
    const shown = await host.secondsLeft();
    while ((await host.secondsLeft()) > shown - 2) await host.page.waitForTimeout(200);
    const [before, own, after] = [
      await friend.secondsLeft(),
      await host.secondsLeft(),
      await friend.secondsLeft(),
    ];
    assert.ok(own <= before + 2 && own >= after - 2, `${own} s, where the friend sees ${before} s`);

    relay.mend();
    await host.gone("#offline");
    await playOn(["4", "3"], 0, 2);
  });
}
