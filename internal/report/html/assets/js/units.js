// Gives a row's figures in the unit and at the clock that the reader chose.

import { sum } from "./arithmetic.js";
import { lastSide, rows, rowsOf } from "./data.js";
import { amount, AT_CLOCK } from "./format.js";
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
/** @type {boolean | undefined} Whether the typed clock has rescaled some of the model's timed parts, and not others. */
let partlyRescaled;

function forgetFigures() {
  cache.clear();
  partlyRescaled = undefined;
}

// These run before the other listeners, because their modules import this one.
on("units", forgetFigures);
on("case", forgetFigures);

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
 * A row is converted only if every side can be, so that its sides share a unit.
 * @param {Row} row
 * @param {number} side
 */
function convert(row, side) {
  const cell = row.cells[side];
  if (!cell) return undefined;
  if (row.unit === "cycles" && state.clock && !state.cycles) return new Figures(AT_CLOCK, cell.stats, "shown", 1 / state.clock);
  if (cell.cycles && state.cycles && row.cells.every((other) => !other || other.cycles)) {
    return new Figures("cycles", cell.cycles, "cycles", 1);
  }
  if (cell.cycles && state.clock && !state.cycles && row.cells.every((other) => !other || (other.cycles && other.derived))) {
    return new Figures(AT_CLOCK, cell.cycles, "cycles", 1 / state.clock);
  }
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
  if (!row.judged || (unitOf(row) === "cycles" && row.unit !== "cycles" && row.judged_in !== "cycles")) return meanOf(row, side);
  // Both figures use the same clock, so one factor converts both to the reader's unit.
  const known = [0, 1].find((at) => row.cells[at]?.stats.mean);
  const factor = known === undefined ? 1 : meanOf(row, known) / (row.cells[known]?.stats.mean ?? 1);
  return factor * (side ? row.judged.current : row.judged.baseline);
}

/** @param {Row} row */
export const deltaOf = (row) => judgedFigure(row, lastSide) - judgedFigure(row, 0);

/**
 * Returns a row's share on one side. It has none while the typed clock applies to only a part of the sum.
 * @param {Row} row
 * @param {number} side
 */
export function shareOf(row, side) {
  if (state.clock && row.unit === "us") {
    partlyRescaled ??= [rowsOf("operator"), rowsOf("kernel")].some((parts) => {
      const units = new Set(parts.filter((part) => part.unit === "us").map(unitOf));
      return units.has(AT_CLOCK) && units.has("us");
    });
    if (partlyRescaled) return undefined;
  }
  return row.cells[side]?.stats.share;
}

/**
 * Writes a row's budget. Beside figures at the typed clock, it follows that clock too.
 * @param {Row} row
 */
export function budgetText(row) {
  if (!row.budget) return undefined;
  const { limit } = row.budget;
  const unit = row.budget.unit || row.unit;
  if (unitOf(row) !== AT_CLOCK) return amount(limit, unit);
  const cell = row.cells[lastSide] ?? row.cells[0];
  const cyclesPerUnit = unit === "cycles" ? 1 : (cell?.cycles?.mean ?? 0) / (cell?.stats.mean || 1);
  return cyclesPerUnit ? amount((limit * cyclesPerUnit) / state.clock, AT_CLOCK) : undefined;
}

/** Explains the asterisk, or returns "" if no figure has one. */
export function clockFootnote() {
  return state.clock && rows.some((row) => unitOf(row) === AT_CLOCK) ? `* Cycles at the typed clock of ${state.clock} MHz.` : "";
}

/**
 * Picks the rows that can share an axis: those in cycles or at the typed clock if the reader asked
 * for either, and otherwise those in the commoner of time and cycles.
 * @param {Row[]} list
 */
export function rowsInOneUnit(list) {
  const [timed, cycled, rescaled] = ["us", "cycles", AT_CLOCK].map((unit) => list.filter((row) => unitOf(row) === unit));
  if (rescaled.length > 0) return { unit: AT_CLOCK, rows: rescaled };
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
  const which = picked.unit === AT_CLOCK ? "do not follow the typed clock" : `have no ${picked.unit === "us" ? "time" : "cycles"}`;
  return count ? `Rows that ${which} are left out (${count}).` : "";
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
