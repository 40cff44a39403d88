// Loads the page's data and answers questions about the rows of the chosen case.
// The exported variables change with the case, so other modules must not keep what they derive from them.

import { groupBy } from "./arithmetic.js";
import { readPayload } from "./payload.js";

/** @import { Data, Properties, Row, Side } from "./types.js" */

const { cases } = /** @type {Data} */ (await readPayload());

/** @type {Side[]} */
export let sides = [];

/** @type {Row[]} */
export let rows = [];

/** Whether there are two sides. An inspection has one, as has a case that only one side ran. */
export let compared = false;

export let independent = false;

/** The index of the current side, or of the only one. */
export let lastSide = 0;

/** @type {string[]} */
export let sideNames = [];

/** @type {string[]} */
export let sideClasses = [];

/** @type {Row | undefined} */
export let total;

/** @type {Row | undefined} The device's counterpart of the total, in a trace that follows both a host and a device. */
export let deviceTotal;

/** Whether the times are sums over a whole capture, and not those of an inference. */
export let capture = false;

/** @type {Map<string, Map<Row, Row>>} For each kind of layer metric, such as efficiency, the metric's row for each layer that has it. */
export let layerMetrics = new Map();

/** @type {Map<Row["kind"], Row[]>} */
let rowsByKind = new Map();

/** @param {Row["kind"]} kind */
export const rowsOf = (kind) => rowsByKind.get(kind) ?? [];

/**
 * Whether a row is a given one or, if that is a block, lies in it at any depth.
 * @param {Row} row
 * @param {Row | undefined} whole
 * @returns {boolean}
 */
export function isWithin(row, whole) {
  return row === whole || (whole?.kind === "block" && row.parent !== undefined && isWithin(row.parent, whole));
}

/** @param {Row} row */
export const isFlagged = (row) => row.level === "fail" || row.level === "warn";

/**
 * Returns a row's type, provider and so on, as one side has them.
 * @param {Row} row
 * @param {number} side
 * @returns {Properties}
 */
export const propertiesOf = (row, side) => row.cells[side]?.own ?? row;

/**
 * Returns a row's position in execution order.
 * @param {Row} row
 */
export const orderOf = (row) => (row.cells[lastSide] ?? row.cells[0])?.order ?? 0;

/**
 * Converts a judged change, in which positive means worse, to one in which positive means larger.
 * @param {Row} row
 * @param {number | undefined} change
 */
export function signedChange(row, change = row.change) {
  return change && row.better === "higher" ? -change : change;
}

/**
 * Returns the confidence interval of a row's signedChange, low end first.
 * @param {Row} row
 */
export function signedInterval(row) {
  return row.interval?.map((end) => signedChange(row, end) ?? 0).sort((a, b) => a - b);
}

/**
 * Returns what a layer's metric measures: its name without the layer's.
 * @param {Row} row
 */
function metricTitle(row) {
  return row.name.replace(row.of ?? "", "").replace(/^[\s:/·|-]+|[\s:/·|-]+$/g, "") || row.name;
}

/** Links each layer metric to its layer. Where layers share a name, they are paired in execution order. */
function linkLayerMetrics() {
  /** @param {Row[]} list */
  const inOrder = (list) => list.sort((a, b) => orderOf(a) - orderOf(b));
  const metrics = rowsOf("metric").filter((row) => row.of);
  const layers = groupBy(metrics.length ? inOrder([...rowsOf("operator"), ...rowsOf("kernel")]) : [], (row) => row.name);
  /** @type {Map<string, Map<Row, Row>>} */
  const byTitle = new Map();
  for (const [title, same] of groupBy(metrics, metricTitle)) {
    const byLayer = new Map();
    for (const [name, repeats] of groupBy(same, (row) => row.of ?? "")) {
      const owners = layers.get(name) ?? [];
      inOrder(repeats).forEach((metric, k) => owners[k] && byLayer.set(owners[k], metric));
    }
    if (byLayer.size) byTitle.set(title, byLayer);
  }
  return new Map([...byTitle].sort(([a], [b]) => a.localeCompare(b, "en")));
}

/** Gives each row its parent. A link that would close a circle is left out. */
function linkBlocks() {
  const blocks = new Map(rowsOf("block").filter((row) => !row.of).map((row) => [row.name, row])); // the others are one operator's work
  for (const row of rows) {
    const parent = row.block ? blocks.get(row.block) : undefined;
    if (parent && !isWithin(parent, row)) row.parent = parent;
  }
}

/**
 * Points the exported variables at a case.
 * @param {number} place
 */
export function loadCase(place) {
  ({ sides, rows } = cases[place]);
  rows.forEach((row, index) => {
    const base = `${row.kind}:${row.name}`;
    const repeat = row.id.startsWith(`${base}#`) ? ` ${row.id.slice(base.length)}` : "";
    row.index = index;
    row.fullLabel = (row.name || "(no name)") + repeat;
    row.label = row.short_name ? row.short_name + repeat : row.fullLabel;
  });
  compared = sides.length === 2;
  independent = sides.some((side) => side.independent);
  lastSide = sides.length - 1;
  sideNames = sides.map((side) => side.name);
  sideClasses = sideNames.map((name) => (name === "Baseline" ? "baseline" : "current"));
  rowsByKind = groupBy(rows, (row) => row.kind);
  total = rowsOf("total")[0];
  deviceTotal = rows.find((row) => row.tile === "device");
  capture = sides.some((side) => side.capture);
  linkBlocks();
  layerMetrics = linkLayerMetrics();
}

loadCase(0);
