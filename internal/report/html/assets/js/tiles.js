// The tiles with the main figures, at the top of the summary.

import { groupBy } from "./arithmetic.js";
import { capture, compared, deviceTotal, independent, lastSide, orderOf, rowsOf, sides, total } from "./data.js";
import { el } from "./dom.js";
import { amount, countText } from "./format.js";
import { figuresOf, judgedFigure, latestFigures } from "./units.js";
import { badges, changeText, isOnlyNoted, mainStatus, SIGNS, withSign } from "./widgets.js";

/** @import { Row } from "./types.js" */

const MAX_TOKEN_TILES = 6;

/**
 * @param {Row} row
 * @param {string} [role] A title for the row, such as "Whole model".
 */
function rowTile(row, role) {
  const now = latestFigures(row);
  const before = compared && row.cells[lastSide] ? figuresOf(row, 0) : undefined;
  const reference = row.tile === "size" ? undefined : now?.mean; // "3.23 MiB" is easier to read than "3,309 KiB"
  // A rate's unit is not repeated: it is long, and always the same for both figures.
  const beside = before ? `from ${amount(judgedFigure(row, 0), before.unit.includes("/") ? "" : before.unit, reference)}` : row.tile === "size" ? "" : capture ? "over the capture" : "on average";
  return el(
    "div",
    { class: "card tile" },
    el("h2", {}, el("b", { class: row.tile }, role ?? row.label), role && ` ${row.label}`),
    el("p", { class: "figure" }, amount(row.judged ? judgedFigure(row, lastSide) : now?.mean, now?.unit ?? ""), " ", el("span", { class: "hint" }, beside)),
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
    const same = byStatus.get(status);
    return same ? [el("span", { class: `badge ${same.every(isOnlyNoted) ? "note" : status}` }, withSign(status, `${countText(same.length)} ${status}`, same))] : [];
  });
  const [before, now] = [0, lastSide].map((side) => list.filter((row) => row.cells[side]).length);
  const figure = el("p", { class: "figure" }, countText(now), " ", before !== now && el("span", { class: "hint" }, `from ${countText(before)}`));
  return el("div", { class: "card tile" }, el("h2", {}, el("b", {}, title)), figure, el("p", {}, counts));
}

const BOUNDS = { host: "The host", device: "The device", both: "Both" };

/** Returns nothing if the trace does not say what limits its speed. */
function boundTile() {
  const [before, now] = [sides[0].bound, sides[lastSide].bound];
  if (!now) return undefined;
  const reasons = /** @type {const} */ (["busy", "wait"]).flatMap((group) => rowsOf("metric").filter((row) => row.tile === group && row.cells[lastSide]));
  return el(
    "div",
    { id: "bound", class: "card tile" },
    el("h2", {}, el("b", {}, "Bound by")),
    el("p", { class: "figure" }, BOUNDS[now], " ", before && before !== now && el("span", { class: "hint" }, `was ${BOUNDS[before].toLowerCase()}`)),
    reasons.map((row) => el("p", { class: "hint" }, `${row.label} ${amount(judgedFigure(row, lastSide), row.unit)}`)),
  );
}

export function tiles() {
  const metrics = rowsOf("metric");
  const host = metrics.find((row) => row.host);
  const inGroup = (/** @type {Row["tile"]} */ group) => metrics.filter((row) => row.tile === group).sort((a, b) => orderOf(a) - orderOf(b));
  return [
    total && rowTile(total, deviceTotal ? "On the host" : "Whole model"),
    deviceTotal && rowTile(deviceTotal),
    boundTile(),
    host && rowTile(host, "Host call"),
    ...inGroup("tokens").slice(0, MAX_TOKEN_TILES).map((row) => rowTile(row)),
    rowsOf("operator").length > 0 && countTile(rowsOf("operator"), independent ? "Benchmarks" : "Operators"),
    rowsOf("kernel").length > 0 && countTile(rowsOf("kernel"), "Device kernels"),
    ...inGroup("size").map((row) => rowTile(row)),
  ];
}
