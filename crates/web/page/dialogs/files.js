// Saving, loading and pasting. The browser reads and writes the files; the program sees only bytes.

import { find, html, write } from "../dom.js";
import { download } from "../download.js";
import { onSubmit, refuse } from "./dialog.js";

/** @import { Catalogue, Question, Send, State } from "../messages.js" */

const dialog = find("#files-dialog", HTMLDialogElement);
const picker = find("#file", HTMLInputElement);
const pasted = find("#pasted", HTMLTextAreaElement);
const choices = find("#question", HTMLElement);

export class FilesDialog {
  #maxBytes = 0;
  /** What was sent last, in case the program asks about it. @type {{ name: string, bytes: number[], encoding?: string }} */
  #file = { name: "", bytes: [] };
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    picker.addEventListener("change", async () => {
      const file = picker.files?.[0];
      if (file) await this.#load(file.name, file);
      picker.value = "";
    });
    onSubmit(find("form", HTMLFormElement, dialog), () => this.paste(pasted.value));
  }

  /** @param {Catalogue} catalogue */
  offer({ maxFileBytes }) {
    this.#maxBytes = maxFileBytes;
  }

  /** @param {State} state */
  open(state) {
    const formats = state.formats.map(({ extension, title, drops }) => {
      const button = html("button", { type: "button" }, title, html("small", {}, `.${extension}`));
      button.addEventListener("click", () => this.#send({ type: "save", extension }));
      return html(
        "li",
        { "data-format": extension, "data-drops": drops !== null },
        button,
        html("p", {}, drops ?? "Keeps everything."),
      );
    });
    find("#formats", HTMLElement).replaceChildren(...formats);
    find("#not-yet", HTMLElement).hidden = formats.length > 0;
    pasted.value = state.moves.join(" ");
    choices.hidden = true;
    dialog.showModal();
  }

  /** @param {string} text a record, a move list or a position */
  paste(text) {
    // The browser has decoded it, so a label in it no longer holds.
    return this.#load("", new Blob([text]), "utf-8");
  }

  /** @param {{ name: string, text: string }} file */
  download({ name, text }) {
    download(name, text);
  }

  /** @param {Question} question which of a file's games is wanted, or which rules or encoding it follows */
  ask({ question, options }) {
    const items = options.map(({ label, index, game, encoding }) => {
      const button = html("button", { type: "button" }, label);
      button.addEventListener("click", () => {
        this.#file.encoding = encoding ?? this.#file.encoding;
        this.#send({ type: "load", ...this.#file, index, game });
      });
      return html("li", {}, button);
    });
    find("ol", HTMLElement, choices).replaceChildren(...items);
    write(find("h3", HTMLElement, choices), question);
    choices.hidden = false;
    if (!dialog.open) dialog.showModal();
    find("button", HTMLElement, choices).focus();
  }

  /**
   * @param {string} name
   * @param {Blob} content
   * @param {string} [encoding]
   */
  async #load(name, content, encoding) {
    choices.hidden = true;
    const tooLarge = content.size > this.#maxBytes;
    if (tooLarge) return refuse(`That is too large: the page takes up to ${this.#maxBytes / 1000} kB.`);
    write(find(".problem", HTMLElement, dialog), "");
    this.#file = { name, bytes: [...new Uint8Array(await content.arrayBuffer())], encoding };
    this.#send({ type: "load", ...this.#file, index: null, game: null });
  }
}
