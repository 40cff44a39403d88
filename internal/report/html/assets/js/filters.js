// The table's search box, its status and kind filters, and its menu of columns.

import { allColumns, fullTitle } from "./columns.js";
import { compared, rows } from "./data.js";
import { byId, el, fill } from "./dom.js";
import { countText } from "./format.js";
import { SIGNS, statusWords } from "./widgets.js";

/** @import { Row } from "./types.js" */

/**
 * Fills a filter with the values that occur and their counts. A filter without values is hidden.
 * @param {string} id
 * @param {string[]} values
 * @param {(row: Row) => string[]} valuesOf
 */
function valueFilter(id, values, valuesOf) {
  const all = rows.flatMap(valuesOf);
  const options = values.flatMap((value) => {
    const count = all.filter((other) => other === value).length;
    return count ? [el("option", { value }, `${value} (${countText(count)})`)] : [];
  });
  const node = fill(byId(id, "select"), el("option", { value: "" }, "all"), options);
  byId(`${id}-label`).hidden = options.length === 0;
  return { node, accepts: (/** @type {Row} */ row) => !node.value || valuesOf(row).includes(node.value) };
}

/** @param {Row} row */
function searchText(row) {
  return [row.label, row.was, row.type, row.provider, row.partition, row.shape].join("\n").toLowerCase();
}

/** @param {() => void} changed */
export function setUpFilters(changed) {
  const search = byId("search", "input");
  const filters = [
    valueFilter("status", [...SIGNS.keys(), "over budget"], (row) => (compared ? statusWords(row) : [])),
    valueFilter("kind", ["total", "operator", "kernel", "type", "metric"], (row) => [row.kind]),
  ];
  search.addEventListener("input", changed);
  for (const { node } of filters) node.addEventListener("change", changed);
  return {
    /** Returns the rows that pass the filters and hold every word of the search. */
    apply() {
      const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
      return rows.filter((row) => filters.every(({ accepts }) => accepts(row)) && words.every((word) => searchText(row).includes(word)));
    },
    clear() {
      for (const node of [search, ...filters.map((filter) => filter.node)]) node.value = "";
    },
  };
}

/**
 * Fills in the menu of columns, and returns a function that lists the shown ones.
 * @param {() => void} changed
 */
export function setUpColumnMenu(changed) {
  const menu = byId("columns", "details");
  const boxes = allColumns.map((column, i) => el("input", { type: "checkbox", name: fullTitle(column), checked: !column.optional, disabled: i === 0 }));
  fill(byId("column-list"), boxes.map((box) => el("label", {}, box, ` ${box.name}`))).addEventListener("change", changed);
  byId("reset-columns").addEventListener("click", () => {
    for (const box of boxes) box.checked = box.defaultChecked;
    changed();
  });
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary")?.focus();
  });
  document.addEventListener("click", (event) => {
    if (!event.composedPath().includes(menu)) menu.open = false;
  });
  return () => allColumns.filter((_, i) => boxes[i].checked);
}
