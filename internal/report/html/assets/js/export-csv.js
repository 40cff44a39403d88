// Writes the table as CSV that a spreadsheet reads as data.

import { fullTitle } from "./columns.js";
import { inert } from "./dom.js";
import { unitOf } from "./units.js";

/** @import { Column } from "./columns.js" */
/** @import { Row } from "./types.js" */

// A spreadsheet takes a cell for a formula by its first sign, in full width too. One that splits
// at semicolons, as in much of Europe, starts a cell after each of them whatever the quotes.
const FORMULA_START = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

/** @type {Column[]} What the page shows within other cells. */
const ALWAYS = [
  { title: "Kind", value: (row) => row.kind },
  { title: "Unit", value: unitOf },
];

/** @param {string | number | undefined} value */
function csvField(value) {
  if (value === undefined) return "";
  if (typeof value === "number") return String(Number(value.toPrecision(12)));
  return `"${inert(value).replace(FORMULA_START, "$1'").replaceAll('"', '""')}"`;
}

/**
 * Numbers are plain, in the unit that a column of its own gives.
 * @param {Column[]} columns
 * @param {Row[]} list
 */
export function csvText(columns, list) {
  const all = columns.toSpliced(1, 0, ...ALWAYS);
  const head = all.map((column) => fullTitle(column) + (column.percentage ? " (%)" : ""));
  const lines = [head, ...list.map((row) => all.map((column) => column.value(row)))];
  // Without the byte order mark, Excel does not read UTF-8.
  return `\uFEFF${lines.map((line) => `${line.map(csvField).join(",")}\r\n`).join("")}`;
}
