// Saving, loading and pasting. The browser reads and writes the files; the program sees only bytes.

import { find, html } from "../dom.js";
import { onSubmit, refuseInDialog } from "./dialog.js";

/** @import { Catalogue, Send, State } from "../messages.js" */

const dialog = find("#files-dialog", HTMLDialogElement);
const picker = find("#file", HTMLInputElement);
const pasted = find("#pasted", HTMLTextAreaElement);
const choices = find("#choices", HTMLElement);

export class FilesDialog {
  #maxBytes = 0;
  /** What was sent last, in case it holds several games. @type {{ name: string, bytes: number[] }} */
  #file = { name: "", bytes: [] };
  #send;
  #beforeLoading;

  /**
   * @param {Send} send
   * @param {() => void} beforeLoading
   */
  constructor(send, beforeLoading) {
    this.#beforeLoading = beforeLoading;
    this.#send = send;
    picker.addEventListener("change", async () => {
      const file = picker.files?.[0];
      if (file) await this.#load(file.name, file);
      picker.value = "";
    });
    onSubmit(find("form", HTMLFormElement, dialog), () => this.#load("", new Blob([pasted.value])));
  }

  /**
   * @param {Catalogue} catalogue
   * @param {State} state
   */
  open(catalogue, state) {
    this.#maxBytes = catalogue.maxFileBytes;
    const buttons = state.formats.map(({ extension, title }) => {
      const button = html("button", { type: "button" }, title, html("small", {}, `.${extension}`));
      button.addEventListener("click", () => this.#send({ type: "save", extension }));
      return button;
    });
    find("#formats", HTMLElement).replaceChildren(...buttons);
    pasted.value = state.moves.join(" ");
    choices.hidden = true;
    dialog.showModal();
  }

  /** @param {{ name: string, text: string }} file */
  download({ name, text }) {
    const href = URL.createObjectURL(new Blob([text]));
    html("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  }

  /** @param {string[]} games the file holds several: let the user pick one */
  offerGames(games) {
    const items = games.map((title, index) => {
      const button = html("button", { type: "button" }, title);
      button.addEventListener("click", () => this.#send({ type: "load", ...this.#file, index }));
      return html("li", {}, button);
    });
    find("ol", HTMLElement, choices).replaceChildren(...items);
    choices.hidden = false;
    find("button", HTMLElement, choices).focus();
  }

  /**
   * @param {string} name
   * @param {Blob} content
   */
  async #load(name, content) {
    choices.hidden = true;
    const tooLarge = content.size > this.#maxBytes;
    refuseInDialog(tooLarge ? `That is too large: the page takes up to ${this.#maxBytes / 1000} kB.` : "");
    if (tooLarge) return;
    this.#beforeLoading();
    this.#file = { name, bytes: [...new Uint8Array(await content.arrayBuffer())] };
    this.#send({ type: "load", ...this.#file, index: null });
  }
}
