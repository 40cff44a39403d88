// Operator time summed by type, provider or partition.

import { highest, sum } from "./arithmetic.js";
import { compared, deviceTotal, propertiesOf, rowsOf, sideClasses, sides } from "./data.js";
import { amount, countText, percent, signedAmount } from "./format.js";
import { figuresOf, leftOutNote, rowsInOneUnit } from "./units.js";
import { bar, cellText, hint, panel, sideLabel, smallTable, track, withStatus } from "./widgets.js";

/** @import { Row } from "./types.js" */

/** @typedef {"type" | "provider" | "partition"} Grouping */

const MAX_GROUPS = 8;

/**
 * Sums each side's rows by that side's own property: an operator may have changed provider.
 * @param {Row[]} list
 * @param {Grouping} property
 */
export function sumsBy(list, property) {
  /** @type {Map<string, number[]>} */
  const groups = new Map();
  for (const row of list) {
    sides.forEach((_, side) => {
      const mean = figuresOf(row, side)?.mean;
      if (mean === undefined) return;
      const name = propertiesOf(row, side)[property] ?? "";
      const sums = groups.get(name) ?? sides.map(() => 0);
      sums[side] += mean;
      groups.set(name, sums);
    });
  }
  return [...groups].map(([name, sums]) => ({ name, sums })).sort((a, b) => highest(b.sums) - highest(a.sums));
}

/**
 * Writes a group's difference. If a type row judged the group, that row's status is added.
 * @param {number[]} sums
 * @param {string} unit
 * @param {Row | undefined} judged
 */
function groupDelta([before, now], unit, judged) {
  const text = signedAmount(now - before, unit, Math.max(before, now));
  // The sums are of averages, so noise can give them the opposite sign to the judged change. The status is then left out.
  return judged && (judged.change ?? 0) * (now - before) >= 0 ? withStatus(judged, text) : text;
}

/**
 * Returns nothing if all operators have the same value of the property.
 * @param {Grouping} property
 */
export function breakdownPanel(property) {
  const all = rowsOf("operator");
  const picked = rowsInOneUnit(all);
  const groups = sumsBy(picked.rows, property);
  if (groups.length < 2) return undefined;
  if (groups.length > MAX_GROUPS + 1) {
    const others = groups.splice(MAX_GROUPS);
    groups.push({ name: countText(others.length, "other"), sums: sides.map((_, side) => sum(others.map((group) => group.sums[side]))) });
  }
  const most = highest(groups.flatMap((group) => group.sums)) || 1;
  const whole = sum(groups.map((group) => group.sums[0])) || 1;
  const lines = groups.map(({ name, sums }) => [
    cellText(name || "(not given)"),
    sums.map((value, side) => track(bar(sideClasses[side], 0, value / most))),
    ...sums.map((value) => amount(value, picked.unit, highest(sums))),
    compared ? groupDelta(sums, picked.unit, rowsOf("type").find((row) => property === "type" && row.name === name)) : percent(sums[0] / whole),
  ]);
  const head = compared ? ["", "", sideLabel(0), sideLabel(1), "Difference"] : ["", "", "Average", "Share"];
  const title = `${deviceTotal ? "Host time" : "Time"} by ${property === "type" ? "operator type" : property}`;
  return panel(`by-${property}`, title, smallTable(compared ? "chart paired" : "chart", head, lines), hint(leftOutNote(all, picked)));
}
