// The list of games and the board that replays them. Every move comes with its effects, so no rule is here.

/** @typedef {[x: number, y: number]} Point Counted from the top left. */
/** @typedef {{ name: string, cell?: Point, flips?: Point[] }} Ply A pass has no cell. */
/**
 * @typedef {object} Game
 * @property {[number, number]} players Indices of the names, in the order that they move.
 * @property {string} score
 * @property {string} ending
 * @property {boolean} fault
 * @property {number} opening How many plies were given to the players.
 * @property {Ply[]} plies
 * @property {Point[]} line
 */
/**
 * @typedef {object} Match
 * @property {"hexagons" | "lines" | "frame" | "baize"} look
 * @property {string[] | null} columns Labels from the left; none on the unbounded board.
 * @property {string[] | null} rows Labels from the top.
 * @property {[string, string]} colours
 * @property {[Point[], Point[]]} start Each side's stones before the first move.
 * @property {string[]} names
 */

const PAGE = 200;
const MOST_LINES = 500; // stones on the unbounded board may be billions of cells apart
const PLAY_INTERVAL_MS = 500;
const HEX_RADIUS = 1 / Math.sqrt(3);

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @type {[Match, ...Game[]]} */
const [match, ...games] = JSON.parse(byId("data").textContent ?? "");
const view = { game: 0, ply: 0, listed: PAGE, timer: 0 };

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function html(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} [text]
 */
function svg(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

/** Where a cell is drawn, in cell widths. @param {Point} cell @returns {Point} */
function centre([x, y]) {
  return match.look === "hexagons" ? [x + (y % 2) / 2, y * 1.5 * HEX_RADIUS] : [x, y];
}

/** The board's width and height; on the unbounded board, the part that was used. @param {Game} game */
function extent(game) {
  if (match.columns && match.rows) return [match.columns.length, match.rows.length];
  return [0, 1].map((axis) => Math.max(8, ...game.plies.map((ply) => (ply.cell?.[axis] ?? 0) + 3)));
}

/** @param {Point} cell */
function drawCell(cell) {
  const [x, y] = centre(cell);
  if (match.look === "frame") return svg("circle", { class: "hole", cx: x, cy: y, r: 0.42 });
  if (match.look === "baize") return svg("rect", { class: "cell", x: x - 0.5, y: y - 0.5, width: 1, height: 1 });
  const corners = [0, 1, 2, 3, 4, 5].map((corner) => (corner * Math.PI) / 3);
  const points = corners.map((angle) => `${x + HEX_RADIUS * Math.sin(angle)},${y + HEX_RADIUS * Math.cos(angle)}`);
  return svg("polygon", { class: "cell", points: points.join(" ") });
}

/** @param {number} width @param {number} height */
function drawGrid(width, height) {
  /** @type {<T>(count: number, make: (index: number) => T) => T[]} */
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  if (match.look !== "lines") return times(width * height, (at) => drawCell([at % width, Math.floor(at / width)]));
  if (Math.max(width, height) > MOST_LINES) return [];
  const path = [...times(width, (x) => `M${x} 0V${height - 1}`), ...times(height, (y) => `M0 ${y}H${width - 1}`)];
  return [svg("path", { class: "grid", d: path.join("") })];
}

/** @param {Game} game */
function drawBoard(game) {
  const [width, height] = extent(game);
  const [right, bottom] = [centre([width - 1, 1])[0], centre([0, height - 1])[1]];
  const left = match.rows?.[0] ? -1.3 : -0.9;
  const box = { x: left, y: -1.3, width: right + 0.9 - left, height: bottom + 2.2 };
  const board = byId("board");
  board.setAttribute("class", match.look);
  board.setAttribute("viewBox", Object.values(box).join(" "));
  board.replaceChildren(
    svg("rect", { class: "surface", rx: 0.3, ...box }),
    ...drawGrid(width, height),
    ...(match.columns ?? []).map((label, x) => svg("text", { class: "label", x, y: -0.88 }, label)),
    ...(match.rows ?? []).map((label, y) => svg("text", { class: "label", x: -0.88, y: centre([0, y])[1] }, label)),
    svg("g", { id: "stones" }),
  );
}

/** The stones after `count` plies. @param {Game} game @param {number} count */
function position(game, count) {
  /** @type {Map<string, { cell: Point, side: number, number: number }>} */
  const stones = new Map();
  /** @type {(cell: Point, side: number, number?: number) => void} */
  const put = (cell, side, number = stones.get(String(cell))?.number ?? 0) => {
    stones.set(String(cell), { cell, side, number });
  };
  match.start.forEach((cells, side) => cells.forEach((cell) => put(cell, side)));
  game.plies.slice(0, count).forEach(({ cell, flips = [] }, index) => {
    if (cell) put(cell, index % 2, index + 1);
    flips.forEach((flipped) => put(flipped, index % 2));
  });
  return [...stones.values()];
}

/** @param {Game} game @param {number} count */
function drawStones(game, count) {
  const winning = new Set(count === game.plies.length ? game.line.map(String) : []);
  const stones = position(game, count).map(({ cell, side, number }) => {
    const stone = svg("g", { class: `stone ${match.colours[side]}`, transform: `translate(${centre(cell)})` });
    stone.classList.toggle("last", number > 0 && number === count);
    stone.classList.toggle("winning", winning.has(String(cell)));
    stone.append(svg("circle", { r: 0.42 }), svg("text", {}, number > 0 ? String(number) : ""));
    return stone;
  });
  byId("stones").replaceChildren(...stones);
}

/** @param {number} ply */
function goTo(ply) {
  const game = games[view.game];
  view.ply = Math.max(0, Math.min(ply, game.plies.length));
  drawStones(game, view.ply);
  byId("slider").value = String(view.ply);
  byId("ply").textContent = `${view.ply} / ${game.plies.length}`;
  [...byId("moves").children].forEach((move, index) => move.classList.toggle("current", index + 1 === view.ply));
  if (view.ply === game.plies.length) setPlaying(false);
}

/** @param {boolean} playing */
function setPlaying(playing) {
  window.clearInterval(view.timer);
  if (playing && view.ply === games[view.game].plies.length) goTo(0);
  view.timer = playing ? window.setInterval(() => goTo(view.ply + 1), PLAY_INTERVAL_MS) : 0;
  byId("play").textContent = playing ? "Pause" : "Play";
}

/** @param {Game} game @param {number} side */
function playerTag(game, side) {
  const chip = Object.assign(html("i", `chip ${match.colours[side]}`), { title: match.colours[side] });
  return html("span", "player", chip, match.names[game.players[side]]);
}

/** @param {number} index */
function openGame(index) {
  const game = games[index];
  view.game = index;
  byId("title").replaceChildren(playerTag(game, 0), html("b", "", game.score), playerTag(game, 1));
  byId("ending").textContent = `Game ${index + 1}: ${game.ending}`;
  byId("slider").max = String(game.plies.length);
  const moves = game.plies.map(({ name }, ply) => {
    const move = html("button", ply < game.opening ? "opening" : "", name);
    return Object.assign(move, { tabIndex: -1, onclick: () => goTo(ply + 1) });
  });
  byId("moves").replaceChildren(...moves);
  drawBoard(game);
  goTo(game.plies.length);
  for (const row of byId("games").children) row.ariaCurrent = String(row.id === `game-${index + 1}`);
}

/** @param {Game} game @param {number} index */
function gameRow(game, index) {
  const cells = [html("small", "", String(index + 1)), playerTag(game, 0), html("b", "", game.score), playerTag(game, 1)];
  const row = html("button", game.fault ? "fault" : "", ...cells);
  const ariaCurrent = String(index === view.game);
  return Object.assign(row, { id: `game-${index + 1}`, title: game.ending, ariaCurrent, onclick: () => openGame(index) });
}

function listGames() {
  const wanted = byId("filter").value;
  /** @param {Game} game */
  const passes = (game) => wanted === "all" || (wanted === "faults" ? game.fault : game.players.includes(Number(wanted)));
  const chosen = [...games.entries()].filter(([, game]) => passes(game));
  byId("games").replaceChildren(...chosen.slice(0, view.listed).map(([index, game]) => gameRow(game, index)));
  byId("more").hidden = chosen.length <= view.listed;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.altKey || event.metaKey || event.target === byId("slider") || event.target === byId("filter")) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step === undefined) return;
  event.preventDefault();
  goTo(view.ply + step);
}

function start() {
  match.names.forEach((name, index) => byId("filter").append(new Option(name, String(index))));
  byId("filter").onchange = listGames;
  byId("more").onclick = () => {
    view.listed *= 2;
    listGames();
  };
  byId("first").onclick = () => goTo(0);
  byId("back").onclick = () => goTo(view.ply - 1);
  byId("play").onclick = () => setPlaying(view.timer === 0);
  byId("next").onclick = () => goTo(view.ply + 1);
  byId("last").onclick = () => goTo(Infinity);
  byId("slider").oninput = () => goTo(Number(byId("slider").value));
  document.addEventListener("keydown", onKey);
  byId("replay").hidden = false;
  listGames();
  openGame(0);
}

start();
