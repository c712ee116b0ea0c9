// Drops input that was not meant: the rest of a double click or tap, and a key that is being held.
//
// The second tap would land on whatever the first uncovered, or play a second move. So it counts only
// on the control that took the first, and only if pressing that again and again is its ordinary use.

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 24;
const REPEATABLE = '[data-repeats], label, input, select, textarea, #board[data-mode="edit"]';

/** @type {WeakSet<Event>} */
const repeats = new WeakSet();

/**
 * Whether a click that was let through followed another as a double click does.
 * @param {Event} click
 */
export function isRepeat(click) {
  return repeats.has(click);
}

/** @param {EventTarget | null} target */
function repeatableControl(target) {
  return target instanceof Element ? (target.closest("label") ?? target.closest(REPEATABLE)) : null;
}

/**
 * @param {MouseEvent} click
 * @param {MouseEvent} before
 */
function continues(click, before) {
  const distance = Math.hypot(click.clientX - before.clientX, click.clientY - before.clientY);
  const isQuick = click.detail > 1 || click.timeStamp - before.timeStamp < DOUBLE_TAP_MS;
  return isQuick && distance < DOUBLE_TAP_PIXELS;
}

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function dropUnmeantInput() {
  /** @type {MouseEvent | undefined} */
  let before;
  /** What took the first click of the present burst, if it may take more. @type {Element | null} */
  let repeating = null;

  /** @param {MouseEvent} click */
  function onClick(click) {
    // A key or a script made this click.
    if (click.detail === 0) return;
    const control = repeatableControl(click.target);
    if (!before || !continues(click, before)) repeating = control;
    else if (!control || control !== repeating) drop(click);
    else repeats.add(click);
    before = click;
  }

  /** @param {KeyboardEvent} key */
  function onKey(key) {
    const isTyping = key.target instanceof HTMLTextAreaElement;
    const presses = key.key === "Enter" || (key.key === " " && !(key.target instanceof HTMLInputElement));
    if (key.repeat && presses && !isTyping) drop(key);
  }

  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKey, { capture: true });
}
