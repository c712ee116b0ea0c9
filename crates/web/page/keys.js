// Keyboard shortcuts. A key presses the button that names it in `aria-keyshortcuts`; an arrow
// leads to the board.

import { find } from "./dom.js";

/** @param {KeyboardEvent} event */
function isShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return false;
  // A slider has its own use for the arrows, Home and End.
  if (event.target instanceof HTMLInputElement && event.key.length > 1) return false;
  return document.querySelector("dialog[open]") === null;
}

export function offerShortcuts() {
  document.addEventListener("keydown", (event) => {
    if (!isShortcut(event)) return;
    if (event.key.startsWith("Arrow")) {
      event.preventDefault();
      return find("#board", SVGSVGElement).focus();
    }
    const buttons = document.querySelectorAll(`[aria-keyshortcuts="${CSS.escape(event.key)}" i]`);
    const button = [...buttons].find((candidate) => !candidate.closest("[hidden]"));
    if (button instanceof HTMLButtonElement) {
      event.preventDefault();
      button.click();
    }
  });
}
