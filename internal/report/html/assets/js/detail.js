// The panel with all the details of the selected row, and the reason for its status.

import { intervalText } from "./columns.js";
import { capture, compared, deviceTotal, layerMetrics, propertiesOf, sides, signedChange } from "./data.js";
import { distribution } from "./distribution.js";
import { byId, el, fill, sentence } from "./dom.js";
import { amount, AT_CLOCK, countText, percent, signedPercent, UNKNOWN } from "./format.js";
import { metricHeading, metricText } from "./metrics.js";
import { on, state } from "./state.js";
import { figureLines, linesWithValues } from "./statistics.js";
import { budgetText, figuresOf, judgedFigure, shareOf, unitOf } from "./units.js";
import { badges, beforeAndAfter, entryPairs, sideLabel, smallTable } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { Properties, Row, Stats } from "./types.js" */

/** @typedef {[string, Child]} Pair */

const EFFECTS = new Map([
  ["fail", "fails the gate"],
  ["warn", "warns"],
  ["note", "is only noted"],
]);

/** @param {Pair[]} pairs Those without a value are left out. */
function pairList(pairs) {
  const known = pairs.filter(([, value]) => value);
  return known.length > 0 && el("dl", { class: "pairs" }, known.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
}

/**
 * @param {Row} row
 * @returns {Pair[]}
 */
function judgement(row) {
  const interval = intervalText(row);
  const inCycles = row.judged_in === "cycles" ? ", in cycles" : "";
  return [
    ["Judged change", row.change !== undefined && signedPercent(signedChange(row)) + (interval ? ` (${interval})` : "") + inCycles],
    ["Judged figures", row.judged && [0, 1].map((side) => amount(judgedFigure(row, side), unitOf(row))).join(" → ")],
    ["Threshold", row.threshold !== undefined && percent(row.threshold)],
    ["Spread", row.spread_change !== undefined && `${amount(row.spread_change, "")} times the baseline's`],
    ["Budget", budgetText(row)],
    ["Effect", EFFECTS.get(row.level ?? "") ?? (row.contributes && "contributes to the slower total")],
  ];
}

/** In a trace of both a host and a device, an operator has a row for each. */
const WHOSE_TIME = new Map([
  ["block", "the device work that was launched inside it"],
  ["device", "the device work that this operator launched"],
  ["operator", "its own time on the host"],
]);

/** @param {Row} row */
const kindText = ({ kind }) => (deviceTotal && WHOSE_TIME.has(kind) ? `${kind}: ${WHOSE_TIME.get(kind)}` : kind);

/**
 * @param {Row} row
 * @returns {Pair[]}
 */
function propertyPairs(row) {
  const own = row.cells.flatMap((cell, side) => (cell ? [propertiesOf(row, side)] : []));
  /** @type {(name: string, read: (properties: Properties) => string | undefined) => Pair} */
  const pair = (name, read) => [name, beforeAndAfter(own.map(read))];
  return [
    ["Full name", !row.label.endsWith(row.fullLabel) && el("code", {}, row.fullLabel)],
    ["Kind", kindText(row)],
    ["Was named", row.was],
    ["Block", row.block],
    [row.kind === "metric" ? "Layer" : row.kind === "kernel" ? "Mostly launched by" : "Operator", row.of],
    ["Better", row.better === "higher" && "when higher"],
    pair("Type", (p) => p.type),
    pair("Provider", (p) => p.provider),
    pair("Partition", (p) => p.partition),
    pair("Shape", (p) => p.shape),
    pair("Precision", (p) => p.precision),
    ...entryPairs(own.map((p) => p.attributes)),
    ...[...layerMetrics].map(([title, byLayer]) => /** @type {Pair} */ ([metricHeading(title), byLayer.has(row) && metricText(byLayer.get(row))])),
  ];
}

/** @param {Row} row */
function figureTable(row) {
  /** @type {(title: string, write: (stats: Stats) => string) => string[]} */
  const line = (title, write) => [title, ...row.cells.map((cell) => (cell ? write(cell.stats) : UNKNOWN))];
  const lines = linesWithValues([
    ...figureLines(sides.map((_, side) => figuresOf(row, side))),
    ["Share", ...sides.map((_, side) => percent(shareOf(row, side)))],
    line("Samples", (stats) => (stats.n ? countText(stats.n) : UNKNOWN)),
    line(capture ? "Calls" : "Calls per inference", (stats) => amount(stats.calls, "")),
  ]);
  return smallTable("", compared ? ["", sideLabel(0), sideLabel(1)] : [], lines);
}

function drawDetail() {
  const row = state.selected;
  fill(
    byId("detail"),
    el("h3", {}, el("code", {}, row.label), " ", badges(row)),
    row.why && el("p", { id: "why" }, unitOf(row) === AT_CLOCK && el("b", {}, "As judged, without the typed clock: "), sentence(row.why)),
    pairList(judgement(row)),
    distribution(row),
    figureTable(row),
    pairList(propertyPairs(row)),
  );
}

export function setUpDetail() {
  drawDetail();
  on("case", drawDetail);
  on("selection", drawDetail);
  on("units", drawDetail);
}
