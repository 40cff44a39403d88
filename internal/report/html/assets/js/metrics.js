// Panels for rows that add up to nothing: separate benchmarks, metrics, and the metrics of layers.

import { compared, LAST, layerMetrics, movement, movementRange, orderOf, rowsOf, sides } from "./data.js";
import { el } from "./dom.js";
import { amount, counted, shorten, signedPercent, UNKNOWN } from "./format.js";
import { clamp, highest } from "./arithmetic.js";
import { judgedOf, latest, meanOf, measure } from "./units.js";
import { badges, bar, beforeAndAfter, changeText, hint, marked, markedChange, nameButton, panel, sideLabel, SIGNS, smallTable, toneOf, track, wide } from "./widgets.js";

/** @import { Row } from "./types.js" */

const MAX_CHANGES = 16;
const MAX_LINES = 8;

/**
 * Writes a row's judged figure or mean on each side, in one multiple.
 * @param {Row} row
 */
function sidesOf(row) {
  const like = latest(row)?.mean;
  return sides.map((_, side) => {
    const figures = measure(row, side);
    return figures ? amount(judgedOf(row, side), figures.unit, like) : UNKNOWN;
  });
}

/**
 * Draws a change from a centre line, with its interval.
 * @param {Row} row
 * @param {number} most The change that fills one half.
 */
function changeTrack(row, most) {
  const at = (/** @type {number} */ change) => clamp(0.5 + change / most / 2, 0, 1);
  const range = movementRange(row);
  return track(
    bar("link", 0.5, 0.5),
    row.change !== undefined && bar(`step ${toneOf(row)}`, 0.5, at(movement(row) ?? 0)),
    range && bar("whisker", at(range[0]), at(range[1])),
  );
}

/**
 * Picks the rows most worth seeing: by level, then those that moved, then in the trace's order.
 * @param {Row[]} all
 * @param {number} most
 */
function notable(all, most) {
  const level = (/** @type {Row} */ row) => ["note", "warn", "fail"].indexOf(row.level ?? "");
  const status = (/** @type {Row} */ row) => [...SIGNS.keys()].indexOf(row.status);
  const size = (/** @type {Row} */ row) => (all.length > most ? Math.abs(row.change ?? 0) : 0);
  const shown = all.toSorted((a, b) => level(b) - level(a) || status(a) - status(b) || size(b) - size(a) || orderOf(a) - orderOf(b)).slice(0, most);
  return { shown, cut: shown.length < all.length && `${shown.length} of ${counted(all.length)}; the table has all.` };
}

/**
 * Charts the change of each row, where such rows are what was compared.
 * @param {string} id
 * @param {string} title
 * @param {Row[]} all
 */
export function changesPanel(id, title, all) {
  const { shown, cut } = notable(all, MAX_CHANGES);
  const most = Math.max(0.2, highest(shown.map((row) => Math.abs(row.change ?? 0))));
  const scale = el("div", { class: "scale", "aria-hidden": true }, [signedPercent(-most), "0", signedPercent(most)].map((text) => el("span", {}, text)));
  const table = smallTable(
    "chart changes",
    ["", scale, sideLabel(0), sideLabel(1), "Change", "Status"],
    shown.map((row) => [nameButton(row, 64), changeTrack(row, most), ...sidesOf(row), changeText(row), badges(row)]),
  );
  return wide(panel(id, title, table, hint(shown.some((row) => row.interval) && "A line is the interval of a change.", cut)));
}

/**
 * Lists the metrics that belong to no layer.
 * @param {boolean} leading Whether they are all that the profile has.
 */
export function metricsPanel(leading) {
  const all = rowsOf("metric").filter((row) => !row.of);
  if (all.length === 0) return undefined;
  if (leading && compared) return changesPanel("metrics", "Metrics", all);
  const { shown, cut } = notable(all, leading ? MAX_CHANGES : MAX_LINES);
  const head = compared ? ["", sideLabel(0), sideLabel(1), "Change"] : ["", "Average"];
  const lines = shown.map((row) => [nameButton(row), ...sidesOf(row), ...(compared ? [markedChange(row)] : [])]);
  return panel("metrics", leading ? "Metrics" : "Other metrics", smallTable("", head, lines), hint(cut));
}

/**
 * Writes a layer's metric as "before → now", or as one value if it stayed the same.
 * @param {Row | undefined} metric
 */
export function metricText(metric) {
  if (!metric) return UNKNOWN;
  const text = beforeAndAfter(metric.cells.map((cell) => amount(cell?.stats.mean, "")));
  return marked(metric, text);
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

export function workPanel() {
  const titles = [...layerMetrics.keys()];
  const layers = [...rowsOf("operator"), ...rowsOf("kernel")].filter((row) => titles.some((title) => layerMetrics.get(title)?.has(row)));
  if (layers.length === 0) return undefined;
  const shown = layers.sort((a, b) => meanOf(b, LAST) - meanOf(a, LAST)).slice(0, MAX_LINES);
  const node = panel(
    "work",
    "Work, efficiency and throughput",
    smallTable(
      "work",
      ["", compared ? "Time" : "Average", ...titles.map((title) => shorten(metricHeading(title), 60))],
      shown.map((row) => [nameButton(row, 44), sidesOf(row).join(" → "), ...titles.map((title) => metricText(layerMetrics.get(title)?.get(row)))]),
    ),
    hint(shown.length < layers.length && `The ${shown.length} slowest of ${counted(layers.length, "layer")}; the table has all.`),
  );
  return wide(node);
}
