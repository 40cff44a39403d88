// The descriptive figures of a row, as lines of a table.

import { amount, partAmount, UNKNOWN } from "./format.js";

/** @import { Figure, Measure } from "./units.js" */

/** @type {[string, Figure][]} */
const FIGURES = [
  ["Average", "mean"],
  ["Std dev", "stddev"],
  ["Min", "min"],
  ["Median", "median"],
  ["Tail (p95)", "p95"],
  ["Tail (p99)", "p99"],
  ["Max", "max"],
];

/**
 * @param {Measure | undefined} figures
 * @param {Figure} figure
 * @param {number | undefined} mean Sets the multiple, so that a row's figures can be compared.
 */
export function figureText(figures, figure, mean) {
  return (figure === "stddev" ? partAmount : amount)(figures?.get(figure), figures?.unit ?? "", mean);
}

/**
 * Keeps the lines of a table that some side has a value for.
 * @param {string[][]} lines
 */
export const knownLines = (lines) => lines.filter(([, ...values]) => values.some((value) => value !== UNKNOWN));

/**
 * Returns a line for each figure: its title, and its value on each side.
 * @param {(Measure | undefined)[]} perSide
 */
export function figureLines(perSide) {
  const mean = perSide.findLast(Boolean)?.get("mean");
  return FIGURES.map(([title, figure]) => [title, ...perSide.map((figures) => figureText(figures, figure, mean))]);
}
