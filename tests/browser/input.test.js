// Input that was not meant does nothing, and quick input that was meant all counts.

import assert from "node:assert/strict";
import { Finger } from "./finger.js";
import { HUMAN, QUICK, scenario, UPRIGHT } from "./scenario.js";

/** @import { Point, Tab } from "./tab.js" */

/**
 * Notes each click that reaches the page's controls from now on.
 * @param {Tab} tab
 * @returns {Promise<() => Promise<number>>} how many there have been
 */
async function countClicks(tab) {
  await tab.page.evaluate(() => document.addEventListener("click", () => performance.mark("click")));
  return () => tab.page.evaluate(() => performance.getEntriesByName("click").length);
}

/**
 * One click of a double click.
 * @param {Tab} tab
 * @param {Point} point
 * @param {number} clickCount
 */
async function clickAs({ page: { mouse } }, { x, y }, clickCount) {
  await mouse.move(x, y);
  await mouse.down({ clickCount });
  await mouse.up({ clickCount });
}

for (const name of ["Start game", "Cancel"]) {
  scenario(
    `a double tap on ${name} presses nothing beneath it`,
    async (tab) => {
      await tab.click("#new");
      const { x, y, height } = (await tab.button(name).boundingBox()) ?? assert.fail(`no ${name}`);
      const place = { x: x + 8, y: y + height / 2 };
      const [clicks, finger] = [await countClicks(tab), await Finger.on(tab.page)];
      await finger.touch(place);
      await tab.gone("#new-dialog");
      const isOverButton = await tab.page.evaluate(
        ({ x, y }) => document.elementFromPoint(x, y)?.matches("button:enabled"),
        place,
      );
      assert.ok(isOverButton, "the second tap has nothing to press");
      await finger.touch({ x: place.x + 3, y: place.y - 4 });
      await tab.page.waitForTimeout(500);
      assert.equal(await clicks(), 1);
      assert.equal(await tab.text("#headline"), "Your move");
    },
    { phone: UPRIGHT },
  );
}

scenario(
  "a tap plays one stone; a swipe plays none, and a double tap no second",
  async (tab) => {
    await tab.newGame("connect4", "7x6", [HUMAN, HUMAN]);
    const [from, to] = [await tab.place("2"), await tab.place("5")].map(({ x, y }) => ({ x, y: y - 100 }));
    await (await Finger.on(tab.page)).touch(from, { x: from.x + 40, y: from.y }, to);
    await tab.settled();
    assert.deepEqual(await tab.moves(), []);
    const finger = await Finger.on(tab.page);
    await finger.touch(to);
    await tab.text('#board[data-ply="1"][data-playable]');
    await finger.touch(to);
    await tab.settled();
    assert.deepEqual(await tab.moves(), ["5"]);
    await (await Finger.on(tab.page)).touch(to);
    await tab.atPly(2);
  },
  { phone: UPRIGHT },
);

scenario(
  "with reduced motion, a drag plays nothing, and a double click or a held Enter one move",
  async (tab) => {
    const { mouse, keyboard } = tab.page;
    await tab.newGame("connect4", "7x6", [HUMAN, HUMAN]);
    const [from, to] = [await tab.place("2"), await tab.place("5")];
    await mouse.move(from.x, from.y);
    await mouse.down();
    await mouse.move(to.x, to.y, { steps: 3 });
    await mouse.up();
    await clickAs(tab, from, 1);
    await tab.text('#board[data-ply="1"][data-playable]');
    await clickAs(tab, from, 2);
    await tab.type("ArrowRight");
    await keyboard.down("Enter");
    await tab.text('#board[data-ply="2"][data-playable]');
    await keyboard.down("Enter");
    await keyboard.up("Enter");
    await tab.settled();
    assert.deepEqual(await tab.moves(), ["2", "3"]);
  },
);

scenario("with reduced motion, nothing falls or blinks", async (tab) => {
  await tab.newGame("connect4", "7x6", [HUMAN, HUMAN]);
  await tab.page.evaluate(() => {
    Element.prototype.animate = () => {
      throw new Error("something moved");
    };
  });
  await tab.play("1", "2", "1", "2", "1", "2", "1");
  await tab.text(".winning");
  assert.equal(await tab.page.evaluate(() => document.getAnimations().length), 0);
});

scenario("a game that N and Enter replaced comes back with Undo", async (tab) => {
  await tab.newGame("gomoku", "15x15", [HUMAN, HUMAN]);
  await tab.play("h8", "h9");
  await tab.type("n Enter");
  await tab.atPly(0);
  await tab.press("Undo");
  await tab.text('#board[data-ply="2"][data-mode="play"]');

  await tab.type("n Enter");
  await tab.atPly(0);
  await tab.play("a1");
  await tab.reload();
  await tab.openGame("2 moves");
  await tab.text('#board[data-ply="2"][data-mode="play"]');
});

scenario(
  "four quick presses of + during an animation give four levels",
  async (tab) => {
    await tab.newGame("othello", "8x8", [HUMAN, { kind: "Computer" }]);
    const plus = await tab.centreOf(tab.button("Stronger"));
    await tab.clickAt(await tab.place("f5"));
    for (const clickCount of [1, 2, 3, 4]) await clickAs(tab, plus, clickCount);
    await tab.text(".about", "Level 9");
  },
  { reducedMotion: "no-preference" },
);

scenario("the unbounded board pans and zooms, and its rulers take no clicks", async (tab) => {
  await tab.newGame("gomoku", "unbounded", [HUMAN, HUMAN]);
  await tab.paste("2000000000:-7", "Gomoku");
  await tab.atPly(1);
  for (const ruler of await tab.page.locator("#board .rulers .slab").all())
    await tab.clickAt(await tab.centreOf(ruler));
  await tab.settled();
  assert.equal((await tab.moves()).length, 1);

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
  await tab.clickAt({ x, y });
  await tab.atPly(2);
  assert.match((await tab.moves())[1], /^200000000[1-9]:-7$/);

  const file = await tab.save("sgf");
  await tab.newGame("othello", "8x8", [HUMAN, QUICK]);
  await tab.load(file);
  await tab.text('#board[data-rules="gomoku:unbounded"][data-ply="2"]');
});
