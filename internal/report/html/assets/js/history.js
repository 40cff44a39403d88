// The time of each inference in order, run by run, with the dropped warmup marked.

import { compared, sideClasses, sideNames, sides } from "./data.js";
import { el, fitted, svg } from "./dom.js";
import { amount, tickLabels } from "./format.js";
import { highest, lowest, sum, ticks } from "./arithmetic.js";
import { state } from "./state.js";
import { hint, panel } from "./widgets.js";

/** @import { Run } from "./types.js" */

/** @typedef {{number: number, value: number, dropped: boolean}} Point */
/** @typedef {{side: number, index: number, run: Run, points: Point[], length: number}} Stretch */

const HISTORY = { height: 270, left: 84, top: 24, bottom: 22, sideGap: 16 };

/**
 * Returns how a run's inference times are shown. Measured times stay as they are.
 * @param {Run} run
 */
export function historyScale(run) {
  const cyclesPerUnit = run.unit === "cycles" ? 1 : (run.clock_hz ?? 0) / 1e6;
  if (cyclesPerUnit && state.cycles) return { unit: "cycles", factor: cyclesPerUnit };
  if (cyclesPerUnit && state.clock) return { unit: "us", factor: cyclesPerUnit / state.clock };
  return { unit: run.unit, factor: 1 };
}

/** @returns {Stretch[]} */
function allStretches() {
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
 * and is not allowed to flatten them.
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
 * @param {Stretch} stretch
 * @param {{left: number, width: number, y: (value: number) => number, high: number, unit: string}} frame
 */
function drawStretch({ side, index, run, points, length }, { left, width, y, high, unit }) {
  const { height, top, bottom } = HISTORY;
  const x = (/** @type {number} */ number) => left + ((number - 0.5) / length) * width;
  const judged = points.filter((point) => !point.dropped);
  const title = (/** @type {Point} */ point) =>
    svg("title", {}, `Run ${index + 1}, inference ${point.number}${point.dropped ? " (warmup)" : ""}: ${amount(point.value, unit)}`);
  const warmup = points.filter((point) => point.dropped).map((point) => {
    const shape = point.value > high ? `M${x(point.number)} ${top + 1}l4 7h-8z` : `M${x(point.number) - 3} ${y(point.value) - 3}l6 6m0 -6l-6 6`;
    return svg("path", { class: "warmup-point", d: shape }, title(point));
  });
  const roomy = width / length >= 4 || judged.length === 1;
  return svg(
    "g",
    { class: sideClasses[side] },
    run.warmup > 0 && svg("rect", { class: "warmup", x: left, y: top, width: (run.warmup / length) * width, height: height - top - bottom }),
    svg("line", { class: "grid", x1: left, x2: left, y1: top, y2: height - bottom + 4 }),
    svg("polyline", { class: "trend", points: judged.map((point) => `${x(point.number).toFixed(1)},${y(point.value).toFixed(1)}`).join(" ") }),
    roomy && judged.map((point) => svg("circle", { class: "dot", cx: x(point.number), cy: y(point.value), r: 2.5 }, title(point))),
    warmup,
    width >= 16 && svg("text", { x: left + width / 2, y: height - 6, "text-anchor": "middle" }, `${width >= 40 ? "run " : ""}${index + 1}`),
  );
}

/**
 * @param {Stretch[]} stretches
 * @param {string} unit
 * @param {number} width
 */
function drawHistory(stretches, unit, width) {
  const { height, left, top, bottom, sideGap } = HISTORY;
  const { low, high } = historyRange(stretches.flatMap((stretch) => stretch.points));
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
  const present = [...new Set(stretches.map((stretch) => stretch.side))];
  const sideWidth = (width - left - sideGap * (present.length - 1)) / present.length;
  present.forEach((side, place) => {
    const own = stretches.filter((stretch) => stretch.side === side);
    const step = sideWidth / sum(own.map((stretch) => stretch.length));
    let x = left + place * (sideWidth + sideGap);
    if (compared) picture.append(svg("text", { class: "strong", x, y: 14 }, sideNames[side]));
    for (const stretch of own) {
      picture.append(drawStretch(stretch, { left: x, width: step * stretch.length, y, high, unit }));
      x += step * stretch.length;
    }
  });
  return picture;
}

/** Returns nothing where no side has more than one inference to show. */
export function historyPanel() {
  const all = allStretches();
  const unit = all.length ? historyScale(all[all.length - 1].run).unit : "";
  const stretches = all.filter((stretch) => historyScale(stretch.run).unit === unit);
  if (sum(stretches.map((stretch) => stretch.points.length)) <= sides.length) return undefined;
  const missing = sideNames.filter((_, side) => !stretches.some((stretch) => stretch.side === side));
  return panel(
    "history",
    "Inference time, in order",
    fitted(el("div", { class: "history" }), (width) => drawHistory(stretches, unit, width)),
    hint(
      stretches.some(({ run }) => run.history[0][0] <= run.warmup) && "Shaded: the warmup that was dropped, as × or, above the scale, △.",
      stretches.some(({ run }) => run.history[0][0] > run.warmup && run.warmup > 0) && "The times of the shaded warmup were not saved.",
      stretches.some(({ run, points }) => points.length < run.inferences) && "Of a long run, inferences from all over it are drawn, not every one.",
      missing.length > 0 && `${missing[0]} has no single inferences to draw here.`,
    ),
  );
}
