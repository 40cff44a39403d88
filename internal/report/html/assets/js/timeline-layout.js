// Lays out the timeline's bars, in the unit of its axis.

import { highest, lowest, sum } from "./arithmetic.js";
import { capture, compared, propertiesOf, rowsOf, sideNames, sides, total } from "./data.js";
import { amount, countText } from "./format.js";
import { chosenCalls, hasCalls, layOutCalls } from "./timeline-calls.js";
import { figuresOf, leftOutNote, rowsInOneUnit } from "./units.js";

/** @import { Row } from "./types.js" */

/**
 * What one side shows. `run` is AVERAGE or an index; `inference` is an index into the run's `kept`.
 * @typedef {{run: number, inference: number}} Choice
 */

/** @typedef {{row: Row, start: number, length: number, level: number}} Span */

/**
 * @typedef {object} Lane
 * @property {number} side
 * @property {"operator" | "kernel"} kind
 * @property {Span[]} spans In order of start.
 * @property {number} levels How many levels it takes to stack the spans that overlap.
 * @property {boolean} real Whether the start times come from the trace. If not, the spans are laid end to end.
 * @property {string} [name] The thread or stream, for a lane whose spans are separate calls.
 * @property {number} [busy] How much of such a lane its calls cover.
 * @property {number} [end] When the inference ended, for such a lane.
 * @property {boolean} [missing] It is empty because its rows ran several times, and their separate calls were not kept.
 */

/** @typedef {{lanes: Lane[], unit: string, from: number, to: number, note: string}} Layout */

export const AVERAGE = -1;

const MAX_LEVELS = 6;

/**
 * Returns the entry of the partition list that a row belongs to.
 * @param {Row} row
 * @param {number} side
 */
export function partitionOf(row, side) {
  const { partition, provider } = propertiesOf(row, side);
  return partition ?? provider ?? "";
}

/**
 * Returns a row's length in the chosen inference. If the trace has its start time, that is
 * returned in the row's own unit, with the factor that converts this unit to that of the axis.
 * @param {Row} row
 * @param {number} side
 * @param {Choice} choice
 * @returns {{length: number, start?: number, factor?: number}}
 */
function sampleOf(row, side, { run, inference }) {
  const figures = figuresOf(row, side);
  if (run === AVERAGE) return { length: figures?.mean ?? 0 };
  const samples = row.cells[side]?.runs?.[run];
  if (!figures || !samples) return { length: 0 };
  const values = figures.values(samples);
  if (samples.loose) return { length: sum(values) / values.length };
  const start = samples.starts?.[inference - (samples.starts_from ?? 0)];
  return { length: values[inference], start, factor: values[inference] / samples.shown[inference] };
}

/**
 * Puts spans that overlap, as parallel and nested ones do, on levels of their own.
 * @param {Span[]} spans
 */
function stack(spans) {
  /** @type {number[]} */
  const ends = [];
  for (const span of spans) {
    const slack = Math.max(1e-5 * span.start, 0.02 * span.length); // starts and lengths are rounded
    const free = ends.findIndex((end) => end <= span.start + slack);
    span.level = free >= 0 ? free : Math.min(ends.length, MAX_LEVELS - 1);
    ends[span.level] = Math.max(ends[span.level] ?? 0, span.start + span.length);
  }
  return Math.max(1, ends.length);
}

/**
 * @param {Row[]} list
 * @param {number} side
 * @param {Choice} choice
 * @returns {Omit<Lane, "side" | "kind">}
 */
function layOutLane(list, side, choice) {
  const items = list
    .map((row) => ({ row, order: row.cells[side]?.order ?? 0, ...sampleOf(row, side, choice) }))
    .filter((item) => item.length > 0)
    .sort((a, b) => a.order - b.order);
  // Start times cannot be used if the bars were converted by different factors.
  const factors = items.map((item) => item.factor ?? 1);
  const factor = lowest(factors);
  const real = items.length > 0 && items.every((item) => item.start !== undefined) && highest(factors) < 1.02 * factor;
  // One bar for several calls would show work where there was none, and gaps where there was some.
  const repeated = items.some(({ row }) => (row.cells[side]?.stats.calls ?? 0) > 1);
  if (repeated && choice.run !== AVERAGE && (real || sides.some((_, other) => hasCalls(other)))) return { spans: [], real, levels: 1, missing: true };
  let end = 0;
  const spans = items.map(({ row, length, start = 0 }) => {
    end += length;
    return { row, length, start: real ? start * factor : end - length, level: 0 };
  });
  if (real) spans.sort((a, b) => a.start - b.start || b.length - a.length);
  return { spans, real, levels: real ? stack(spans) : 1 };
}

/**
 * Returns one side's lanes for the rows of a kind: one for each thread or stream, and one for the rows that have no calls.
 * @param {Row[]} list
 * @param {Pick<Lane, "side" | "kind">} place
 * @param {Choice | undefined} choice Of an inference whose calls are to be drawn.
 */
function callLanes(list, { side, kind }, choice) {
  const calls = choice && chosenCalls(side, choice);
  const own = calls?.lanes.filter((lane) => lane.kind === kind) ?? [];
  const { lanes, leftOut } = layOutCalls(own, new Set(list));
  const placed = new Set(own.flatMap((lane) => lane.rows));
  return { lanes: lanes.map((lane) => ({ side, kind, real: true, end: calls?.end, ...lane })), leftOut, rest: list.filter((row) => !placed.has(row.index)) };
}

/** @param {Lane[]} lanes */
function missingNote(lanes) {
  const names = new Set(lanes.filter((lane) => lane.missing).map((lane) => sideNames[lane.side]));
  const why = "the separate calls of this inference were not kept, as in a baseline of format 1 or with very many calls. The run “average” shows each row's sum.";
  return names.size > 0 && `${[...names].join(" and ")}: ${why}`;
}

/** @param {Lane[]} lanes */
function placementNote(lanes) {
  const drawn = lanes.filter((lane) => lane.spans.length > 0);
  if (drawn.length === 0) return lanes.some((lane) => lane.missing) ? "" : "No row took any time in this view.";
  if (drawn.every((lane) => lane.name !== undefined)) return "Each bar is one call, where it ran. An operator's bar includes the calls under it.";
  if (drawn.every((lane) => lane.real)) return "Bars sit at their real start times.";
  if (drawn.some((lane) => lane.real)) return "Lanes marked “end to end” have no start times; the others show real ones.";
  return "There are no start times for this view, so bars are laid end to end.";
}

/**
 * Gives the total of each chosen inference, which the sum of its bars need not reach.
 * @param {Choice[]} choices
 * @param {string} unit That of the axis. A total in another unit is left out.
 */
function totalsNote(choices, unit) {
  const times = choices.flatMap((choice, side) => {
    const samples = total?.cells[side]?.runs?.[choice.run];
    if (!total || capture || !samples || samples.loose || figuresOf(total, side)?.unit !== unit) return [];
    return [`${compared ? `${sideNames[side]} ` : ""}${amount(sampleOf(total, side, choice).length, unit)}`];
  });
  return times.length > 0 && `The whole inference: ${times.join(", ")}.`;
}

/**
 * @param {Choice[]} choices One for each side.
 * @param {string | undefined} partition Undefined for all.
 * @returns {Layout}
 */
export function layOut(choices, partition) {
  const all = [...rowsOf("operator"), ...rowsOf("kernel")];
  const picked = rowsInOneUnit(all);
  const { compare } = new Intl.Collator("en", { numeric: true });
  let lanesLeftOut = 0;
  /** @type {Lane[]} */
  const lanes = /** @type {const} */ (["operator", "kernel"]).flatMap((kind) => {
    const list = picked.rows.filter((row) => row.kind === kind);
    if (list.length === 0) return [];
    const ofKind = sides.flatMap((_, side) => {
      const own = list.filter((row) => partition === undefined || partitionOf(row, side) === partition);
      const calls = callLanes(own, { side, kind }, picked.unit === "us" ? choices[side] : undefined);
      const others = { side, kind, ...layOutLane(calls.rest, side, choices[side]) };
      lanesLeftOut += calls.leftOut;
      return calls.lanes.length > 0 && others.spans.length === 0 && !others.missing ? calls.lanes : [...calls.lanes, others];
    });
    // A thread or stream of the baseline goes right above the current one of that name.
    return ofKind.sort((/** @type {Lane} */ a, /** @type {Lane} */ b) => compare(a.name ?? "", b.name ?? ""));
  });
  const spans = lanes.flatMap((lane) => lane.spans);
  // Device work may lie outside its inference, at either end.
  const ends = partition === undefined ? lanes.flatMap((lane) => lane.end ?? []) : [];
  const from = Math.min(partition === undefined || spans.length === 0 ? 0 : Infinity, lowest(spans.map((span) => span.start)));
  const last = Math.max(highest(ends), highest(spans.map((span) => span.start + span.length)));
  const to = last > from ? last : from + 1;
  const notes = [
    totalsNote(choices, picked.unit),
    placementNote(lanes),
    ends.length > 0 && "A dashed line marks the end of the inference on the host.",
    missingNote(lanes),
    lanesLeftOut > 0 && `The least busy threads or streams are left out (${countText(lanesLeftOut)}).`,
    leftOutNote(all, picked),
  ];
  return { lanes, unit: picked.unit, from, to, note: notes.filter(Boolean).join(" ") };
}
