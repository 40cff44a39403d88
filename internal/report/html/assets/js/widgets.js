// Small elements that several parts of the page share.

import { compared, sideClasses, sideNames, signedChange } from "./data.js";
import { breakable, el } from "./dom.js";
import { shorten, signedPercent, UNKNOWN } from "./format.js";

/** @import { Child } from "./dom.js" */
/** @import { Row } from "./types.js" */

/** Each status with the sign that marks it besides its colour, in the order of urgency. The arrows are those of a time. */
export const SIGNS = new Map([
  ["regressed", "▲"],
  ["unsure", "?"],
  ["noisier", "~"],
  ["added", "+"],
  ["removed", "−"],
  ["improved", "▼"],
  ["ok", ""],
  ["ignored", "∅"],
]);

/**
 * Returns the sign of a status for one row. An arrow shows which way the figure moved, and the word
 * and the colour say whether that is bad.
 * @param {Row} row
 * @param {string} status
 */
function signOf(row, status) {
  if (status !== "regressed" && status !== "improved") return SIGNS.get(status) ?? "";
  // A figure that was 0 has no change.
  const moved = signedChange(row) || signedChange(row, status === "regressed" ? 1 : -1);
  return Number(moved) > 0 ? "▲" : "▼";
}

/**
 * Puts a status's sign before a text. Rows that moved both ways get no arrow.
 * @param {string} status
 * @param {string} text
 * @param {Row[]} described The rows that the text is about.
 */
export function withSign(status, text, described) {
  const signs = new Set(described.map((row) => signOf(row, status)));
  return `${signs.size === 1 ? [...signs][0] : ""} ${text}`.trim();
}

/**
 * Returns a row's status or, where that is "ok" and its spread grew, "noisier".
 * @param {Row} row
 */
export const mainStatus = (row) => (row.status === "ok" && row.spread === "noisier" ? "noisier" : row.status);

/**
 * Returns a number that is highest for the worst row. The level counts before the status, since a row that
 * is "ok" fails if it is over its budget, and one that regressed may only be noted.
 * @param {Row} row
 */
export function severityOf(row) {
  return SIGNS.size * ["note", "warn", "fail"].indexOf(row.level ?? "") - [...SIGNS.keys()].indexOf(mainStatus(row));
}

/**
 * Returns a row's status, and whether it is noisier or over budget, as a list of words.
 * @param {Row} row
 */
export function statusWords(row) {
  return [row.status, row.spread === "noisier" && "noisier", row.over_budget && "over budget"].flatMap((word) => word || []);
}

/**
 * Returns a row's status as badges. A regression that is only noted is not shown in red.
 * @param {Row} row
 */
export function badges(row) {
  if (!row.status) return [];
  const words = statusWords(row);
  return words
    .filter((word) => word !== "ok" || words.length === 1)
    .map((word) => {
      const tone = word === "over budget" ? "fail" : word === "regressed" ? toneOf(row) : word;
      return el("span", { class: `badge ${tone}` }, withSign(word, word, [row]));
    });
}

/**
 * Returns the class that colours a row: its status, or its level where a regression does not fail.
 * @param {Row} row
 */
export function toneOf(row) {
  return row.status === "regressed" && row.level && row.level !== "fail" ? row.level : row.status;
}

/**
 * Whether a row regressed without affecting the verdict, as when it only grew with its input.
 * @param {Row} row
 */
export const isOnlyNoted = (row) => toneOf(row) === "note";

/** @param {Row} row */
export function changeText(row) {
  return el("span", { class: `toned ${toneOf(row)}` }, signedPercent(signedChange(row)));
}

/**
 * Adds a row's status to a figure that has no badge next to it. The sign of a new or
 * removed row is left out, as it would read as the figure's own.
 * @param {Row} row
 * @param {string} text
 */
export function withStatus(row, text) {
  if (!compared) return text;
  return el("span", { class: `toned ${toneOf(row)}`, title: row.status }, row.cells.every(Boolean) ? withSign(row.status, text, [row]) : text);
}

/** @param {Row} row */
export const changeWithStatus = (row) => withStatus(row, row.change === undefined ? row.status : signedPercent(signedChange(row)));

/** A longer name is cut even where it can wrap. The row's details have all of it. */
export const MAX_WRAPPED_NAME = 120;

/**
 * Returns a row's name as a button that selects it.
 * @param {Row} row
 * @param {number} [most] The characters that fit on one line. A longer name wraps.
 */
export function nameButton(row, most = 40) {
  const classes = row.label.length > most ? "name wrapped" : "name";
  return el("button", { type: "button", class: classes, "data-row": row.index, title: row.fullLabel }, breakable(shorten(row.label, MAX_WRAPPED_NAME)));
}

/**
 * Returns a text for a table's cell, in which a long one wraps.
 * @param {string} text
 */
export const cellText = (text) => (text.length > 22 ? el("span", { class: "wrapped" }, breakable(text)) : text);

/**
 * Writes the sides' values, or one if they agree. Returns "" if none has one.
 * @param {(string | undefined)[]} values
 */
export function beforeAndAfter(values) {
  if (!values.some(Boolean)) return "";
  const [before, now] = new Set(values.map((value) => value || UNKNOWN));
  if (now === undefined) return before;
  // An arrow is hard to spot between long values, and a shape may hold arrows of its own.
  return before.length + now.length > 24 ? `${now} (was ${before})` : `${before} → ${now}`;
}

/**
 * Returns each key of the sides' records with its values.
 * @param {(Record<string, string> | undefined)[]} records
 * @returns {[string, string][]}
 */
export function entryPairs(records) {
  const maps = records.map((record) => new Map(Object.entries(record ?? {})));
  const keys = new Set(maps.flatMap((map) => [...map.keys()]));
  return [...keys].map((key) => [key, beforeAndAfter(maps.map((map) => map.get(key)))]);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function panel(id, title, ...children) {
  return el("section", { id, class: "card", "aria-label": title }, el("h2", {}, title), ...children);
}

/**
 * Lets a panel take the whole width of the page.
 * @param {HTMLElement} node
 */
export function wide(node) {
  node.classList.add("wide");
  return node;
}

/** @param {(string | false | undefined)[]} sentences */
export function hint(...sentences) {
  const text = sentences.filter(Boolean).join(" ");
  return text ? el("p", { class: "hint" }, text) : undefined;
}

/** @param {number} side */
export function sideLabel(side) {
  return el("span", {}, compared && el("span", { class: `swatch ${sideClasses[side]}` }), sideNames[side]);
}

/**
 * Returns a bar for a track, placed by fractions of the track's width.
 * @param {string} classes
 * @param {number} from
 * @param {number} to
 */
export function bar(classes, from, to) {
  const node = el("span", { class: `bar ${classes}` });
  node.style.left = `${100 * Math.min(from, to)}%`;
  node.style.width = `${100 * Math.abs(to - from)}%`;
  return node;
}

/** @param {(Child | Child[])[]} bars */
export const track = (...bars) => el("div", { class: "track", "aria-hidden": true }, ...bars);

/**
 * Returns a table whose first column names each line and whose others are figures or tracks.
 * @param {string} classes
 * @param {(Child | Child[])[]} head Empty for none.
 * @param {(Child | Child[])[][]} lines
 */
export function smallTable(classes, head, lines) {
  const heads = head.map((content, i) => el("th", { scope: "col", class: i > 0 && "number" }, content));
  const body = lines.map(([name, ...figures]) =>
    el("tr", {}, el("th", { scope: "row" }, name), figures.map((content) => el("td", { class: "number" }, content))),
  );
  const table = el("table", { class: classes }, head.length > 0 && el("thead", {}, el("tr", {}, heads)), el("tbody", {}, body));
  table.style.setProperty("--figures", String((lines[0]?.length ?? 0) - 2)); // for a chart on a narrow screen
  return el("div", { class: "overflow" }, table);
}
