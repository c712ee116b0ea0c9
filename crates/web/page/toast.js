// A passing remark, such as why a move was refused.

import { find, html } from "./dom.js";

const SHOWN_MS = 5000;
const area = find("#toast", HTMLElement);

/**
 * @param {string} text
 * @param {{ isLasting?: boolean }} options whether it stays when a move is played
 */
export function toast(text, { isLasting = false } = {}) {
  const remark = html("p", { "data-lasting": isLasting }, text);
  area.replaceChildren(remark);
  setTimeout(() => remark.remove(), SHOWN_MS);
}

export function clearToast() {
  area.querySelector(":not([data-lasting])")?.remove();
}
