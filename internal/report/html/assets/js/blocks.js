// Draws the tree of blocks, and links it to the selection.

import { BlockTree } from "./block-tree.js";
import { compared, deviceTotal, lastSide, rows, rowsOf, sides } from "./data.js";
import { breakable, byId, el, eventRow, fill, scrollWithin } from "./dom.js";
import { countText, percent, shorten } from "./format.js";
import { sideTexts } from "./metrics.js";
import { chooseLine, listenToLines, markSelection } from "./row-list.js";
import { on, state } from "./state.js";
import { shareOf } from "./units.js";
import { badges, bar, changeText, MAX_WRAPPED_NAME, sideLabel, track } from "./widgets.js";

/** @import { Branch } from "./block-tree.js" */
/** @import { Child } from "./dom.js" */
/** @import { Row } from "./types.js" */

/** @typedef {{head: Child, show: (row: Row) => Child | Child[], classes: string}} TreeColumn */

/** Deeper lines are not indented further, which would leave no room for their names. */
const MAX_INDENT = 10;

/** @param {Row} row */
function shareCell(row) {
  const share = shareOf(row, row.cells[lastSide] ? lastSide : 0);
  return [track(share !== undefined && bar(row.cells[lastSide] ? "current" : "baseline", 0, Math.min(share, 1))), percent(share)];
}

/** @returns {TreeColumn[]} */
function treeColumns() {
  const times = sides.map((_, side) => ({ head: compared ? sideLabel(side) : "Average", show: (/** @type {Row} */ row) => sideTexts(row)[side], classes: "number" }));
  return [
    ...(rows[0].status ? [{ head: "Status", show: badges, classes: "" }] : []),
    ...(compared ? [{ head: "Change", show: changeText, classes: "number" }] : []),
    ...times,
    { head: "Share", show: shareCell, classes: "number share" },
  ];
}

/**
 * Returns a row's name without the block around it, which is a step of its path or the start of its name.
 * @param {Row} row
 */
function nameWithinBlock({ fullLabel, block }) {
  const path = fullLabel.split(" > ");
  const place = path.slice(0, -1).lastIndexOf(block ?? "");
  if (place >= 0) return path.slice(place + 1).join(" > ");
  const rest = block && fullLabel.startsWith(block) ? fullLabel.slice(block.length) : "";
  return /^[/.]./.test(rest) ? rest.slice(1) : fullLabel;
}

/**
 * @param {number} depth
 * @param {Child[]} children
 */
function indented(depth, ...children) {
  const node = el("div", { class: "branch" }, children);
  node.style.setProperty("--depth", String(Math.min(depth - 1, MAX_INDENT)));
  return node;
}

class BlockTable {
  node = byId("tree", "table");
  body = this.node.tBodies[0];
  tree = new BlockTree();
  /** @type {Row[]} The rows that have a line. */
  listed = [];

  showCase() {
    this.tree = new BlockTree();
    byId("blocks").hidden = byId("blocks-link").hidden = this.tree.branches.size === 0;
    byId("tree-host").hidden = Boolean(deviceTotal);
    byId("tree-device").hidden = !deviceTotal;
    byId("tree-note").hidden = rowsOf("operator").every((row) => !row.block || row.cells.every(Boolean));
    byId("tree-scroller").scrollTop = 0;
    this.draw();
    scrollWithin(byId("tree-scroller"), markSelection(this.body));
  }

  draw() {
    const columns = treeColumns();
    const lines = this.tree.lines();
    this.listed = lines.flatMap(({ branch, left }) => (branch.row && !left ? [branch.row] : []));
    const heads = columns.map(({ head, classes }) => el("th", { scope: "col", class: classes }, head));
    fill(this.node.createTHead(), el("tr", {}, el("th", { scope: "col" }, "Name"), heads));
    fill(this.body, lines.map(({ branch, left }) => (left ? this.moreLine(branch, left, columns.length) : this.rowLine(branch, columns))));
    markSelection(this.body);
  }

  /**
   * @param {Branch} branch
   * @param {TreeColumn[]} columns
   */
  rowLine(branch, columns) {
    const { row, depth, open } = branch;
    if (!row) return undefined;
    const expanded = branch.children.length > 0 && String(open);
    const toggle = expanded && el("button", { type: "button", class: "toggle", tabindex: -1, "aria-label": open ? "Close" : "Open" });
    // The click goes on to the line, which selects the block.
    if (toggle) toggle.addEventListener("click", () => this.setOpen(branch, !open));
    const name = el("button", { type: "button", class: "name", title: row.fullLabel }, breakable(shorten(nameWithinBlock(row), MAX_WRAPPED_NAME)));
    return el(
      "tr",
      { "data-row": row.index, class: expanded && "block", "aria-level": depth, "aria-expanded": expanded },
      el("th", { scope: "row" }, indented(depth, toggle, name)),
      columns.map(({ show, classes }) => el("td", { class: classes }, show(row))),
    );
  }

  /**
   * @param {Branch} branch
   * @param {number} left How many of its children have no line.
   * @param {number} span
   */
  moreLine(branch, left, span) {
    const button = el("button", { type: "button", class: "more" }, `Show more (${countText(left)} left)`);
    button.addEventListener("click", () => {
      const next = branch.children[branch.listed].row;
      this.tree.listMore(branch);
      this.draw();
      if (next) chooseLine(this.body, next);
    });
    return el("tr", { "aria-level": branch.depth + 1 }, el("td", {}, indented(branch.depth + 1, button)), el("td", { colspan: span }));
  }

  /**
   * @param {Branch} branch
   * @param {boolean} open
   */
  setOpen(branch, open) {
    branch.open = open;
    this.draw();
  }

  /**
   * The right arrow opens a block or enters it, and the left one closes it or leaves it.
   * @param {KeyboardEvent} event
   */
  openByKey(event) {
    const branch = this.tree.branches.get(rows[eventRow(event) ?? -1]);
    if (!branch?.row || event.altKey || (event.key !== "ArrowLeft" && event.key !== "ArrowRight")) return;
    event.preventDefault();
    const inwards = event.key === "ArrowRight";
    const toggles = branch.children.length > 0 && branch.open !== inwards;
    if (toggles) this.setOpen(branch, inwards);
    chooseLine(this.body, (!toggles && (inwards ? branch.children[0] : branch.parent)?.row) || branch.row);
  }

  followSelection() {
    if (this.tree.branches.has(state.selected) && !this.listed.includes(state.selected)) {
      this.tree.reveal(state.selected);
      this.draw();
    }
    scrollWithin(byId("tree-scroller"), markSelection(this.body));
  }
}

export function setUpBlocks() {
  const table = new BlockTable();
  table.showCase();
  listenToLines(table.body, () => table.listed);
  table.body.addEventListener("keydown", (event) => table.openByKey(event));
  on("case", () => table.showCase());
  on("units", () => table.draw());
  on("selection", () => table.followSelection());
}
