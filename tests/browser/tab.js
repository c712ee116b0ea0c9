// The page as a person uses it: real clicks and keys, and only what can be seen.

/** @import { BrowserContext, Page } from "playwright-core" */

/**
 * @typedef {object} SeatChoice
 * @property {"Human" | "Computer" | "Remote"} kind
 * @property {string} [name]
 * @property {number} [depth]
 * @property {string} [strategy]
 * @property {number} [port]
 */

/** Long, because it is only ever reached by a failure, and the machine may be busy. */
const PATIENCE_MS = 60_000;

export class Tab {
  /** Everything that the page has complained of. @type {string[]} */
  errors = [];
  #chosenRules = "";

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  /**
   * @param {BrowserContext} context
   * @param {string} url
   */
  static async open(context, url) {
    const tab = new Tab(await context.newPage());
    await tab.page.goto(url);
    await tab.atPly(0);
    return tab;
  }

  /**
   * Reloads the page with nothing in the browser's storage but `stored`.
   * @param {{ preferences?: object, game?: object }} stored
   */
  async reloadWith(stored) {
    await this.page.evaluate(({ preferences = null, game = null }) => {
      // After the page's own last write.
      addEventListener("pagehide", () => {
        localStorage.setItem("hexabang.preferences", JSON.stringify(preferences));
        sessionStorage.setItem("hexabang.game", JSON.stringify(game));
      });
    }, stored);
    await this.page.reload();
    await this.atPly(0);
  }

  /**
   * Waits for an element, and returns its text.
   * @param {string} selector
   * @param {string | RegExp} [hasText]
   */
  text(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().textContent();
  }

  /** @param {string} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** @param {number} ply */
  atPly(ply) {
    return this.text(`#board[data-ply="${ply}"]`);
  }

  moves() {
    return this.page.locator("#moves button").allTextContents();
  }

  /**
   * Fills in the new-game dialog, and leaves it open.
   * @param {string} game
   * @param {string} size a preset, or `WIDTH by HEIGHT`
   * @param {SeatChoice[]} seats
   */
  async choose(game, size, seats) {
    const dialog = this.page.locator("#new-dialog");
    const [width, height] = size.split(" by ");
    this.#chosenRules = `${game}:${size.replace(" by ", "x")}`;
    await this.page.click("#new");
    await dialog.locator(`[name="game"][value="${game}"]`).check();
    await dialog.locator(`[name="size"][value="${height ? "free" : size}"]`).check();
    if (height) await dialog.locator('[name="width"]').fill(width);
    if (height) await dialog.locator('[name="height"]').fill(height);
    for (const [index, { kind, name, depth, strategy, port }] of seats.entries()) {
      const seat = dialog.locator(".seat").nth(index);
      await seat.getByLabel(kind, { exact: true }).check();
      if (name) await seat.locator('[name="name"]').fill(name);
      if (depth) await seat.locator('[name="limit"]').selectOption("depth");
      if (depth) await seat.locator('[name="depth"]').fill(String(depth));
      if (strategy) await seat.locator('[name="strategy"]').selectOption(strategy);
      if (port) await seat.locator('[name="host"]').fill("127.0.0.1");
      if (port) await seat.locator('[name="port"]').fill(String(port));
    }
  }

  async start() {
    await this.press("Start game");
    await this.page.locator("#new-dialog").waitFor({ state: "hidden" });
    await this.text(`#board[data-rules="${this.#chosenRules}"]`);
  }

  /**
   * @param {string} game
   * @param {string} size
   * @param {SeatChoice[]} seats
   */
  async newGame(game, size, seats) {
    await this.choose(game, size, seats);
    await this.start();
  }

  /** @param {string} text a move list or a record */
  async paste(text) {
    await this.page.click("#files");
    await this.page.fill("#pasted", text);
    await this.press("Load these moves");
    await this.page.locator("#files-dialog").waitFor({ state: "hidden" });
  }

  /**
   * Where a cell of a square board is in the window, found from the board's own coordinates.
   * @param {string} name as in `h8`
   */
  place(name) {
    return this.page.evaluate((name) => {
      const labels = [...document.querySelectorAll("#board .coordinate")];
      const [column, row] = [name.replace(/\d+/, ""), name.replace(/\D+/, "")].map((text) => {
        const box = labels.find((label) => label.textContent === text)?.getBoundingClientRect();
        if (!box) throw new Error(`the board has no coordinate ${text}`);
        return box;
      });
      return { x: column.x + column.width / 2, y: row.y + row.height / 2 };
    }, name);
  }

  /**
   * Clicks on cells, each when a human is to move.
   * @param {string[]} names
   */
  async play(...names) {
    for (const name of names) {
      const ply = await this.#turn();
      const { x, y } = await this.place(name);
      await this.page.mouse.click(x, y);
      await this.#movedOn(ply);
    }
  }

  /** Clicks on the first cell that is marked as legal, turn after turn, until the game is over. */
  async playOut() {
    for (let ply = await this.#turn(); ply !== null; ply = await this.#turn()) {
      const box = await this.page.locator("#board .legal").first().boundingBox();
      if (!box) throw new Error("no cell is marked as legal");
      await this.page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
      await this.#movedOn(ply);
    }
  }

  /** Waits for a human's turn and returns its ply, or null if the game is over. */
  async #turn() {
    const ready = this.page.locator('#board[data-playable], #banner[data-mood="over"]');
    return ready.first().getAttribute("data-ply");
  }

  /** @param {string | null} ply */
  #movedOn(ply) {
    return this.text(`#board[data-ply]:not([data-ply="${ply}"])`);
  }
}
