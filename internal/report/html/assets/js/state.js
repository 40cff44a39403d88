// The reader's choices that several parts of the page share, and the events for their changes.

import { isFlagged, loadCase, rows } from "./data.js";

/** @import { Choice } from "./remember.js" */
/** @import { Row } from "./types.js" */

/** Returns the worst row other than the total, preferring one that no other row sums up. */
function worstRow() {
  const flagged = rows.filter((row) => row.kind !== "total" && isFlagged(row));
  return flagged.find((row) => !row.explained_by) ?? flagged[0] ?? rows[0];
}

export const state = {
  /** Show cycles wherever a row has them. */
  cycles: false,
  /** The reader's clock in MHz, or 0 for the trace's own. */
  clock: 0,
  selected: worstRow(),
};

/** @typedef {"case" | "units" | "selection"} Topic */

const changes = new EventTarget();

/**
 * @param {Topic} topic
 * @param {() => void} listener
 */
export function on(topic, listener) {
  changes.addEventListener(topic, listener);
}

/** @param {number} place */
export function setCase(place) {
  loadCase(place);
  state.selected = worstRow();
  changes.dispatchEvent(new Event("case"));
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

/** @type {Choice} */
export const selectedRow = {
  key: "selected row",
  read: () => state.selected.id,
  restore(id) {
    const row = rows.find((other) => other.id === id);
    if (row) select(row);
  },
};
