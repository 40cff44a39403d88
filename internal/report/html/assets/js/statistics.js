// A row's descriptive statistics, as lines of a table.

import { amount, differenceAmount, UNKNOWN } from "./format.js";

/** @import { Figure, Figures } from "./units.js" */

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
 * @param {Figures | undefined} figures
 * @param {Figure} figure
 * @param {number | undefined} mean Chooses the multiple (µs, ms), so that all of a row's figures share one.
 */
export function figureText(figures, figure, mean) {
  return (figure === "stddev" ? differenceAmount : amount)(figures?.get(figure), figures?.unit ?? "", mean);
}

/**
 * Keeps the lines of a table that some side has a value for.
 * @param {string[][]} lines
 */
export const linesWithValues = (lines) => lines.filter(([, ...values]) => values.some((value) => value !== UNKNOWN));

/**
 * Returns a line for each figure: its title, and its value on each side.
 * @param {(Figures | undefined)[]} perSide
 */
export function figureLines(perSide) {
  const mean = perSide.findLast(Boolean)?.get("mean");
  return FIGURES.map(([title, figure]) => [title, ...perSide.map((figures) => figureText(figures, figure, mean))]);
}
