// What the table and the tree of blocks share: one selected line, which the arrow keys move.

import { clamp } from "./arithmetic.js";
import { rows } from "./data.js";
import { eventRow } from "./dom.js";
import { select, state } from "./state.js";

/** @import { Row } from "./types.js" */

const KEY_STEPS = new Map([["ArrowUp", -1], ["ArrowDown", 1], ["PageUp", -10], ["PageDown", 10], ["Home", -Infinity], ["End", Infinity]]);

/** @param {Element | undefined} line */
const nameIn = (line) => line?.querySelector(/** @type {"button"} */ ("button.name"));

/**
 * Marks the selected row's line and returns it. Its name becomes the only Tab stop among the lines.
 * @param {HTMLTableSectionElement} body
 */
export function markSelection(body) {
  const lines = [...body.rows];
  const chosen = lines.find((line) => Number(line.dataset.row) === state.selected.index);
  for (const line of lines) {
    line.ariaCurrent = line === chosen ? "true" : null;
    nameIn(line)?.setAttribute("tabindex", line === (chosen ?? lines[0]) ? "0" : "-1");
  }
  return chosen;
}

/**
 * Selects a row, and moves the focus to its line.
 * @param {HTMLTableSectionElement} body
 * @param {Row} row
 */
export function chooseLine(body, row) {
  select(row);
  nameIn(markSelection(body))?.focus();
}

/**
 * Lets the reader choose a row with the mouse or the keys.
 * @param {HTMLTableSectionElement} body
 * @param {() => Row[]} listed Returns the rows in the order of their lines.
 */
export function listenToLines(body, listed) {
  body.addEventListener("click", (event) => {
    const index = eventRow(event);
    if (index !== undefined) chooseLine(body, rows[index]);
  });
  body.addEventListener("keydown", (event) => {
    const step = KEY_STEPS.get(event.key);
    const index = eventRow(event);
    if (step === undefined || index === undefined) return;
    event.preventDefault();
    const list = listed();
    chooseLine(body, list[clamp(list.indexOf(rows[index]) + step, 0, list.length - 1)]);
  });
}
