// A row's samples on each side, as histograms over one axis.

import { clamp, highest, lowest, ticks } from "./arithmetic.js";
import { compared, sideClasses, sideNames, sides } from "./data.js";
import { el, fillToWidth, svg } from "./dom.js";
import { amount, countText, tickLabels } from "./format.js";
import { figuresOf, unitOf } from "./units.js";
import { hint } from "./widgets.js";

/** @import { Row } from "./types.js" */

/**
 * @typedef {object} Distribution
 * @property {number} side
 * @property {number[]} values The samples that the page holds or, if the runs have only summaries, each run's mean.
 * @property {boolean} summary
 * @property {number} n
 * @property {number} mean
 * @property {number[]} range The extremes, if known.
 * @property {number[]} box The quartiles if known, or else the mean ± one standard deviation.
 */

const HISTOGRAM = { caption: 16, bins: 40, whisker: 18, axis: 18, margin: 8, binWidth: 9 };

/**
 * @param {Row} row
 * @param {number} side
 * @returns {Distribution[]}
 */
function distributionOf(row, side) {
  const cell = row.cells[side];
  const figures = figuresOf(row, side);
  if (!cell || !figures) return [];
  const runs = (cell.runs ?? []).filter((samples) => samples !== null);
  const summary = runs.every((samples) => samples.mean);
  const values = summary && runs.length < 2 ? [] : runs.filter((samples) => summary || !samples.mean).flatMap((samples) => figures.values(samples));
  const { mean } = figures;
  const [min, max, stddev] = [figures.get("min"), figures.get("max"), figures.get("stddev")];
  const quartiles = cell.quartiles?.map((value) => (value * mean) / (cell.stats.mean || 1));
  const box = quartiles ?? (stddev ? [Math.max(mean - stddev, min ?? 0), Math.min(mean + stddev, max ?? Infinity)] : []);
  return [{ side, values, summary, n: cell.stats.n ?? 0, mean, range: min !== undefined && max !== undefined ? [min, max] : [], box }];
}

/** @param {Distribution} samples */
function distributionCaption({ values, summary, n }) {
  if (summary) return values.length ? `the averages of ${countText(values.length, "run")}` : "a summary, without samples";
  return values.length < n ? `${countText(values.length)} of ${countText(n, "sample")}` : countText(values.length, "sample");
}

/**
 * @param {number[]} values
 * @param {(value: number) => number} x
 * @param {number} floor
 */
function drawBins(values, x, floor) {
  const { binWidth } = HISTOGRAM;
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const value of values) {
    const bin = Math.round(x(value) / binWidth);
    counts.set(bin, (counts.get(bin) ?? 0) + 1);
  }
  const most = Math.max(3, highest([...counts.values()]));
  return [...counts].map(([bin, count]) => {
    const height = Math.max(2, (count / most) * (HISTOGRAM.bins - 4));
    return svg("rect", { class: "bin", x: (bin - 0.5) * binWidth + 1, y: floor - height, width: binWidth - 2, height });
  });
}

/**
 * @param {Distribution[]} distributions
 * @param {string} unit
 * @param {number} width
 */
function drawDistributions(distributions, unit, width) {
  const all = distributions.flatMap(({ values, mean, range, box }) => [...values, mean, ...range, ...box]);
  const pad = Math.max(0.04 * (highest(all) - lowest(all)), 0.002 * highest(all)) || 1;
  const [from, to] = [Math.max(0, lowest(all) - pad), highest(all) + pad];
  const x = (/** @type {number} */ value) => HISTOGRAM.margin + ((value - from) / (to - from)) * (width - 2 * HISTOGRAM.margin);
  let bottom = 0;
  const groups = distributions.map((samples) => {
    const { side, values, mean, range, box } = samples;
    const top = bottom;
    const floor = top + HISTOGRAM.caption + (values.length ? HISTOGRAM.bins : 0);
    const y = floor + HISTOGRAM.whisker / 2;
    bottom = floor + HISTOGRAM.whisker + 4;
    return svg(
      "g",
      { class: sideClasses[side] },
      svg("text", { x: 0, y: top + 11 }, compared && svg("tspan", { class: "strong" }, `${sideNames[side]} `), distributionCaption(samples)),
      drawBins(values, x, floor),
      range.length > 0 && svg("path", { class: "trend", d: `M${x(range[0])} ${y - 3}v6m0 -3H${x(range[1])}m0 -3v6` }),
      box.length > 0 && svg("rect", { class: "bin", x: x(box[0]), y: y - 3, width: Math.max(1, x(box[1]) - x(box[0])), height: 6 }),
      svg("path", { class: "mean", d: `M${x(mean)} ${y - 5}l5 5l-5 5l-5 -5z` }, svg("title", {}, `average ${amount(mean, unit)}`)),
    );
  });
  const marks = ticks(from, to, width / 70);
  const axis = tickLabels(marks, unit).flatMap((label, i) => [
    svg("line", { class: "grid", x1: x(marks[i]), x2: x(marks[i]), y1: bottom - 4, y2: bottom + 2 }),
    svg("text", { x: clamp(x(marks[i]), 3.5 * label.length, width - 3.5 * label.length), y: bottom + 13, "text-anchor": "middle" }, label),
  ]);
  const baseLine = svg("line", { class: "grid", x1: 0, x2: width, y1: bottom - 2, y2: bottom - 2 });
  return svg("svg", { width, height: bottom + HISTOGRAM.axis, role: "img", "aria-label": "The distribution of the samples" }, baseLine, axis, groups);
}

/**
 * Returns nothing for a row that has only a single value.
 * @param {Row} row
 */
export function distribution(row) {
  const distributions = sides.flatMap((_, side) => distributionOf(row, side));
  if (distributions.every(({ values, range, box }) => values.length < 2 && box.length === 0 && range[0] === range[1])) return [];
  const box = row.cells.some((cell) => cell?.quartiles) ? "quartiles" : "± one standard deviation";
  return [
    fillToWidth(el("div", { id: "distribution" }), (width) => drawDistributions(distributions, unitOf(row), width)),
    hint("◆ average", distributions.some((s) => s.box.length) && `· box: ${box}`, distributions.some((s) => s.range.length) && "· line: min to max"),
  ];
}
