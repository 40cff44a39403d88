// Draws one series over commits: the axes, the band, the line and the marks.

import { clamp, groupBy, highest, lowest, ticks } from "../js/arithmetic.js";
import { svg } from "../js/dom.js";
import { amount, percent, shorten, tickLabels } from "../js/format.js";
import { valueLimits } from "./scale.js";

/** @import { Move, Point, Series, Span } from "./types.js" */

/** @typedef {ReturnType<typeof plotFrame>} Frame */

const PLOT = { top: 24, bottom: 20, inset: 10, mark: 8, letter: 6.2 };
const SIGNS = { worse: "m-3 -3l6 6m0 -6l-6 6", better: "m-3.5 0l2.5 3l4.5 -6" };

/**
 * @param {Move} move
 * @param {string} unit
 */
export function moveText({ before, after, change, worse, creep }, unit) {
  const size = change === null ? "" : `${percent(Math.abs(change))} `;
  return `${creep ? "crept " : ""}${size}${worse ? "worse" : "better"} (${amount(before, unit, after)} → ${amount(after, unit)})`;
}

/** @param {Move} move */
export const moveTone = ({ worse, creep }) => (!worse ? "improved" : creep ? "unsure" : "regressed");

/**
 * Lays out a chart.
 * @param {Series} series
 * @param {Point[]} points
 * @param {Span} span
 * @param {number} width
 * @param {number} height
 */
export function plotFrame(series, points, { commits, first }, width, height) {
  const moves = series.moves.filter(({ to }) => to >= first);
  const { low, high } = valueLimits(points, moves.map((move) => (move.creep ? creepFrom(move, first) : move)));
  const floor = height - PLOT.bottom;
  const marks = ticks(low, high, Math.max(5, height / 40));
  const labels = tickLabels(marks, series.unit.length > 8 ? "" : series.unit); // the caption has a long unit
  const left = Math.max(52, 8 + PLOT.letter * highest(labels.map((label) => label.length)));
  const length = commits.length - 1 - first;
  const x = (/** @type {number} */ at) => left + PLOT.inset + (length ? (at - first) / length : 0.5) * (width - left - 2 * PLOT.inset);
  const y = (/** @type {number} */ value) => PLOT.top + clamp((high - value) / (high - low), 0, 1) * (floor - PLOT.top);
  return { commits, first, length, moves, width, height, left, top: PLOT.top, floor, low, high, marks, labels, x, y };
}

/**
 * Returns the part of a creep from a commit on.
 * @param {Move} move
 * @param {number} first
 */
function creepFrom(move, first) {
  const { from, to, before, after } = move;
  return from >= first ? move : { ...move, from: first, before: before + ((after - before) * (first - from)) / (to - from) };
}

/** @param {Frame} frame */
function drawAxes({ commits, first, length, width, height, left, floor, marks, labels, x, y }) {
  const gaps = Math.min(length, Math.max(1, Math.floor((width - left) / 135)));
  const places = Array.from({ length: gaps + 1 }, (_, i) => first + Math.round((i * length) / (gaps || 1)));
  // Dates label the axis only if they tell the places apart.
  const dates = places.map((at) => commits[at].date);
  const dated = dates.every(Boolean) && new Set(dates).size === dates.length;
  return [
    ...marks.flatMap((mark, i) => [
      svg("line", { class: "grid", x1: left, x2: width, y1: y(mark), y2: y(mark) }),
      svg("text", { x: left - 6, y: y(mark) + 4, "text-anchor": "end" }, labels[i]),
    ]),
    ...places.flatMap((at, i) => [
      svg("line", { class: "grid", x1: x(at), x2: x(at), y1: floor, y2: floor + 5 }),
      svg(
        "text",
        { x: x(at), y: height - 4, "text-anchor": gaps && i === gaps ? "end" : gaps && i === 0 ? "start" : "middle" },
        dated ? dates[i] : shorten(commits[at].id, 12),
      ),
    ]),
  ];
}

/**
 * Draws the band and the line. Of the points in one column of pixels, only the extremes are kept.
 * @param {Point[]} points
 * @param {Frame} frame
 */
function drawPoints(points, { x, y, low, high, length, width }) {
  const columns = [...groupBy(points, ({ at }) => Math.round(x(at))).values()];
  const spot = (/** @type {number} */ at, /** @type {number} */ value) => `${x(at).toFixed(1)},${y(value).toFixed(1)}`;
  const extremes = columns.flatMap((column) => {
    const sorted = column.toSorted((a, b) => a.value - b.value);
    return column.filter((point) => point === sorted[0] || point === sorted.at(-1));
  });
  const upper = columns.map((column) => spot(column[0].at, highest(column.map((point) => point.high))));
  const lower = columns.map((column) => spot(column[0].at, lowest(column.map((point) => point.low))));
  const beyond = extremes.filter(({ value }) => value > high || value < low);
  const [only] = points;
  return [
    points.length === 1 && svg("rect", { class: "band", x: x(only.at) - 8, width: 16, y: y(only.high), height: Math.max(0, y(only.low) - y(only.high)) }),
    points.some((point) => point.low < point.high) && svg("polygon", { class: "band", points: [...upper, ...lower.reverse()].join(" ") }),
    svg("polyline", { class: "trend", points: extremes.map(({ at, value }) => spot(at, value)).join(" ") }),
    ...(width / length >= 12 || points.length < 10 ? points : []).map(({ at, value }) => svg("circle", { class: "dot", cx: x(at), cy: y(value), r: 2 })),
    beyond.length > 0 && svg("path", { class: "off-scale", d: beyond.map(({ at, value }) => `M${spot(at, value)}m-4 0h8l-4 ${value > high ? -7 : 7}z`).join("") }),
  ];
}

/**
 * @param {Move} move
 * @param {string} unit
 * @param {Frame} frame
 */
function drawCreep(move, unit, { first, x, y }) {
  const { from, to, before, after } = creepFrom(move, first);
  return svg("path", { class: `creep ${moveTone(move)}`, d: `M${x(from)} ${y(before)}L${x(to)} ${y(after)}` }, svg("title", {}, moveText(move, unit)));
}

/**
 * Moves marks apart as far as the width allows, so that a step does not hide its revert.
 * @param {number[]} wanted In ascending order.
 * @param {Frame} frame
 */
function spreadMarks(wanted, { left, width }) {
  const right = width - PLOT.inset;
  const gap = Math.min(2 * PLOT.mark, (right - left) / wanted.length);
  let previous = -Infinity;
  return wanted.map((place, i) => (previous = Math.min(Math.max(place, previous + gap), right - gap * (wanted.length - 1 - i))));
}

/**
 * @param {Move[]} steps
 * @param {string} unit
 * @param {Frame} frame
 */
function drawSteps(steps, unit, frame) {
  const { commits, top, floor, x } = frame;
  const places = spreadMarks(steps.map(({ to }) => x(to)), frame);
  const down = PLOT.mark + 1;
  return steps.map((step, i) => {
    const { id, url } = commits[step.to];
    return svg(
      "g",
      { class: `step-mark ${moveTone(step)}` },
      svg("polyline", { points: `${places[i]},${down + PLOT.mark} ${x(step.to)},${top} ${x(step.to)},${floor}` }),
      svg(
        url ? "a" : "g",
        { href: url, rel: url && "noreferrer", "data-at": step.to },
        svg("title", {}, `${id}: ${moveText(step, unit)}`),
        svg("circle", { cx: places[i], cy: down, r: PLOT.mark }),
        svg("path", { d: `M${places[i]} ${down}${step.worse ? SIGNS.worse : SIGNS.better}` }),
      ),
    );
  });
}

/**
 * @param {Point[]} points
 * @param {string} unit
 * @param {Frame} frame
 */
export function drawPlot(points, unit, frame) {
  const { width, height, moves } = frame;
  const creep = moves.find((move) => move.creep);
  const steps = moves.filter((move) => !move.creep);
  return svg("svg", { width, height }, drawAxes(frame), drawPoints(points, frame), creep && drawCreep(creep, unit, frame), drawSteps(steps, unit, frame));
}
