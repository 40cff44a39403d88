// Exports the table as CSV, in which no name can become a spreadsheet formula.

import { fullTitle } from "./columns.js";
import { inert } from "./dom.js";
import { AT_CLOCK } from "./format.js";
import { state } from "./state.js";
import { unitOf } from "./units.js";

/** @import { Column } from "./columns.js" */
/** @import { Row } from "./types.js" */

// A spreadsheet treats a cell as a formula if it starts with = + - or @, or their full-width forms.
// One that splits at semicolons, as in much of Europe, starts a new cell after each, even within quotes.
const FORMULA_START = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

/** @type {Column[]} These are always exported. The page shows them within other cells. */
const EXTRA_COLUMNS = [
  { title: "Kind", value: (row) => row.kind },
  { title: "Unit", value: (row) => (unitOf(row) === AT_CLOCK ? `us at ${state.clock} MHz` : unitOf(row)) },
];

/** @param {string | number | undefined} value */
function csvField(value) {
  if (value === undefined) return "";
  if (typeof value === "number") return String(Number(value.toPrecision(12)));
  return `"${inert(value).replace(FORMULA_START, "$1'").replaceAll('"', '""')}"`;
}

/**
 * Numbers are written without a unit, which has a column of its own.
 * @param {Column[]} columns
 * @param {Row[]} list
 */
export function csvText(columns, list) {
  const all = columns.toSpliced(1, 0, ...EXTRA_COLUMNS);
  const head = all.map((column) => fullTitle(column) + (column.percentage ? " (%)" : ""));
  const lines = [head, ...list.map((row) => all.map((column) => column.value(row)))];
  // Without the byte order mark, Excel does not read UTF-8.
  return `\uFEFF${lines.map((line) => `${line.map(csvField).join(",")}\r\n`).join("")}`;
}
