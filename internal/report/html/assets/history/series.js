// Unpacks, names, finds and orders series.

import { highest } from "../js/arithmetic.js";

/** @import { Move, Point, Series } from "./types.js" */

/**
 * Returns a series' points from a commit on.
 * @param {Series} series
 * @param {number} first
 */
export function unpack({ points: { runs, exponent, deltas, below, above } }, first) {
  // Dividing keeps whole numbers whole, which multiplying by 0.001 would not.
  const power = 10 ** Math.abs(exponent);
  const real = (/** @type {number} */ n) => (exponent < 0 ? n / power : n * power);
  /** @type {Point[]} */
  const points = [];
  let i = 0;
  let whole = 0;
  for (const [start, length] of runs) {
    for (let at = start; at < start + length; at++, i++) {
      whole += deltas[i];
      if (at >= first) points.push({ at, value: real(whole), low: real(whole - (below?.[i] ?? 0)), high: real(whole + (above?.[i] ?? 0)) });
    }
  }
  return points;
}

/**
 * Returns what stands for a series in the address. Its index would change as the history grows.
 * @param {Series} series
 */
export const seriesKey = (series) => (series.case ? `${series.case}|${series.id}` : series.id);

/** @param {Series} series */
export const seriesTitle = (series) => (series.kind === "total" ? "Whole model" : (series.short ?? series.name));

/** @param {Move} move */
const moveSize = ({ change }) => Math.abs(change ?? Number.MAX_VALUE);

/**
 * Returns the series that have every word of a query, those with the largest step or creep first.
 * @param {Series[]} all
 * @param {string} query
 * @param {number} first Moves before this commit do not count.
 */
export function search(all, query, first) {
  const words = query.toLowerCase().split(/\s+/);
  return all
    .filter((series) => {
      const text = [series.name, seriesTitle(series), series.case, series.kind, series.type].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .map((series) => ({ series, moved: highest([0, ...series.moves.filter(({ to }) => to >= first).map(moveSize)]) }))
    .sort((a, b) => b.moved - a.moved)
    .map(({ series }) => series);
}
