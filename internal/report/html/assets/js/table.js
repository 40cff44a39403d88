// The table of all rows. It draws a page at a time, which keeps any number of rows quick.

import { cellContent, fullTitle } from "./columns.js";
import { compared, rows, total } from "./data.js";
import { byId, download, el, fill, scrollWithin } from "./dom.js";
import { csvText } from "./export-csv.js";
import { setUpColumnMenu, setUpFilters } from "./filters.js";
import { countText } from "./format.js";
import { listenToLines, markSelection } from "./row-list.js";
import { on, state } from "./state.js";

/** @import { Column } from "./columns.js" */
/** @import { Choice } from "./remember.js" */
/** @import { Row } from "./types.js" */

/** @typedef {{column: Column, descending: boolean}} Sorting */

const PAGE_ROWS = 100;

/** @param {Sorting | undefined} sorting */
const orderName = (sorting) => (sorting ? `${fullTitle(sorting.column)}, ${sorting.descending ? "descending" : "ascending"}` : "");

/**
 * Sorts rows, keeping those without a value last.
 * @param {Row[]} list
 * @param {Sorting} sorting
 */
function sorted(list, { column, descending }) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const keyed = list.map((row) => ({ row, key: (column.rank ?? column.value)(row) }));
  keyed.sort(({ key: a }, { key: b }) => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    const order = typeof a === "number" && typeof b === "number" ? a - b : compare(String(a), String(b));
    return descending ? -order : order;
  });
  return keyed.map(({ row }) => row);
}

class RowTable {
  node = byId("rows", "table");
  body = this.node.tBodies[0];
  scroller = byId("scroller");
  filters = setUpFilters(() => this.list(0));
  columns = setUpColumnMenu(() => this.draw());
  /** @type {Sorting | undefined} Undefined for the report's own order. */
  sorting;
  /** @type {Column[]} Those of the case, shown or not. */
  offered = [];
  /** The rows that pass the filters, sorted. */
  listed = rows;
  page = 0;

  /** Lists the rows of the case, with the search, filters and order that the reader had in the last one. */
  showCase() {
    this.offered = this.columns.refill();
    this.filters.refill();
    this.setOrder(orderName(this.sorting));
  }

  /** @param {unknown} name An orderName. If the case lacks its column, the table has the report's own order. */
  setOrder(name) {
    const sortings = this.offered.flatMap((column) => [true, false].map((descending) => ({ column, descending })));
    this.sorting = sortings.find((sorting) => orderName(sorting) === name);
    this.list(0);
  }

  /** @param {number} page */
  list(page) {
    const passed = this.filters.apply();
    this.listed = this.sorting ? sorted(passed, this.sorting) : passed;
    this.showPage(page);
  }

  /** @param {number} page */
  showPage(page) {
    this.page = page;
    this.draw();
    this.scroller.scrollTop = 0;
  }

  draw() {
    const columns = this.columns.shown();
    const first = this.page * PAGE_ROWS;
    const shown = this.listed.slice(first, first + PAGE_ROWS);
    fill(this.node.createTHead(), el("tr", {}, columns.map((column) => this.heading(column))));
    fill(
      this.body,
      shown.map((row) =>
        el("tr", { "data-row": row.index }, columns.map((column, i) =>
          el(i ? "td" : "th", { scope: i === 0 && "row", class: column.numeric && "number" }, cellContent(column, row)),
        )),
      ),
    );
    markSelection(this.body);
    const paged = this.listed.length > PAGE_ROWS;
    const range = paged ? `${countText(first + 1)}–${countText(first + shown.length)} of ` : "";
    const filtered = this.listed.length < rows.length ? `, filtered from ${countText(rows.length)}` : "";
    const order = compared && !this.sorting && this.listed.length > 1 ? `, ${total && this.listed[0] === total ? "the total and then " : ""}worst first` : "";
    fill(byId("count"), range + countText(this.listed.length, "row") + filtered + order);
    byId("pager").hidden = !paged;
    byId("previous", "button").disabled = first === 0;
    byId("next", "button").disabled = first + PAGE_ROWS >= this.listed.length;
  }

  /** @param {Column} column */
  heading(column) {
    const sorting = this.sorting?.column === column ? this.sorting : undefined;
    // The figures of a column that is sorted by severity neither rise nor fall, so it gets words instead of an arrow.
    const order = sorting && (column.bySeverity ? "other" : sorting.descending ? "descending" : "ascending");
    const remark = order === "other" ? `worst ${sorting?.descending ? "first" : "last"}` : column.side;
    const button = el("button", { type: "button", name: fullTitle(column) }, el("span", {}, column.title), remark && el("small", {}, ` ${remark}`));
    button.addEventListener("click", () => this.sortBy(column));
    return el("th", { scope: "col", class: column.numeric && "number", "aria-sort": order }, button);
  }

  /**
   * Cycles through three orders: the column's first direction, its reverse, and the report's own order.
   * @param {Column} column
   */
  sortBy(column) {
    const descendingFirst = Boolean(column.numeric || column.bySeverity);
    if (this.sorting?.column !== column) this.sorting = { column, descending: descendingFirst };
    else this.sorting = this.sorting.descending === descendingFirst ? { column, descending: !descendingFirst } : undefined;
    this.list(0);
    this.node.tHead?.querySelectorAll("button")[this.columns.shown().indexOf(column)].focus();
  }

  /** Brings the selected row into the table's view, without moving the page. */
  followSelection() {
    const { selected } = state;
    if (!this.listed.includes(selected)) {
      this.filters.clear();
      this.list(0);
    }
    const page = Math.floor(this.listed.indexOf(selected) / PAGE_ROWS);
    if (page !== this.page) this.showPage(page);
    scrollWithin(this.scroller, markSelection(this.body));
  }
}

/**
 * Sets up the table, and returns the choices in it that have no control.
 * @returns {Choice[]}
 */
export function setUpTable() {
  const table = new RowTable();
  table.showCase();
  listenToLines(table.body, () => table.listed);
  byId("previous").addEventListener("click", () => table.showPage(table.page - 1));
  byId("next").addEventListener("click", () => table.showPage(table.page + 1));
  byId("export-csv").addEventListener("click", () => download("optrace-rows.csv", "text/csv", csvText(table.columns.shown(), table.listed)));
  on("case", () => table.showCase());
  on("units", () => table.list(table.page));
  on("selection", () => table.followSelection());
  return [
    { key: "order", read: () => orderName(table.sorting), restore: (name) => table.setOrder(name) },
    { key: "page", read: () => table.page, restore: (page) => Number(page) * PAGE_ROWS < table.listed.length && table.showPage(Number(page)) },
  ];
}
