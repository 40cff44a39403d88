// What the reader has chosen that more than one part of the page follows.

import { rows } from "./data.js";

/** @import { Row } from "./types.js" */

export const state = {
  /** Show cycles wherever a row has them. */
  cycles: false,
  /** The reader's clock in MHz, or 0 for the trace's own. */
  clock: 0,
  /** At first the worst row below the total, which is the one that the reader came for. */
  selected: rows.find((row) => row.kind !== "total" && (row.level === "fail" || row.level === "warn")) ?? rows[0],
};

/** @typedef {"units" | "selection"} Topic */

const changes = new EventTarget();

/**
 * @param {Topic} topic
 * @param {() => void} listener
 */
export function on(topic, listener) {
  changes.addEventListener(topic, listener);
}

/** @param {{cycles: boolean, clock: number}} units */
export function setUnits(units) {
  Object.assign(state, units);
  changes.dispatchEvent(new Event("units"));
}

/** @param {Row} row */
export function select(row) {
  state.selected = row;
  changes.dispatchEvent(new Event("selection"));
}
