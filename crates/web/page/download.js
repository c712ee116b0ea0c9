// Handing a file to the browser, to be saved.

import { html } from "./dom.js";

/** WebKit reads the file some time after the click, and Safari only once the user has allowed the download. */
const KEPT_MS = 600_000;

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  // Without a type, a browser may guess one and add its extension to the name.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
