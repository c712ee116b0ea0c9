// Joins the parts: updates from the program go to the board and the panels, requests go back.

import { Backlog } from "./backlog.js";
import { Board } from "./board/board.js";
import { closeDialog, offerDialogs, refuseInDialog } from "./dialogs/dialog.js";
import { FilesDialog } from "./dialogs/files.js";
import { NewGameDialog, firstSetup } from "./dialogs/new-game.js";
import { SeatDialog } from "./dialogs/seat.js";
import { showTestResult } from "./dialogs/seat-form.js";
import { find, wait } from "./dom.js";
import { offerShortcuts } from "./keys.js";
import { AnalysisPanel } from "./panels/analysis.js";
import { showBanner, showConnection, showThinking } from "./panels/banner.js";
import { offerControls, showControls } from "./panels/controls.js";
import { MoveList } from "./panels/moves.js";
import { Players } from "./panels/players.js";
import { offerPreferences } from "./preferences.js";
import { connect } from "./socket.js";
import { storedGame, storeGame } from "./storage.js";
import { clearToast, toast } from "./toast.js";
import { capitalised } from "./words.js";

/** @import { Catalogue, State, Update } from "./messages.js" */

const MOVE_REST_MS = 200;
const PASS_REST_MS = 1200;

/** @type {Catalogue} */
let catalogue;
/** The state on show. @type {State | undefined} */
let state;
/** Whether the program has accepted a game on this connection. */
let seated = false;
const backlog = new Backlog(handle);

const send = connect(receive, showConnection);
const seatDialog = new SeatDialog(send);
const newGameDialog = new NewGameDialog(send);
const files = new FilesDialog(send, () => state && newGameDialog.keepSeats(state.setup.seats));
const moves = new MoveList(send);
const analysis = new AnalysisPanel(send);
const players = new Players(send, (side, seats) => seatDialog.open(catalogue, seats, side));
const board = new Board({
  play: (cell) => state && send({ type: "play", ply: state.position.ply, cell }),
  count: (counts) => players.showCounts(counts),
});

/** @param {Update} update */
function receive(update) {
  if (update.type === "state") storeGame(update.saved);
  backlog.add(update);
}

/**
 * @param {Update} update
 * @param {number} arrived
 */
async function handle(update, arrived) {
  switch (update.type) {
    case "welcome":
      return welcome(update);
    case "state":
      return show(update, arrived);
    case "advice":
      if (!state || backlog.waiting("advice") > 0) return;
      board.showAdvice(update);
      moves.showMistakes(update.mistakes);
      return analysis.show(update, state);
    case "thinking":
      return showThinking(update.text);
    case "tested":
      return showTestResult(update);
    case "file":
      return files.download(update);
    case "choose":
      return files.offerGames(update.games);
    case "accepted":
      return closeDialog();
    case "refused":
      return refused(capitalised(update.text));
  }
}

/** @param {Catalogue} offered */
function welcome(offered) {
  catalogue = offered;
  seated = false;
  const saved = storedGame() ?? state?.saved;
  send(saved ? { type: "restore", saved } : { type: "new", setup: firstSetup(catalogue) });
}

/** @param {string} text */
function refused(text) {
  if (!refuseInDialog(text)) toast(text);
  // The stored game could not be restored: offer a board all the same.
  if (!seated) send({ type: "new", setup: firstSetup(catalogue) });
  seated = true;
}

/**
 * @param {State} next
 * @param {number} arrived
 */
async function show(next, arrived) {
  const { setup } = next;
  const game = catalogue.games.find(({ name }) => setup.game.startsWith(`${name}:`));
  if (!game) throw new Error(`${setup.game} is not in the catalogue`);
  const hasMoved = state !== undefined && next.moves.length === state.moves.length + 1;
  // Every move of a human's game is acted out; other states are skipped when they pile up.
  const mustShow = hasMoved && setup.seats.some(({ kind }) => kind === "human");
  if (!mustShow && backlog.waiting("state") > 1) return;
  if (state && state.position.ply !== next.position.ply) clearToast();
  state = next;
  seated = true;
  const isPresent = next.position.ply === next.moves.length;
  const isHumansTurn = next.turn !== null && setup.seats[next.turn].kind === "human";
  const playable = isPresent && isHumansTurn && next.position.legal?.length !== 0;
  players.show(next, game, catalogue, arrived);
  moves.show(next);
  analysis.paint(game);
  showControls(next);
  await board.show(setup.game, game, next.position, playable);
  showBanner(next, game);
  if (hasMoved && isPresent) await wait(restAfter(next));
}

/**
 * How long a move stays alone on the board, so that the eye can part it from an instant reply.
 * @param {State} state
 */
function restAfter({ setup, turn, position }) {
  if (turn === null || setup.seats[turn].kind === "human") return 0;
  if (position.passed !== null) return PASS_REST_MS;
  return setup.seats[1 - turn].kind === "human" ? MOVE_REST_MS : 0;
}

find("#new", HTMLButtonElement).addEventListener("click", () => {
  if (state) newGameDialog.open(catalogue, state.setup);
});
find("#files", HTMLButtonElement).addEventListener("click", () => state && files.open(catalogue, state));
find("#use-local", HTMLButtonElement).addEventListener("click", () => {
  if (!state?.failure) return;
  const { side } = state.failure;
  const failed = state.setup.seats[side];
  if (failed.kind === "human") return;
  send({ type: "seat", side, seat: { kind: "computer", name: "Computer", strength: failed.strength } });
});
// Without this, a reload would give back the time spent on the present move.
addEventListener("pagehide", () => {
  if (state && backlog.isEmpty) storeGame({ ...state.saved, clocks: players.clocks.remaining() });
});

offerPreferences();
offerControls(send);
offerDialogs();
offerShortcuts();
