// How the timeline's bars are told apart: by status in a comparison, by type in an inspection.

import { sumsBy } from "./breakdown.js";
import { compared, rowsOf } from "./data.js";
import { svg } from "./dom.js";
import { shorten } from "./format.js";
import { mainStatus, signed, SIGNS } from "./widgets.js";

/** @import { Row } from "./types.js" */

/** The texture of each status, as a path in a square of 6, for those who cannot use its colour. */
const TEXTURES = new Map([
  ["regressed", "M-1 7L7 -1M-1 1L1 -1M5 7L7 5"],
  ["unsure", "M2 3h2"],
  ["noisier", "M0 4l3 -2l3 2"],
  ["improved", "M0 3h6"],
  ["added", "M3 0v6"],
  ["removed", "M0 0l6 6M6 0l-6 6"],
]);

const MAX_COLOURED_TYPES = 5;

const colouredTypes = compared
  ? []
  : sumsBy(rowsOf("operator"), "type").map((group) => group.name).filter(Boolean).slice(0, MAX_COLOURED_TYPES);

/**
 * Returns the class that paints a row's bar.
 * @param {Row} row
 */
export function paintOf(row) {
  if (compared) return mainStatus(row);
  if (colouredTypes.length === 0) return "current";
  const place = colouredTypes.indexOf(row.type ?? "");
  return place < 0 ? "ok" : `type-${place}`;
}

/**
 * Whether a row's bar must show however thin it is.
 * @param {Row} row
 */
export const standsOut = (row) => TEXTURES.has(mainStatus(row));

export function textureDefinitions() {
  const patterns = [...TEXTURES].map(([status, d]) =>
    svg("pattern", { id: `texture-${status}`, width: 6, height: 6, patternUnits: "userSpaceOnUse" }, svg("path", { class: "texture", d })),
  );
  return svg("defs", {}, patterns);
}

/**
 * Returns a bar, and over its lowest part the texture of its paint.
 * @param {string} paint
 * @param {{x: number, y: number, width: number, height: number}} box
 * @param {Row} [row]
 */
export function paintedBox(paint, box, row) {
  const height = Math.min(box.height, 12);
  return [
    svg("rect", { class: `span ${paint}`, ...box, rx: 2, "data-row": row?.index }),
    TEXTURES.has(paint) && svg("rect", { ...box, y: box.y + box.height - height, height, fill: `url(#texture-${paint})` }),
  ];
}

/**
 * Returns the paints that are in use, each with its meaning.
 * @param {Set<string>} used
 */
export function legendEntries(used) {
  const entries = compared
    ? [...SIGNS.keys()].map((status) => [status, signed(status, status)])
    : [...colouredTypes.map((type, place) => [`type-${place}`, shorten(type, 24)]), ["ok", "other types"]];
  return entries.filter(([paint]) => used.has(paint));
}
