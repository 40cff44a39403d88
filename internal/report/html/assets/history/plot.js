// One chart with its caption, and the read-out that follows the pointer and the arrow keys.

import { clamp } from "../js/arithmetic.js";
import { breakable, el, fill, fillToWidth, svg } from "../js/dom.js";
import { amount, countText, shorten } from "../js/format.js";
import { addressWith } from "./address.js";
import { drawPlot, moveText, moveTone, plotFrame } from "./drawing.js";
import { seriesKey, seriesTitle, unpack } from "./series.js";

/** @import { Frame } from "./drawing.js" */
/** @import { Commit, Point, Series, Span } from "./types.js" */

/** How many points each key moves the read-out by. */
const KEY_MOVES = new Map([["ArrowLeft", -1], ["ArrowRight", 1], ["PageUp", -25], ["PageDown", 25], ["Home", -Infinity], ["End", Infinity]]);

/**
 * @param {Series} series
 * @param {boolean} large Only a large chart has room for the whole name. A tap on a small one's makes it large.
 */
function caption(series, large) {
  const creep = series.moves.find((move) => move.creep);
  const steps = series.moves.length - (creep ? 1 : 0);
  const facts = [series.case, !series.total && series.kind, series.type, series.unit.length > 8 && series.unit, series.better === "higher" && "higher is better", steps && countText(steps, "step")];
  return el(
    "figcaption",
    {},
    el("a", { href: addressWith({ series: [seriesKey(series)], commit: "" }), title: series.name }, breakable(large && series.kind !== "total" ? series.name : shorten(seriesTitle(series), 120))),
    " ",
    el("span", { class: "hint" }, facts.filter(Boolean).join(" · "), " ", creep && el("b", { class: `toned ${moveTone(creep)}` }, moveText(creep, series.unit))),
  );
}

/**
 * @param {Series} series
 * @param {Point} point
 * @param {Commit} commit
 */
function readOut({ unit, moves }, { at, value, low, high }, { id, url, date, subject }) {
  const step = moves.find(({ to, creep }) => to === at && !creep);
  const name = el("code", {}, shorten(id, 40));
  return [
    el(
      "span",
      {},
      el("b", {}, amount(value, unit)),
      low < high && ` (${amount(low, unit, value)} to ${amount(high, unit, value)})`,
      " ",
      step && el("b", { class: `toned ${moveTone(step)}` }, moveText(step, unit)),
    ),
    el("span", { title: subject }, url ? el("a", { href: url, rel: "noreferrer" }, name) : name, date && ` ${date}`, " ", el("span", { class: "subject" }, subject)),
  ];
}

/**
 * Returns the index of the point that is at the least distance.
 * @param {Point[]} points
 * @param {(at: number) => number} offset
 */
const nearest = (points, offset) => points.reduce((best, { at }, i) => (Math.abs(offset(at)) < Math.abs(offset(points[best].at)) ? i : best), 0);

/**
 * @param {Series} series
 * @param {Span} span
 * @param {boolean} large
 * @param {number} [opening] The index of the commit to read out first.
 */
export function plot(series, span, large, opening = span.commits.length) {
  const points = unpack(series, span.first);
  const figure = el("figure", { class: large ? "plot large" : "plot" }, caption(series, large));
  if (!points.length) {
    figure.append(el("p", { class: "drawing hint" }, "Not measured in these commits."));
    return figure;
  }

  const drawing = el("div", { class: "drawing", tabindex: 0, role: "group", "aria-label": `${seriesTitle(series)} over commits. The arrow keys choose one.` });
  const readout = el("p", { class: "readout hint", "aria-live": "polite" });
  const cursor = svg("g", { class: "cursor" });
  /** @type {Frame | undefined} */
  let frame;
  let chosen = nearest(points, (at) => at - opening);

  const choose = (/** @type {number} */ index) => {
    chosen = clamp(index, 0, points.length - 1);
    const point = points[chosen];
    fill(readout, readOut(series, point, span.commits[point.at]));
    if (!frame) return;
    const x = frame.x(point.at);
    fill(cursor, svg("line", { x1: x, x2: x, y1: frame.top, y2: frame.floor }), svg("circle", { cx: x, cy: frame.y(point.value), r: 4 }));
  };
  // A step's mark is wider than a commit, so it selects its own commit and not the nearest.
  const follow = (/** @type {Event} */ event) => {
    const mark = event.target instanceof Element && event.target.closest("[data-at]");
    if (mark) return choose(nearest(points, (at) => at - Number(mark.getAttribute("data-at"))));
    if (!frame || !(event instanceof PointerEvent)) return;
    const { x } = frame;
    const across = event.clientX - drawing.getBoundingClientRect().left;
    choose(nearest(points, (at) => x(at) - across));
  };
  for (const type of ["pointermove", "pointerdown", "focusin"]) drawing.addEventListener(type, follow);
  drawing.addEventListener("keydown", (event) => {
    const by = KEY_MOVES.get(event.key);
    if (!by || event.altKey || event.metaKey) return; // with those, an arrow means Back or Forward
    event.preventDefault();
    choose(chosen + by);
  });

  fillToWidth(drawing, (width) => {
    frame = plotFrame(series, points, span, width, drawing.clientHeight);
    const picture = drawPlot(points, series.unit, frame);
    picture.append(cursor);
    choose(chosen);
    return picture;
  });
  choose(chosen);
  figure.append(drawing, readout);
  return figure;
}
