// Saving, loading and pasting. The browser reads and writes the files; the program sees only bytes.

import { find, html, onPress, write } from "../dom.js";
import { download } from "../download.js";
import { toast } from "../toast.js";
import { capitalised } from "../words.js";
import { onSubmit, refuse } from "./dialog.js";

/** @import { Catalogue, Load, Question, Send, State } from "../messages.js" */
/** @import { OwnGame } from "../own-game.js" */

const dialog = find("#files-dialog", HTMLDialogElement);
const picker = find("#file", HTMLInputElement);
const pasted = find("#pasted", HTMLTextAreaElement);
const choices = find("#question", HTMLElement);
const reading = find("#reading", HTMLElement);
const search = find("#search", HTMLInputElement);
const addAll = find("#add-all", HTMLButtonElement);

/** How much of a large file goes into one message. */
const PART_BYTES = 2 << 20;

/**
 * @param {Blob} part
 * @returns {Promise<string>}
 */
function inBase64(part) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(part);
  });
}

export class FilesDialog {
  #maxBytes = 0;
  #canUpload = false;
  /** What was sent last, with the answers to the program's questions about it. @type {Load} */
  #file = { type: "load", name: "" };
  /** A large file, and how much of it has been sent. @type {{ content: Blob, offset: number } | null} */
  #upload = null;
  /** The person's games, when the file was chosen. @type {{ id: string, likeness?: string }[]} */
  #known = [];
  #send;
  #board;

  /**
   * @param {Send} send
   * @param {OwnGame | null} board
   */
  constructor(send, board) {
    this.#send = send;
    this.#board = board;
    picker.addEventListener("change", async () => {
      const file = picker.files?.[0];
      if (file) await this.#load(file.name, file);
      picker.value = "";
    });
    search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      this.#search();
    });
    onPress("#start-search", () => this.#search());
    addAll.addEventListener("click", () => {
      // A second press would add the same games again.
      addAll.disabled = true;
      this.#send({ ...this.#file, all: true });
    });
    dialog.addEventListener("close", () => (this.#upload = null));
    onSubmit(find("form", HTMLFormElement, dialog), () => this.paste(pasted.value));
  }

  /** @param {Catalogue} catalogue */
  offer({ maxFileBytes, visitor }) {
    this.#maxBytes = maxFileBytes;
    this.#canUpload = !visitor;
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
    write(reading, "");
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
  ask({ question, options, searchable }) {
    const items = options.map(({ label, index, game, encoding }) => {
      const button = html("button", { type: "button" }, label);
      button.addEventListener("click", () => {
        this.#file = { ...this.#file, game, encoding: encoding ?? this.#file.encoding };
        this.#send({ ...this.#file, index });
      });
      return html("li", {}, button);
    });
    find("ol", HTMLElement, choices).replaceChildren(...items);
    write(find("h3", HTMLElement, choices), question);
    write(find(".problem", HTMLElement, dialog), "");
    find("#searching", HTMLElement).hidden = !searchable;
    Object.assign(addAll, { hidden: !searchable, disabled: options.length === 0 });
    choices.hidden = false;
    if (!dialog.open) dialog.showModal();
    if (document.activeElement !== search) items[0]?.querySelector("button")?.focus();
  }

  /** @param {string} likeness of the file's game, which is opened from My games rather than added again */
  async openKnown(likeness) {
    const open = this.#board?.open;
    const ids = this.#known.filter((game) => game.likeness === likeness).map(({ id }) => id);
    try {
      if (!open || !(ids.includes(open.id ?? "") || (await open.open(ids[0])))) return;
      dialog.close();
      toast("That game was in My games already.", { isLasting: true });
    } catch (error) {
      refuse(`${capitalised(/** @type {Error} */ (error).message)}.`);
    }
  }

  /** Sends the next part of a large file or, after the last, has it opened. */
  async sendPart() {
    const upload = this.#upload;
    if (!upload) return;
    const { content, offset } = upload;
    write(reading, offset < content.size ? `${Math.floor((100 * offset) / content.size)}%` : "");
    if (offset >= content.size) return this.#send(this.#file);
    upload.offset += PART_BYTES;
    const data = await inBase64(content.slice(offset, upload.offset)).catch(() => null);
    if (upload !== this.#upload) return;
    if (data === null) refuse("The file could not be read.");
    else this.#send({ type: "upload", name: this.#file.name, size: content.size, offset, data });
  }

  #search() {
    write(find("h3", HTMLElement, choices), "Searching…");
    this.#file.search = search.value;
    this.#send(this.#file);
  }

  /** A file can be opened even if the person's games cannot be listed. */
  async #listKnown() {
    await this.#board?.open.flush();
    const listing = await this.#board?.libraries.list().catch(() => null);
    return (listing?.games ?? []).map(([id, { summary }]) => ({ id, likeness: summary.likeness }));
  }

  /**
   * @param {string} name
   * @param {Blob} content
   * @param {string} [encoding]
   */
  async #load(name, content, encoding) {
    choices.hidden = true;
    search.value = "";
    write(find(".problem", HTMLElement, dialog), "");
    this.#known = await this.#listKnown();
    const known = this.#known.map(({ likeness }) => likeness).join(" ");
    this.#file = { type: "load", name, encoding, known };
    this.#upload = null;
    if (content.size <= this.#maxBytes) {
      this.#file.bytes = [...new Uint8Array(await content.arrayBuffer())];
      this.#send(this.#file);
    } else if (this.#canUpload) {
      this.#upload = { content, offset: 0 };
      await this.sendPart();
    } else {
      refuse(`That is too large: a visitor can open up to ${this.#maxBytes / 1000} kB.`);
    }
  }
}
