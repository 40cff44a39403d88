// The table's columns: what each sorts by, shows and exports.

import { compared, layerMetrics, orderOf, rows, sideNames, sides, signedChange, signedInterval } from "./data.js";
import { el } from "./dom.js";
import { amount, countText, percent, shorten, signedAmount, signedPercent, UNKNOWN } from "./format.js";
import { metricHeading } from "./metrics.js";
import { figureText } from "./statistics.js";
import { deltaOf, figuresOf, judgedFigure, latestFigures, shareOf, unitOf } from "./units.js";
import { badges, cellText, changeText, MAX_WRAPPED_NAME, nameButton, severityOf, statusWords, withStatus } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { Row } from "./types.js" */
/** @import { Figure } from "./units.js" */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} [side] The side's name, for a column that each side has.
 * @property {(row: Row) => string | number | undefined} value What is exported and, without `rank`, sorted by.
 * @property {(row: Row) => string | number | undefined} [rank]
 * @property {(row: Row) => unknown} [has] Replaces `value` in deciding whether a case has the column.
 * @property {(row: Row) => Child | Child[]} [show] Without it, the value as text.
 * @property {boolean} [bySeverity] Its `rank` is highest for the worst row, which need not have the highest figure.
 * @property {boolean} [numeric]
 * @property {boolean} [percentage] The value is in percent.
 * @property {boolean} [optional] Hidden at first.
 */

/** @param {number | undefined} fraction */
const inPercent = (fraction) => (fraction === undefined ? undefined : 100 * fraction);

/**
 * @param {(side: number) => Column} make
 * @returns {Column[]}
 */
const perSide = (make) => sides.map((_, side) => ({ numeric: true, side: compared ? sideNames[side].toLowerCase() : undefined, ...make(side) }));

/**
 * @param {string} title
 * @param {Figure} figure
 * @param {boolean} [optional]
 */
function figureColumns(title, figure, optional) {
  return perSide((side) => ({
    title,
    optional,
    value: (row) => figuresOf(row, side)?.get(figure),
    show: (row) => figureText(figuresOf(row, side), figure, latestFigures(row)?.mean),
  }));
}

/**
 * Ranks a row that moved from 0. It has no change in percent, but moved further than any row that has one.
 * @param {Row} row
 */
function changeFromZero(row) {
  if (row.change !== undefined) return undefined;
  return row.status === "regressed" ? Number.MAX_VALUE : row.status === "improved" ? -Number.MAX_VALUE : undefined;
}

/** @returns {Column[]} */
function changeColumns() {
  return [
    { title: "Change", numeric: true, percentage: true, value: (row) => inPercent(signedChange(row)), rank: (row) => row.change ?? changeFromZero(row), bySeverity: true, show: changeText },
    { title: "Interval", numeric: true, optional: true, value: intervalText, rank: (row) => row.interval?.[0] ?? changeFromZero(row), bySeverity: true },
    { title: "Difference", numeric: true, value: deltaOf, show: (row) => signedAmount(deltaOf(row), unitOf(row), latestFigures(row)?.mean) },
    ...perSide((side) => ({
      title: "Judged",
      value: (row) => row.judged && judgedFigure(row, side),
      show: (row) => (row.judged ? amount(judgedFigure(row, side), unitOf(row), latestFigures(row)?.mean) : UNKNOWN),
    })),
  ];
}

/** @param {Row} row */
export function intervalText(row) {
  return signedInterval(row)?.map(signedPercent).join(" to ");
}

/**
 * Adds the kind to the name of a row that is not an operator, since a type and an operator may share a name.
 * @param {Row} row
 */
function nameCell(row) {
  const tag = row.kind !== "operator" && el("span", { class: "kind" }, row.kind);
  return el("div", { class: "named" }, nameButton(row, tag ? 38 : 46), tag);
}

function metricColumns() {
  return [...layerMetrics].flatMap(([title, byLayer]) =>
    perSide((side) => ({
      title: metricHeading(title),
      value: (row) => byLayer.get(row)?.cells[side]?.stats.mean,
      show: (row) => {
        const metric = byLayer.get(row);
        const text = amount(metric?.cells[side]?.stats.mean, "");
        return metric && side === 1 ? withStatus(metric, text) : text;
      },
    })),
  );
}

/** @returns {Column[]} */
const possibleColumns = () => [
  { title: "Name", value: (row) => row.fullLabel, rank: (row) => row.label, show: nameCell },
  { title: "Status", value: (row) => statusWords(row).join(", ") || undefined, rank: severityOf, bySeverity: true, show: badges },
  ...(compared ? changeColumns() : []),
  ...figureColumns("Average", "mean"),
  ...perSide((side) => ({
    title: "Share",
    has: (row) => row.cells[side]?.stats.share,
    percentage: true,
    value: (row) => inPercent(shareOf(row, side)),
    show: (row) => percent(shareOf(row, side)),
  })),
  ...figureColumns("Std dev", "stddev"),
  ...figureColumns("Min", "min"),
  ...figureColumns("Max", "max"),
  ...figureColumns("Median", "median", true),
  ...figureColumns("p95", "p95", true),
  ...perSide((side) => ({ title: "Samples", optional: true, value: (row) => row.cells[side]?.stats.n })),
  ...perSide((side) => ({ title: "Calls", optional: true, value: (row) => row.cells[side]?.stats.calls })),
  ...metricColumns(),
  { title: "Type", value: (row) => row.type },
  { title: "Block", optional: true, value: (row) => row.block, show: (row) => cellText(shorten(row.parent?.label ?? UNKNOWN, MAX_WRAPPED_NAME)) },
  { title: "Provider", optional: true, value: (row) => row.provider },
  { title: "Partition", optional: true, value: (row) => row.partition },
  { title: "Shape", optional: true, value: (row) => row.shape },
  { title: "Precision", optional: true, value: (row) => row.precision },
  { title: "Order", numeric: true, optional: true, value: (row) => (["device", "operator", "kernel"].includes(row.kind) ? orderOf(row) : undefined) },
];

/** Returns the columns that some row of the case has a value for. The first is the name. */
export const caseColumns = () => possibleColumns().filter((column) => rows.some((row) => (column.has ?? column.value)(row) !== undefined));

/** @param {Column} column */
export const fullTitle = (column) => (column.side ? `${column.title}, ${column.side}` : column.title);

/**
 * @param {Column} column
 * @param {Row} row
 */
export function cellContent(column, row) {
  if (column.show) return column.show(row);
  const value = column.value(row);
  if (typeof value === "number") return Number.isInteger(value) ? countText(value) : amount(value, "");
  return value === undefined ? UNKNOWN : cellText(shorten(value, MAX_WRAPPED_NAME));
}
