// Reads the data that encode.go put into the page.

import { byId } from "./dom.js";

/** @returns {Promise<unknown>} */
export async function readPayload() {
  const node = byId("data");
  const value = JSON.parse(node.textContent);
  if (!node.hasAttribute("data-packed")) return value;
  const text = atob(value);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
