// The panel that describes each side: its runs, the time of an inference and its set-up.

import { compared, sides, total } from "./data.js";
import { amount, counted, UNKNOWN } from "./format.js";
import { historyScale } from "./history.js";
import { measure } from "./units.js";
import { hint, panel, sideLabel, smallTable } from "./widgets.js";

/** @import { Side } from "./types.js" */
/** @import { Figure, Measure } from "./units.js" */

/** @type {[string, Figure][]} */
export const FIGURES = [
  ["Average", "mean"],
  ["Standard deviation", "stddev"],
  ["Minimum", "min"],
  ["Median", "median"],
  ["Tail (p95)", "p95"],
  ["Tail (p99)", "p99"],
  ["Maximum", "max"],
];

/**
 * Keeps the lines of a table that some side has a value for.
 * @param {string[][]} lines
 */
export const knownLines = (lines) => lines.filter(([, ...values]) => values.some((value) => value !== UNKNOWN));

/**
 * Returns a line of a table for each figure that a side has.
 * @param {(Pick<Measure, "unit" | "get"> | undefined)[]} measures One for each side.
 */
export function figureLines(measures) {
  return knownLines(
    FIGURES.map(([title, figure]) => {
      const like = measures.findLast(Boolean)?.get(figure === "stddev" ? "stddev" : "mean");
      return [title, ...measures.map((m) => amount(m?.get(figure), m?.unit ?? "", like))];
    }),
  );
}

/**
 * Returns the figures of a whole inference: the total's, or those of the operators' sum.
 * @param {Side} side
 * @param {number} index
 */
function inferenceMeasure(side, index) {
  const { summed, series } = side;
  if (total || !summed) return total && measure(total, index);
  const { unit, factor } = historyScale(series[0]);
  return { unit, get: (/** @type {Figure} */ figure) => summed[figure] && summed[figure] * factor };
}

export function sidesPanel() {
  /** @type {(title: string, value: (side: Side) => string | number | undefined) => string[]} */
  const line = (title, value) => [title, ...sides.map(value).map((v) => (typeof v === "number" ? counted(v) : (v ?? UNKNOWN)))];
  const facts = [...new Set(sides.flatMap((side) => Object.keys(side.facts ?? {})))];
  const measures = sides.map(inferenceMeasure);
  const lines = knownLines([
    line("Runs", (side) => side.runs),
    line("Inferences", (side) => side.inferences),
    line("Warmup dropped", (side) => (side.inferences ? side.warmup : undefined)),
    ...figureLines(measures),
    line("Format", (side) => side.format),
    line("Partitions", (side) => side.partitions),
    ...facts.map((key) => line(key.charAt(0).toUpperCase() + key.slice(1), (side) => side.facts?.[key])),
  ]);
  const timed = measures.filter((m) => m !== undefined);
  return panel(
    "sides",
    compared ? "The two sides" : "The runs",
    smallTable("sides", ["", ...sides.map((_, i) => sideLabel(i))], lines),
    hint(
      timed.length > 0 && `Times are those of one inference: ${total ? total.label : "the sum of its operators"}.`,
      timed.some((m) => m.get("p95") === undefined) && "A tail time needs the samples of 20 inferences.",
    ),
  );
}
