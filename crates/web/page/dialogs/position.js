// A position as text and as a link, out of the page and into it.

import { addressWith } from "../address.js";
import { find, onPress } from "../dom.js";
import { isTyping } from "../keys.js";
import { toast } from "../toast.js";
import { copy, onSubmit } from "./dialog.js";

/** @import { Send, State } from "../messages.js" */

const dialog = find("#position-dialog", HTMLDialogElement);
const text = find("#position-text", HTMLTextAreaElement);
const link = find("#position-link", HTMLInputElement);

export class PositionDialog {
  #position = "";

  /**
   * @param {Send} send
   * @param {(text: string) => void} paste takes what is pasted onto the page
   */
  constructor(send, paste) {
    onPress("#share", () => this.#open());
    onPress("#copy-position", () => copy(text));
    onPress("#copy-link", () => copy(link));
    onSubmit(find("form", HTMLFormElement, dialog), () => send({ type: "position", text: text.value }));
    document.addEventListener("copy", (event) => {
      if (isTyping(event) || getSelection()?.toString()) return;
      if (!this.#position) return toast("This position cannot be copied yet.");
      event.preventDefault();
      event.clipboardData?.setData("text/plain", this.#position);
      toast("The position is copied.");
    });
    document.addEventListener("paste", (event) => {
      const pasted = event.clipboardData?.getData("text/plain");
      if (pasted && !isTyping(event)) paste(pasted);
    });
  }

  /** @param {State} state */
  show({ positionText }) {
    this.#position = positionText;
  }

  #open() {
    text.value = this.#position;
    link.value = addressWith("position", this.#position);
    dialog.showModal();
  }
}
