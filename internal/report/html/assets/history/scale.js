// Chooses the limits of a chart's value axis.

import { clamp, highest, lowest } from "../js/arithmetic.js";

/** @import { Move, Point } from "./types.js" */

/**
 * Returns the running median of five, which has no spikes of one or two values.
 * @param {number[]} values
 */
function withoutSpikes(values) {
  if (values.length < 5) return values;
  return values.slice(4).map((_, i) => values.slice(i, i + 5).sort((a, b) => a - b)[2]);
}

/**
 * Returns limits that hold every lasting level. Spikes and the band widen them only so far, and
 * they are at least 5% apart, so that a steady series looks steady.
 * @param {Point[]} points
 * @param {Move[]} moves
 */
export function valueLimits(points, moves) {
  const values = points.map(({ value }) => value);
  const levels = [...withoutSpikes(values), ...moves.flatMap(({ before, after }) => [before, after])];
  const [least, most] = [lowest(levels), highest(levels)];
  const size = Math.max(Math.abs(least), Math.abs(most));
  const reach = Math.max(most - least, 0.25 * size) || Infinity;
  const near = (/** @type {number} */ value) => clamp(value, least - reach, most + reach);
  const kept = [...levels, ...values.filter((value) => near(value) === value)];
  const low = Math.min(lowest(kept), near(lowest(withoutSpikes(points.map((point) => point.low)))));
  const high = Math.max(highest(kept), near(highest(withoutSpikes(points.map((point) => point.high)))));
  const margin = Math.max(0.06 * (high - low), (0.05 * size - (high - low)) / 2) || 1;
  return { low: low < 0 ? low - margin : Math.max(0, low - margin), high: high + margin };
}
