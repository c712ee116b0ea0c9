// A passing remark, such as why a move was refused.

import { find, html } from "./dom.js";

const SHOWN_MS = 5000;
const area = find("#toast", HTMLElement);

/** @param {string} text */
export function toast(text) {
  const remark = html("p", {}, text);
  area.replaceChildren(remark);
  setTimeout(() => remark.remove(), SHOWN_MS);
}

export function clearToast() {
  area.replaceChildren();
}
