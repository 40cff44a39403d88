// The colours and textures of the timeline's bars: by status in a comparison, by type where there is one side.

import { sumsBy } from "./breakdown.js";
import { compared, rowsOf } from "./data.js";
import { svg } from "./dom.js";
import { shorten } from "./format.js";
import { isOnlyNoted, mainStatus, SIGNS, withSign } from "./widgets.js";

/** @import { Row } from "./types.js" */

/** The texture of each status, as a path in a 6×6 tile, for readers who cannot tell the colours apart. */
const TEXTURES = new Map([
  ["regressed", "M-1 7L7 -1M-1 1L1 -1M5 7L7 5"],
  ["noted", "M1 5L5 1"],
  ["unsure", "M2 3h2"],
  ["noisier", "M0 4l3 -2l3 2"],
  ["improved", "M0 3h6"],
  ["added", "M3 0v6"],
  ["removed", "M0 0l6 6M6 0l-6 6"],
]);

const MAX_COLOURED_TYPES = 5;

/** @type {string[]} */
let colouredTypes = [];

/** Gives a colour to each of the case's slowest types. */
export function assignColours() {
  colouredTypes = compared ? [] : sumsBy(rowsOf("operator"), "type").map((group) => group.name).filter(Boolean).slice(0, MAX_COLOURED_TYPES);
}

/**
 * Returns the CSS class that colours a row's bar.
 * @param {Row} row
 */
export function barClass(row) {
  if (compared) return isOnlyNoted(row) ? "noted" : mainStatus(row);
  if (colouredTypes.length === 0) return "current";
  const place = colouredTypes.indexOf(row.type ?? "");
  return place < 0 ? "ok" : `type-${place}`;
}

/**
 * Whether a row's bar must stay visible, however thin it is.
 * @param {Row} row
 */
export const isHighlighted = (row) => compared && TEXTURES.has(mainStatus(row));

export function textureDefinitions() {
  const patterns = [...TEXTURES].map(([status, d]) =>
    svg("pattern", { id: `texture-${status}`, width: 6, height: 6, patternUnits: "userSpaceOnUse" }, svg("path", { class: "texture", d })),
  );
  return svg("defs", {}, patterns);
}

/**
 * Returns a bar, with the texture of its status along the bottom.
 * @param {string} className
 * @param {{x: number, y: number, width: number, height: number}} box
 * @param {Row} [row]
 */
export function texturedBox(className, box, row) {
  const height = Math.min(box.height, 12);
  return [
    svg("rect", { class: `span ${className}`, ...box, rx: 2, "data-row": row?.index }),
    TEXTURES.has(className) && svg("rect", { ...box, y: box.y + box.height - height, height, fill: `url(#texture-${className})` }),
  ];
}

/**
 * Returns the bar classes that are in use, each with its meaning.
 * @param {Map<string, Row[]>} used The rows of each class.
 */
export function legendEntries(used) {
  const entries = compared
    ? [...SIGNS.keys()].map((status) => [status, withSign(status, status, used.get(status) ?? [])]).toSpliced(1, 0, ["noted", "regressed, only noted"])
    : [...colouredTypes.map((type, place) => [`type-${place}`, shorten(type, 24)]), ["ok", "other types"]];
  return entries.filter(([className]) => used.has(className));
}
