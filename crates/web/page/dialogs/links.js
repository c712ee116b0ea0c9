// The links to a shared game: one for the friend's seat, and one for watching.

import { find, fromTemplate, onPress, set, write } from "../dom.js";
import { copy } from "./dialog.js";

/** @import { Link, Shared } from "../messages.js" */

/** The blank modules that a scanner needs around a code. */
const QR_MARGIN = 4;

const dialog = find("#links-dialog", HTMLDialogElement);

/**
 * @param {string} title
 * @param {Link} link
 */
function linkSection(title, { url, qr }) {
  const section = fromTemplate("#link-template");
  const field = set(find("input", HTMLInputElement, section), { value: url, "aria-label": title });
  const side = qr.length + 2 * QR_MARGIN;
  const modules = qr.flatMap((row, y) => [...row].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  write(find("h3", HTMLElement, section), title);
  set(find("svg", SVGSVGElement, section), { viewBox: `${-QR_MARGIN} ${-QR_MARGIN} ${side} ${side}` });
  set(find("path", SVGPathElement, section), { d: modules.join("") });
  find("button", HTMLButtonElement, section).addEventListener("click", () => copy(field));
  return section;
}

export class LinksDialog {
  #wasAwaiting = false;

  constructor() {
    onPress("#links", () => dialog.showModal());
  }

  /**
   * @param {Link | null} invite
   * @param {Link} watch
   * @param {boolean} isTried whether the page was opened by that very invitation
   */
  offer(invite, watch, isTried) {
    find("#own-invitation", HTMLElement).hidden = !(invite && isTried);
    find("#invitation", HTMLElement).replaceChildren(
      ...(invite ? [linkSection("For your friend", invite)] : []),
    );
    find("#watching", HTMLElement).replaceChildren(linkSection("For anyone to watch", watch));
  }

  /**
   * Opens for a host who has an invitation to pass on, and closes when the friend has come.
   * @param {Shared} shared
   */
  show({ awaiting, side }) {
    if (!awaiting && this.#wasAwaiting) dialog.close();
    find("#invitation", HTMLElement).hidden = !awaiting;
    find("#own-invitation", HTMLElement).hidden ||= !awaiting;
    find("#seat-warning", HTMLElement).hidden = side === null;
    // Two codes in view would leave a camera to choose.
    if (!dialog.open) find("details", HTMLDetailsElement, dialog).open = !awaiting || side === null;
    if (awaiting && !this.#wasAwaiting && side !== null) dialog.showModal();
    this.#wasAwaiting = awaiting;
  }
}
