// The buttons that give the referee an order, and the pace of a game without a human.

import { find, write } from "../dom.js";

/** @import { Order, Send, State } from "../messages.js" */

const pace = find("#pace", HTMLInputElement);
/** The slider's stops, from slow to fast, in milliseconds a move. */
const PACES = [5000, 3000, 2000, 1000, 700, 500, 250, 100, 50];

/** @param {Order} order */
const button = (order) => find(`[data-order="${order}"]`, HTMLButtonElement);

/** @param {Send} send */
export function offerControls(send) {
  for (const control of document.querySelectorAll("[data-order]")) {
    const type = /** @type {Order} */ (control.getAttribute("data-order"));
    control.addEventListener("click", () => send({ type }));
  }
  pace.max = String(PACES.length - 1);
  pace.addEventListener("input", () => send({ type: "pace", milliseconds: PACES[pace.valueAsNumber] }));
}

/** @param {State} state */
export function showControls(state) {
  const { seats } = state.setup;
  const watching = seats.every(({ kind }) => kind !== "human");
  const mover = state.turn === null ? null : seats[state.turn];
  const isPresent = state.position.ply === state.moves.length;
  const offered = {
    hint: [!watching, mover?.kind === "human" && isPresent],
    pause: [watching && !state.paused, mover !== null],
    resume: [watching && state.paused, mover !== null],
    step: [watching, mover !== null],
    undo: [true, state.canUndo],
    redo: [true, state.canRedo],
    "move-now": [true, mover !== null && mover.kind !== "human" && !state.paused && !state.failure],
    resign: [!watching, mover !== null],
    end: [true, mover !== null],
  };
  const focused = document.activeElement;
  for (const [order, [shown, enabled]] of Object.entries(offered)) {
    Object.assign(button(/** @type {Order} */ (order)), { hidden: !shown, disabled: !enabled });
  }
  // Pause and Resume take each other's place, and so each other's focus.
  if (focused === button("pause") || focused === button("resume"))
    button(state.paused ? "resume" : "pause").focus();
  showPace(state.pace, watching);
}

/**
 * @param {number} milliseconds
 * @param {boolean} watching
 */
function showPace(milliseconds, watching) {
  const text = `${milliseconds / 1000} s a move`;
  find("#pacing", HTMLElement).hidden = !watching;
  if (document.activeElement !== pace) pace.valueAsNumber = PACES.findIndex((stop) => stop <= milliseconds);
  pace.ariaValueText = text;
  write(find("#pace-text", HTMLElement), text);
}
