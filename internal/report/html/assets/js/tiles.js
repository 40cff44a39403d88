// The tiles with the main figures, at the top of the summary.

import { groupBy } from "./arithmetic.js";
import { compared, independent, LAST, orderOf, rowsOf, total } from "./data.js";
import { el } from "./dom.js";
import { amount, countText } from "./format.js";
import { figuresOf, judgedFigure, latestFigures } from "./units.js";
import { badges, changeText, mainStatus, SIGNS, withSign } from "./widgets.js";

/** @import { Row } from "./types.js" */

const MAX_TILES = 6;

/**
 * Whether a metric is one of a language model's main figures: time to first token, or a token rate.
 * @param {Row} row
 */
function isLanguageModelMetric(row) {
  return !row.of && (/first.token/i.test(row.name) || /^tok\w*\/s/i.test(row.unit));
}

/**
 * @param {Row} row
 * @param {string} [role] A title for the row, such as "Whole model".
 */
function rowTile(row, role) {
  const now = latestFigures(row);
  const before = compared && row.cells[LAST] ? figuresOf(row, 0) : undefined;
  // A rate's unit is not repeated: it is long, and always the same for both figures.
  const beside = before ? `from ${amount(judgedFigure(row, 0), before.unit.includes("/") ? "" : before.unit, now?.mean)}` : "on average";
  return el(
    "div",
    { class: "card tile" },
    el("h2", { title: row.label }, el("b", {}, role ?? row.label), role && ` ${row.label}`),
    el("p", { class: "figure" }, amount(row.judged ? judgedFigure(row, LAST) : now?.mean, now?.unit ?? ""), " ", el("span", { class: "hint" }, beside)),
    el("p", { class: "hint" }, badges(row), row.change !== undefined && [" judged change ", changeText(row)]),
  );
}

/**
 * @param {Row[]} list
 * @param {string} title
 */
function countTile(list, title) {
  const byStatus = groupBy(list, mainStatus);
  const counts = [...SIGNS.keys()].flatMap((status) => {
    const count = byStatus.get(status)?.length;
    return count ? [el("span", { class: `badge ${status}` }, withSign(status, `${countText(count)} ${status}`))] : [];
  });
  return el("div", { class: "card tile" }, el("h2", {}, el("b", {}, title)), el("p", { class: "figure" }, countText(list.length)), el("p", {}, counts));
}

export function tiles() {
  const metrics = rowsOf("metric");
  const host = metrics.find((row) => row.host);
  return [
    total && rowTile(total, "Whole model"),
    host && rowTile(host, "Host call"),
    ...metrics.filter(isLanguageModelMetric).sort((a, b) => orderOf(a) - orderOf(b)).slice(0, MAX_TILES).map((row) => rowTile(row)),
    rowsOf("operator").length > 0 && countTile(rowsOf("operator"), independent ? "Benchmarks" : "Operators"),
    rowsOf("kernel").length > 0 && countTile(rowsOf("kernel"), "Device kernels"),
  ];
}
