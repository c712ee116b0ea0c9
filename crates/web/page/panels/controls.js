// The buttons that send a bare command, and the pace of a game without a human.
//
// A button with `data-needs` is enabled while the program lists that name, or else its command, as possible.

import { find, set, write } from "../dom.js";

/** @import { BareCommand, Send, State } from "../messages.js" */

const pace = find("#pace", HTMLInputElement);
/** The slider's stops, from slow to fast, in milliseconds a move. */
const PACES = [5000, 3000, 2000, 1000, 700, 500, 250, 100, 50];

/** @param {string} command */
const button = (command) => find(`#controls [data-command="${command}"]`, HTMLButtonElement);

/** @param {Send} send */
export function offerControls(send) {
  for (const control of document.querySelectorAll("[data-command]")) {
    const type = /** @type {BareCommand} */ (control.getAttribute("data-command"));
    control.addEventListener("click", () => send({ type }));
  }
  pace.max = String(PACES.length - 1);
  pace.addEventListener("input", () => send({ type: "pace", milliseconds: PACES[pace.valueAsNumber] }));
}

/** @param {State} state */
export function showControls({ can, players, paused, mode, pace, turn, shared }) {
  const focused = document.activeElement;
  for (const control of document.querySelectorAll("[data-needs]")) {
    const needed = control.getAttribute("data-needs") || control.getAttribute("data-command");
    set(control, { disabled: !can.some((command) => command === needed) });
  }
  const watching = players.every(({ seat }) => seat.kind !== "human");
  const shown = {
    hint: !watching,
    resign: !watching,
    pause: watching && !paused,
    resume: paused,
    step: watching,
    undo: !shared || can.includes("undo"),
    "offer-undo": shared?.side !== null && !can.includes("undo"),
    "offer-draw": shared?.side !== null,
  };
  for (const [command, isShown] of Object.entries(shown)) button(command).hidden = !isShown;
  find("#resign", HTMLElement).hidden = shared?.side === null;
  // Pause and Resume take each other's place, and so each other's focus.
  if (focused === button("pause") || focused === button("resume"))
    button(paused ? "resume" : "pause").focus();
  set(find("#back", HTMLElement), { "aria-keyshortcuts": mode === "study" ? ", ArrowLeft" : "," });
  set(find("#forward", HTMLElement), { "aria-keyshortcuts": mode === "study" ? ". ArrowRight" : "." });
  set(document.body, { "data-under-way": turn !== null });
  showPace(pace, watching);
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
