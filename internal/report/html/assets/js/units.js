// Gives a row's figures in the unit and at the clock that the reader chose.

import { sum } from "./arithmetic.js";
import { lastSide, rows } from "./data.js";
import { on, state } from "./state.js";

/** @import { Row, Samples, Stats } from "./types.js" */

/** @typedef {Exclude<keyof Stats, "n" | "share" | "calls">} Figure */

/** One side's figures of a row, scaled into a unit. */
export class Figures {
  /**
   * @param {string} unit
   * @param {Stats} stats
   * @param {"shown" | "cycles"} series The samples that the stats describe.
   * @param {number} factor
   */
  constructor(unit, stats, series, factor) {
    this.unit = unit;
    this.stats = stats;
    this.series = series;
    this.factor = factor;
    this.mean = stats.mean * factor;
  }

  /** @param {Figure} figure */
  get(figure) {
    const value = this.stats[figure];
    return value && value * this.factor;
  }

  /** @param {Samples} samples */
  values(samples) {
    return (samples[this.series] ?? []).map((value) => value * this.factor);
  }
}

/** @type {Map<Row, (Figures | undefined)[]>} */
const cache = new Map();
// These run before the other listeners, because their modules import this one.
on("units", () => cache.clear());
on("case", () => cache.clear());

/**
 * Returns a row's figures on one side.
 * @param {Row} row
 * @param {number} side
 */
export function figuresOf(row, side) {
  if (!cache.has(row)) cache.set(row, row.cells.map((_, i) => convert(row, i)));
  return cache.get(row)?.[side];
}

/**
 * Converts one side's figures to the reader's unit. The reader's clock never changes a measured time.
 * A row is shown in cycles only if every side has them, so that its sides share a unit.
 * @param {Row} row
 * @param {number} side
 */
function convert(row, side) {
  const cell = row.cells[side];
  if (!cell) return undefined;
  if (row.unit === "cycles" && state.clock && !state.cycles) return new Figures("us", cell.stats, "shown", 1 / state.clock);
  if (cell.cycles && state.cycles && row.cells.every((other) => !other || other.cycles)) {
    return new Figures("cycles", cell.cycles, "cycles", 1);
  }
  if (cell.cycles && cell.derived && state.clock) return new Figures("us", cell.cycles, "cycles", 1 / state.clock);
  return new Figures(row.unit, cell.stats, "shown", 1);
}

/**
 * Returns the current side's figures or, for a row that is gone, the baseline's.
 * @param {Row} row
 */
export const latestFigures = (row) => figuresOf(row, lastSide) ?? figuresOf(row, 0);

/** @param {Row} row */
export const unitOf = (row) => latestFigures(row)?.unit ?? row.unit;

/**
 * Returns a row's mean on one side; a side that lacks it counts as 0.
 * @param {Row} row
 * @param {number} side
 */
export const meanOf = (row, side) => figuresOf(row, side)?.mean ?? 0;

/**
 * Returns the figure that a row's change compares, or its mean if it was not judged in this unit.
 * @param {Row} row
 * @param {number} side
 */
export function judgedFigure(row, side) {
  if (!row.judged || (unitOf(row) !== row.unit && row.judged_in !== "cycles")) return meanOf(row, side);
  // Both figures use the same clock, so one factor converts both to the reader's unit.
  const known = [0, 1].find((at) => row.cells[at]?.stats.mean);
  const factor = known === undefined ? 1 : meanOf(row, known) / (row.cells[known]?.stats.mean ?? 1);
  return factor * (side ? row.judged.current : row.judged.baseline);
}

/** @param {Row} row */
export const deltaOf = (row) => judgedFigure(row, lastSide) - judgedFigure(row, 0);

/**
 * Picks the rows that can share an axis: those in cycles if the reader asked for cycles, and
 * otherwise those in the commoner of time and cycles.
 * @param {Row[]} list
 */
export function rowsInOneUnit(list) {
  const timed = list.filter((row) => unitOf(row) === "us");
  const cycled = list.filter((row) => unitOf(row) === "cycles");
  const cycles = cycled.length > (state.cycles ? 0 : timed.length);
  return { unit: cycles ? "cycles" : "us", rows: cycles ? cycled : timed };
}

/**
 * Describes the rows that rowsInOneUnit left out, or returns "" if there are none.
 * @param {Row[]} all
 * @param {{unit: string, rows: Row[]}} picked
 */
export function leftOutNote(all, picked) {
  const count = all.length - picked.rows.length;
  return count ? `Rows that have no ${picked.unit === "us" ? "time" : "cycles"} are left out (${count}).` : "";
}

/** Says which units the rows offer, and the average clock in MHz behind their derived times. */
export function offeredUnits() {
  const cells = rows.flatMap((row) => row.cells);
  const derived = cells.flatMap((cell) => (cell?.derived && cell.cycles ? [[cell.cycles.mean, cell.stats.mean]] : []));
  const cyclesOnly = rows.some((row) => row.unit === "cycles");
  return {
    cycles: cyclesOnly || cells.some((cell) => cell?.cycles),
    time: rows.some((row) => row.unit === "us" && row.kind !== "metric") || !cyclesOnly,
    clock: cyclesOnly || derived.length > 0,
    ownClock: sum(derived.map(([cycles]) => cycles)) / sum(derived.map(([, time]) => time)) || 0,
  };
}
