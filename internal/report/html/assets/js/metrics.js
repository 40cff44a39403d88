// Panels for rows that are not parts of a total: independent benchmarks, metrics, and the metrics of layers.

import { clamp, highest } from "./arithmetic.js";
import { compared, lastSide, layerMetrics, orderOf, rowsOf, sides, signedChange, signedInterval } from "./data.js";
import { el } from "./dom.js";
import { amount, countText, signedPercent, UNKNOWN } from "./format.js";
import { figuresOf, judgedFigure, latestFigures, meanOf } from "./units.js";
import { badges, bar, beforeAndAfter, changeText, changeWithStatus, hint, nameButton, panel, severityOf, sideLabel, smallTable, toneOf, track, wide, withStatus } from "./widgets.js";

/** @import { Row } from "./types.js" */

const MAX_CHANGES = 16;
const MAX_LINES = 8;

/**
 * Writes a row's judged figure or mean on each side, in one multiple.
 * @param {Row} row
 */
export function sideTexts(row) {
  const reference = latestFigures(row)?.mean;
  return sides.map((_, side) => {
    const figures = figuresOf(row, side);
    return figures ? amount(judgedFigure(row, side), figures.unit, reference) : UNKNOWN;
  });
}

/**
 * Draws a change from a centre line, with its interval.
 * @param {Row} row
 * @param {number} most The change that fills one half.
 */
function changeTrack(row, most) {
  const at = (/** @type {number} */ change) => clamp(0.5 + change / most / 2, 0, 1);
  const range = signedInterval(row);
  return track(
    bar("link", 0.5, 0.5),
    row.change !== undefined && bar(`step ${toneOf(row)}`, 0.5, at(signedChange(row) ?? 0)),
    range && bar("whisker", at(range[0]), at(range[1])),
  );
}

/**
 * Picks the rows most worth seeing: by level, then those that moved, then in the trace's order.
 * @param {Row[]} all
 * @param {number} most
 */
function mostNotable(all, most) {
  const size = (/** @type {Row} */ row) => (all.length > most ? Math.abs(row.change ?? 0) : 0);
  const shown = all.toSorted((a, b) => severityOf(b) - severityOf(a) || size(b) - size(a) || orderOf(a) - orderOf(b)).slice(0, most);
  return { shown, omitted: shown.length < all.length && `${shown.length} of ${countText(all.length)}; the table has the rest.` };
}

/**
 * Charts the change of each row. It is the main panel for benchmarks, and for a profile with only metrics.
 * @param {string} id
 * @param {string} title
 * @param {Row[]} all
 */
export function changesPanel(id, title, all) {
  const { shown, omitted } = mostNotable(all, MAX_CHANGES);
  const most = Math.max(0.2, highest(shown.map((row) => Math.abs(row.change ?? 0))));
  const scale = el("div", { class: "scale", "aria-hidden": true }, [signedPercent(-most), "0", signedPercent(most)].map((text) => el("span", {}, text)));
  const table = smallTable(
    "chart changes",
    ["", scale, sideLabel(0), sideLabel(1), "Change", "Status"],
    shown.map((row) => [nameButton(row, 64), changeTrack(row, most), ...sideTexts(row), changeText(row), badges(row)]),
  );
  return wide(panel(id, title, table, hint(shown.some((row) => row.interval) && "Each line is the confidence interval of a change.", omitted)));
}

/**
 * Lists the metrics that belong to no layer. Sizes have tiles, which are enough beside other panels.
 * @param {boolean} leading Whether they are all that the profile has.
 */
export function metricsPanel(leading) {
  const all = rowsOf("metric").filter((row) => !row.of && (leading || row.tile !== "size"));
  if (all.length === 0) return undefined;
  if (leading && compared) return changesPanel("metrics", "Metrics", all);
  const { shown, omitted } = mostNotable(all, leading ? MAX_CHANGES : MAX_LINES);
  const head = compared ? ["", sideLabel(0), sideLabel(1), "Change"] : ["", "Average"];
  const lines = shown.map((row) => [nameButton(row), ...sideTexts(row), ...(compared ? [changeWithStatus(row)] : [])]);
  return panel("metrics", leading ? "Metrics" : "Other metrics", smallTable("", head, lines), hint(omitted));
}

/**
 * Writes a layer's metric as "before → now", or as one value if it stayed the same.
 * @param {Row | undefined} metric
 */
export function metricText(metric) {
  if (!metric) return UNKNOWN;
  const text = beforeAndAfter(metric.cells.map((cell) => amount(cell?.stats.mean, "")));
  return withStatus(metric, text);
}

/**
 * Returns a layer metric's title with its unit.
 * @param {string} title
 */
export function metricHeading(title) {
  const [first] = layerMetrics.get(title)?.values() ?? [];
  const unit = first.unit === "us" ? "µs" : first.unit;
  return unit && !title.includes(unit) ? `${title} (${unit})` : title;
}

export function layerMetricsPanel() {
  const titles = [...layerMetrics.keys()];
  const layers = [...rowsOf("operator"), ...rowsOf("kernel")].filter((row) => titles.some((title) => layerMetrics.get(title)?.has(row)));
  if (layers.length === 0) return undefined;
  const shown = layers.sort((a, b) => meanOf(b, lastSide) - meanOf(a, lastSide)).slice(0, MAX_LINES);
  const node = panel(
    "work",
    "Work, efficiency and throughput",
    smallTable(
      "work",
      ["", compared ? "Time" : "Average", ...titles.map(metricHeading)],
      shown.map((row) => [nameButton(row, 44), sideTexts(row).join(" → "), ...titles.map((title) => metricText(layerMetrics.get(title)?.get(row)))]),
    ),
    hint(shown.length < layers.length && `The ${shown.length} slowest of ${countText(layers.length, "layer")}; the table has the rest.`),
  );
  return wide(node);
}
