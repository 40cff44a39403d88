// The time of each inference in order, run by run, with the dropped warmup marked.

import { highest, lowest, sum, ticks } from "./arithmetic.js";
import { compared, sideClasses, sideNames, sides } from "./data.js";
import { el, fill, fillToWidth, svg } from "./dom.js";
import { amount, AT_CLOCK, tickLabels } from "./format.js";
import { state } from "./state.js";
import { hint, panel } from "./widgets.js";

/** @import { Run } from "./types.js" */

/** @typedef {{number: number, value: number, dropped: boolean}} Point */
/** @typedef {{side: number, index: number, run: Run, points: Point[], length: number}} RunSeries */
/** @typedef {{x: number, y: number, describe: () => string}} Spot */

const HISTORY = { height: 270, left: 84, top: 24, bottom: 22, sideGap: 16, reach: 24 };

/**
 * Returns the unit in which a run's inference times are shown, and the factor that converts them.
 * Only times that come from cycles are converted.
 * @param {Run} run
 */
export function historyScale(run) {
  const cyclesPerUnit = run.unit === "cycles" ? 1 : (run.clock_hz ?? 0) / 1e6;
  if (cyclesPerUnit && state.cycles) return { unit: "cycles", factor: cyclesPerUnit };
  if (cyclesPerUnit && state.clock) return { unit: AT_CLOCK, factor: cyclesPerUnit / state.clock };
  return { unit: run.unit, factor: 1 };
}

/** @returns {RunSeries[]} */
function allRunSeries() {
  return sides.flatMap(({ series }, side) =>
    series.flatMap((run, index) => {
      const { factor } = historyScale(run);
      const points = run.history.map(([number, value]) => ({ number, value: value * factor, dropped: number <= run.warmup }));
      return points.length ? [{ side, index, run, points, length: points[points.length - 1].number }] : [];
    }),
  );
}

/**
 * Returns the limits of the axis. A first inference can be a hundred times slower than the rest,
 * so warmup points far above the others are left off the scale.
 * @param {Point[]} points
 */
function historyRange(points) {
  const judged = points.filter((point) => !point.dropped).map((point) => point.value);
  const all = points.map((point) => point.value);
  const low = lowest(all);
  const ceiling = highest(judged) + Math.max(highest(judged) - low, 0.2 * low);
  const high = highest(all.filter((value) => value <= ceiling));
  const margin = Math.max(0.08 * (high - low), 0.01 * high) || 1;
  return { low: Math.max(0, low - margin), high: high + margin };
}

/**
 * @param {RunSeries} series
 * @param {{left: number, width: number, y: (value: number) => number, high: number, unit: string, spots: Spot[]}} frame
 */
function drawRunSeries({ side, index, run, points, length }, { left, width, y, high, unit, spots }) {
  const { height, top, bottom } = HISTORY;
  const x = (/** @type {number} */ number) => left + ((number - 0.5) / length) * width;
  const judged = points.filter((point) => !point.dropped);
  const describe = (/** @type {Point} */ point) =>
    `${compared ? `${sideNames[side]}, run` : "Run"} ${index + 1}, inference ${point.number}${point.dropped ? " (warmup)" : ""}: ${amount(point.value, unit)}`;
  const title = (/** @type {Point} */ point) => svg("title", {}, describe(point));
  for (const point of points) spots.push({ x: x(point.number), y: Math.max(top, y(point.value)), describe: () => describe(point) });
  const warmup = points.filter((point) => point.dropped).map((point) => {
    const shape = point.value > high ? `M${x(point.number)} ${top + 1}l4 7h-8z` : `M${x(point.number) - 3} ${y(point.value) - 3}l6 6m0 -6l-6 6`;
    return svg("path", { class: "warmup-point", d: shape }, title(point));
  });
  const showDots = width / length >= 4 || judged.length === 1;
  return svg(
    "g",
    { class: sideClasses[side] },
    run.warmup > 0 && svg("rect", { class: "warmup", x: left, y: top, width: (run.warmup / length) * width, height: height - top - bottom }),
    svg("line", { class: "grid", x1: left, x2: left, y1: top, y2: height - bottom + 4 }),
    svg("polyline", { class: "trend", points: judged.map((point) => `${x(point.number).toFixed(1)},${y(point.value).toFixed(1)}`).join(" ") }),
    showDots && judged.map((point) => svg("circle", { class: "dot", cx: x(point.number), cy: y(point.value), r: 2.5 }, title(point))),
    warmup,
    width >= 16 && svg("text", { x: left + width / 2, y: height - 6, "text-anchor": "middle" }, `${width >= 40 ? "run " : ""}${index + 1}`),
  );
}

/**
 * @param {RunSeries[]} runs
 * @param {string} unit
 * @param {number} width
 * @param {Spot[]} spots It gets the place of every point.
 */
function drawHistory(runs, unit, width, spots) {
  const { height, left, top, bottom, sideGap } = HISTORY;
  const { low, high } = historyRange(runs.flatMap((series) => series.points));
  const y = (/** @type {number} */ value) => top + ((high - value) / (high - low)) * (height - top - bottom);
  const marks = ticks(low, high, 6);
  const picture = svg(
    "svg",
    { width, height, role: "img", "aria-label": "The time of each inference, in order" },
    tickLabels(marks, unit).flatMap((label, i) => [
      svg("line", { class: "grid", x1: left, x2: width, y1: y(marks[i]), y2: y(marks[i]) }),
      svg("text", { x: left - 6, y: y(marks[i]) + 4, "text-anchor": "end" }, label),
    ]),
  );
  // Each side gets the same width, so that one run is not crowded out by ten.
  const present = [...new Set(runs.map((series) => series.side))];
  const sideWidth = (width - left - sideGap * (present.length - 1)) / present.length;
  present.forEach((side, place) => {
    const own = runs.filter((series) => series.side === side);
    const step = sideWidth / sum(own.map((series) => series.length));
    let x = left + place * (sideWidth + sideGap);
    if (compared) picture.append(svg("text", { class: "strong", x, y: 14 }, sideNames[side]));
    for (const series of own) {
      picture.append(drawRunSeries(series, { left: x, width: step * series.length, y, high, unit, spots }));
      x += step * series.length;
    }
  });
  return picture;
}

/**
 * Returns the chart with a line that reads out the point nearest to a tap, since a touch screen shows no tooltips.
 * @param {RunSeries[]} runs
 * @param {string} unit
 */
function historyChart(runs, unit) {
  /** @type {Spot[]} */
  let spots = [];
  const chart = fillToWidth(el("div", { class: "history" }), (width) => drawHistory(runs, unit, width, (spots = [])));
  const readout = el("p", { id: "history-readout", role: "status" });
  chart.addEventListener("click", ({ clientX, clientY }) => {
    const frame = chart.getBoundingClientRect();
    const distances = spots.map(({ x, y }) => Math.hypot(frame.x + x - clientX, frame.y + y - clientY));
    const least = lowest(distances);
    fill(readout, least <= HISTORY.reach && spots[distances.indexOf(least)].describe());
  });
  return [chart, readout];
}

/** Returns nothing where no side has more than one inference to show. */
export function historyPanel() {
  const all = allRunSeries();
  const unit = all.length ? historyScale(all[all.length - 1].run).unit : "";
  const runs = all.filter((series) => historyScale(series.run).unit === unit);
  if (sum(runs.map((series) => series.points.length)) <= sides.length) return undefined;
  const missing = sideNames.filter((_, side) => !runs.some((series) => series.side === side));
  return panel(
    "history",
    "Inference time, in order",
    historyChart(runs, unit),
    hint(
      runs.some(({ run }) => run.history[0][0] <= run.warmup) && "Shaded: the dropped warmup. Its inferences are marked ×, or △ if they are above the scale.",
      runs.some(({ run }) => run.history[0][0] > run.warmup && run.warmup > 0) && "The times of the shaded warmup were not saved.",
      runs.some(({ run, points }) => points.length < run.inferences) && "A long run shows an evenly spread sample of its inferences.",
      missing.length > 0 && `${missing[0]} has no times of individual inferences to draw${runs.length < all.length ? " in this unit" : ""}.`,
    ),
  );
}
