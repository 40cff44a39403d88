// The reader's choices that several parts of the page share, and the events for their changes.

import { rows } from "./data.js";

/** @import { Row } from "./types.js" */

export const state = {
  /** Show cycles wherever a row has them. */
  cycles: false,
  /** The reader's clock in MHz, or 0 for the trace's own. */
  clock: 0,
  /** Initially the worst row other than the total. */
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
