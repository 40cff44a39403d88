// Builds nodes. Strings only ever become text nodes and attribute values, never markup.

import { clamp } from "./arithmetic.js";

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * Replaces the characters that reorder text, are invisible, or are not allowed in XML.
 * @param {string} text
 */
export function inert(text) {
  return text.replace(/[\t\n\r]/g, " ").replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}\uFFFE\uFFFF]/gu, "\uFFFD");
}

/**
 * Replaces a node's children.
 * @template {Element} T
 * @param {T} node
 * @param {(Child | Child[])[]} children
 */
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat()) {
    if (child) node.append(typeof child === "string" ? inert(child) : child);
  }
  return node;
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 */
function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) node.setAttribute(name, inert(String(value)));
  }
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const own = tag === "input" || tag === "select" ? { autocomplete: "off", ...attributes } : attributes; // see remember.js
  return fill(withAttributes(document.createElement(tag), own), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/**
 * Returns an element of the page's template.
 * @template {keyof HTMLElementTagNameMap} [K="div"]
 * @param {string} id
 * @param {K} [tag] Its tag, where its type matters.
 */
export function byId(id, tag) {
  const node = document.querySelector(`${tag ?? ""}#${id}`);
  if (!node) throw new Error(`the page has no #${id}`);
  return /** @type {HTMLElementTagNameMap[K]} */ (node);
}

/**
 * Returns the index of the row whose element an event came from.
 * @param {Event} event
 */
export function eventRow(event) {
  const node = event.target instanceof Element ? event.target.closest("[data-row]") : null;
  return node ? Number(node.getAttribute("data-row")) : undefined;
}

/**
 * Returns the nodes of a sentence, with the text between backticks as code.
 * @param {string} text
 */
export function sentence(text) {
  return text.split(/`([^`]*)`/).map((part, i) => (i % 2 ? el("code", {}, part) : part));
}

/**
 * Returns the nodes of a name that wraps between its parts, and within one only if it must.
 * @param {string} name
 */
export function breakable(name) {
  return name.split(/(?<=[^/_:][/_]|::)(?=[^/_:])/).flatMap((part, i) => (i ? [el("wbr"), part] : [part]));
}

/**
 * Fills a node with a drawing of the node's width, and redraws it whenever that width changes.
 * @param {HTMLElement} node
 * @param {(width: number) => Element} draw
 */
export function fillToWidth(node, draw) {
  let drawn = 0;
  const observer = new ResizeObserver(() => {
    if (!node.isConnected) observer.disconnect();
    if (node.clientWidth === drawn || node.clientWidth === 0) return;
    drawn = node.clientWidth;
    // Changing a size within the observer's own callback is reported as an error.
    requestAnimationFrame(() => fill(node, draw(drawn)));
  });
  observer.observe(node);
  return node;
}

/**
 * Scrolls a box, and not the page, just enough to show a line in it.
 * @param {HTMLElement} scroller It must be positioned, so that the line's offset is measured from it.
 * @param {HTMLElement | null | undefined} line
 */
export function scrollWithin(scroller, line) {
  if (!line) return;
  const belowHead = line.offsetTop - (scroller.querySelector("thead")?.offsetHeight ?? 0);
  scroller.scrollTop = clamp(scroller.scrollTop, line.offsetTop + line.offsetHeight - scroller.clientHeight, belowHead);
}

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
export function download(name, type, text) {
  const url = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
