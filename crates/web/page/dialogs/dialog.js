// What all dialogs share.

import { find, write } from "../dom.js";

export function offerDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    for (const button of dialog.querySelectorAll("[data-close]")) {
      button.addEventListener("click", () => dialog.close());
    }
    dialog.addEventListener("close", () => dialog.querySelector(".problem")?.replaceChildren());
  }
  find("#help", HTMLButtonElement).addEventListener("click", () =>
    find("#help-dialog", HTMLDialogElement).showModal(),
  );
}

/**
 * Shows a refusal inside the open dialog, which would cover it anywhere else.
 * @param {string} text
 * @returns {boolean} whether there was such a dialog
 */
export function refuseInDialog(text) {
  const place = document.querySelector("dialog[open] .problem");
  if (place) write(place, text);
  return place !== null;
}

/** The program has done what the open dialog asked. */
export function closeDialog() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/**
 * @param {HTMLFormElement} form
 * @param {() => void} submit
 */
export function onSubmit(form, submit) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
}
