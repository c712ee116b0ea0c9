// Building and finding elements. Text only ever enters the page as text nodes, never as markup.

/** @typedef {Record<string, string | number | boolean | null>} Attributes */

/**
 * Sets attributes; `false` and `null` remove one.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = set(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

/**
 * The element that `selector` must match.
 * @template {Element} E
 * @param {string} selector
 * @param {new () => E} type
 * @param {ParentNode} parent
 * @returns {E}
 */
export function find(selector, type, parent = document) {
  const element = parent.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`the page has no ${type.name} at ${selector}`);
}

/**
 * A fresh copy of a `<template>`.
 * @param {string} selector
 */
export function fromTemplate(selector) {
  return document.importNode(find(selector, HTMLTemplateElement).content, true);
}

/**
 * Changes an element's text, if it differs: screen readers announce every write to a live region.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * A radio button drawn as its label.
 * @param {string} name
 * @param {string} value
 * @param {(Node | string)[]} label
 */
export function choice(name, value, ...label) {
  return html("label", {}, html("input", { type: "radio", name, value }), html("span", {}, ...label));
}

/**
 * The value of the radio group `name`.
 * @param {ParentNode} parent
 * @param {string} name
 */
export function chosen(parent, name) {
  return find(`input[name="${name}"]:checked`, HTMLInputElement, parent).value;
}

/**
 * @param {ParentNode} parent
 * @param {string} name
 * @param {string} value
 */
export function choose(parent, name, value) {
  find(`input[name="${name}"][value="${value}"]`, HTMLInputElement, parent).checked = true;
}

/**
 * Shows or hides a group of fields. Hidden ones are disabled, so that they cannot block their form.
 * @param {HTMLFieldSetElement} fields
 * @param {boolean} wanted
 */
export function offer(fields, wanted) {
  fields.hidden = !wanted;
  fields.disabled = !wanted;
}

/**
 * Lets an animation run. A hidden tab has none to show, and its timers are slowed to a crawl.
 * @param {number} milliseconds
 */
export async function wait(milliseconds) {
  if (milliseconds > 0 && !document.hidden) await new Promise((resolve) => setTimeout(resolve, milliseconds));
}
