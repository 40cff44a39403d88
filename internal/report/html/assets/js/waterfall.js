// The waterfall chart, which splits the total's change by row, and an inspection's chart of the slowest rows.

import { groupBy, highest, lowest, sum } from "./arithmetic.js";
import { deviceTotal, lastSide, rowsOf, sideClasses, sideNames, total } from "./data.js";
import { el } from "./dom.js";
import { amount, AT_CLOCK, countText, percent, signedAmount } from "./format.js";
import { deltaOf, judgedFigure, leftOutNote, meanOf, rowsInOneUnit, shareOf, unitOf } from "./units.js";
import { bar, changeWithStatus, hint, nameButton, panel, smallTable, toneOf, track } from "./widgets.js";

/** @import { Row } from "./types.js" */

/** @typedef {{name: string | Element, delta: number, row?: Row}} Step */

/** @typedef {"operator" | "device" | "kernel"} PartKind */

const MAX_STEPS = 8;

/** The smallest fraction of the total that the axis spans, so that noise does not fill the chart. */
const MIN_AXIS = 0.02;

/**
 * Returns a step for each of the rows that moved most, and one each for the other new, removed and
 * remaining rows. Failing rows are chosen first, since a larger move may have been judged to be noise.
 * @param {Row[]} list
 * @param {string} noun
 * @returns {Step[]}
 */
function stepsOf(list, noun) {
  const failing = (/** @type {Row} */ row) => Number(row.level === "fail");
  const moves = list.map((row) => ({ row, delta: deltaOf(row) }));
  moves.sort((a, b) => failing(b.row) - failing(a.row) || Math.abs(b.delta) - Math.abs(a.delta));
  const visible = 0.005 * highest(moves.map((move) => Math.abs(move.delta)));
  const named = moves.slice(0, MAX_STEPS).filter(({ row, delta }) => Math.abs(delta) > visible || failing(row));
  const others = moves.filter((move) => !named.includes(move));
  /** @type {Step[]} */
  const steps = named.sort((a, b) => b.delta - a.delta).map((move) => ({ ...move, name: nameButton(move.row) }));
  for (const [status, group] of groupBy(others, ({ row }) => (row.cells.every(Boolean) ? "" : `${row.status} `))) {
    steps.push({ name: countText(group.length, `${named.length ? "other " : ""}${status}${noun}`), delta: sum(group.map((move) => move.delta)) });
  }
  return steps;
}

/**
 * Returns the row that the rows of a kind add up to, if there is one. Device work is no part of a host's total.
 * @param {PartKind} kind
 */
function wholeOf(kind) {
  if (kind === "operator") return total;
  return deviceTotal ?? (rowsOf("operator").length === 0 ? total : undefined);
}

/**
 * Names the part of a change that no row of the kind holds. An operator's wait for the device is not judged.
 * @param {PartKind} kind
 */
function restName(kind) {
  if (kind !== "operator") return "Overlap, and noise";
  return deviceTotal ? "Waits, other host work, and noise" : "Outside the operators, and noise";
}

/**
 * Returns the words that tell a panel from those of the other kinds.
 * @param {PartKind} kind
 */
function placeOf(kind) {
  if (rowsOf("device").length === 0) return kind === "operator" ? "" : ", on the device";
  return { operator: ", on the host", device: ", on the device by operator", kernel: ", on the device by kernel" }[kind];
}

/**
 * @param {Row[]} all The rows of one kind.
 * @param {PartKind} kind
 */
export function waterfallPanel(all, kind) {
  const picked = rowsInOneUnit(all);
  const { unit } = picked;
  // The baseline of a fused operator already holds the parts that it replaced.
  const parts = picked.rows.filter((row) => row.reason !== "fused");
  const steps = stepsOf(parts, kind === "kernel" ? kind : "operator");
  const whole = [wholeOf(kind)].find((row) => row?.cells.every(Boolean) && unitOf(row) === unit);
  const [start, end] = [0, 1].map((side) => sum((whole ? [whole] : parts).map((row) => judgedFigure(row, side))));
  const rest = end - start - sum(steps.map((step) => step.delta));
  if (Math.abs(rest) > 1e-5 * start) steps.push({ name: restName(kind), delta: rest });

  const levels = [start];
  for (const step of steps) levels.push(levels[levels.length - 1] + step.delta);
  const [low, high] = [lowest(levels), highest(levels)];
  const origin = Math.max(Math.min(0, low), low - Math.max(0.25 * (high - low), MIN_AXIS * high));
  const at = (/** @type {number} */ level) => (level - origin) / (high - origin || 1);

  /** @type {(side: number, level: number, row?: Row) => (string | Element)[]} */
  const endLine = (side, level, row) => [
    el("b", {}, `${sideNames[side]} ${!whole ? "sum" : whole === deviceTotal ? whole.label : "total"}`),
    track(bar(`${sideClasses[side]} ${origin > 0 ? "cut" : ""}`, at(Math.max(0, origin)), at(level))),
    el("b", {}, amount(level, unit, start)),
    row ? changeWithStatus(row) : "",
  ];
  const stepLines = steps.map(({ name, delta, row }, i) => [
    name,
    track(bar("link", at(levels[i]), at(levels[i])), bar(`step ${row ? toneOf(row) : "ok"}`, at(levels[i]), at(levels[i + 1]))),
    signedAmount(delta, unit, start),
    row ? changeWithStatus(row) : "",
  ]);
  return panel(
    `waterfall-${kind}`,
    `From baseline to current${placeOf(kind)}`,
    smallTable("chart", [], [endLine(0, start), ...stepLines, endLine(1, end, whole)]),
    hint(
      "Steps and percentages compare the figures that were judged.",
      unit === AT_CLOCK && !whole && wholeOf(kind) && "The total does not follow the typed clock, so the chart shows the sum of its rows.",
      origin > 0 && `The axis starts at ${amount(origin, unit)}.`,
      leftOutNote(all, picked),
    ),
  );
}

/**
 * @param {Row[]} all The rows of one kind.
 * @param {PartKind} kind
 * @param {string} name What a row of the kind is called.
 */
export function slowestPanel(all, kind, name) {
  const noun = kind === "device" ? "operator" : name;
  const place = rowsOf("device").length > 0 && { operator: " on the host", device: " on the device", kernel: "" }[kind];
  const picked = rowsInOneUnit(all);
  const ranked = picked.rows.map((row) => ({ row, mean: meanOf(row, lastSide) })).sort((a, b) => b.mean - a.mean);
  const shown = ranked.slice(0, MAX_STEPS + 4);
  const lines = shown.map(({ row, mean }) => {
    const share = shareOf(row, lastSide);
    return [nameButton(row), track(bar("current", 0, mean / (shown[0].mean || 1))), amount(mean, picked.unit), share !== undefined && percent(share)];
  });
  return panel(
    `heaviest-${name}`,
    `Slowest ${noun}s${place || ""}`,
    smallTable("chart", [], lines),
    hint(shown.length < ranked.length && `${shown.length} of ${countText(ranked.length, noun)}; the table has the rest.`, leftOutNote(all, picked)),
  );
}
