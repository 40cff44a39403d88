// The timeline's drop-down lists: a run and an inference for each side, and a partition for both.

import { compared, rowsOf, sideClasses, sideNames, sides } from "./data.js";
import { byId, el, fill } from "./dom.js";
import { countText, ranges, shorten } from "./format.js";
import { hasCalls } from "./timeline-calls.js";
import { AVERAGE, partitionOf } from "./timeline-layout.js";
import { sideLabel } from "./widgets.js";

/** @import { Run } from "./types.js" */

/**
 * Returns the runs that a side offers. If some have their separate calls, the others could not be drawn.
 * @param {number} side
 */
const offeredRuns = (side) => sides[side].series.filter((run) => (hasCalls(side) ? run.calls : !run.omitted));

/**
 * Returns the inferences that a run offers, as indices into its `kept`.
 * @param {Run} run
 */
const offeredInferences = (run) => run.calls?.map((set) => set.inference) ?? run.kept.map((_, i) => i);

/**
 * Lists a run's inferences. Only the median inference of the median run is called typical.
 * @param {number} side
 * @param {number} index AVERAGE for the average of all runs.
 */
function inferenceOptions(side, index) {
  const run = sides[side].series[index];
  if (!run?.kept.length) return [el("option", { value: 0 }, "average")];
  const mark = run.inferences < 3 ? "" : index === sides[side].median_run ? " (typical)" : " (median)";
  return offeredInferences(run).map((i) => el("option", { value: i, selected: i === run.opening }, `${run.kept[i]}${run.kept[i] === run.median ? mark : ""}`));
}

/**
 * @param {number} side
 * @param {() => void} changed
 */
function sideChooser(side, changed) {
  const { series, median_run: median, opening_run: opening } = sides[side];
  const name = sideClasses[side];
  const offered = offeredRuns(side);
  const runName = (/** @type {number} */ i) => `${i + 1}${i === median && series.length > 2 ? " (median)" : ""}`;
  const runs = series.flatMap((run, i) => (!offered.includes(run) ? [] : [el("option", { value: i, title: run.source, selected: i === opening }, runName(i))]));
  const run = el("select", { id: `${name}-run` }, runs, el("option", { value: AVERAGE }, "average"));
  const inference = el("select", { id: `${name}-inference` });
  const listInferences = () => {
    fill(inference, inferenceOptions(side, Number(run.value)));
    inference.disabled = inference.length < 2;
  };
  listInferences();
  run.addEventListener("change", listInferences);
  const node = el(
    "div",
    { class: "controls chooser", role: "group", "aria-label": sideNames[side] },
    compared && sideLabel(side),
    el("label", {}, "Run ", run),
    el("label", {}, "Inference ", inference),
  );
  node.addEventListener("change", changed);
  return { node, read: () => ({ run: Number(run.value), inference: Number(inference.value) }) };
}

/**
 * Fills in the choosers, and returns a function that reads them.
 * @param {() => void} changed
 * @param {() => void} partitionChanged
 */
export function setUpChoosers(changed, partitionChanged) {
  const choosers = sides.map((_, side) => sideChooser(side, changed));
  fill(byId("choosers"), choosers.map((chooser) => chooser.node));

  const layers = [...rowsOf("operator"), ...rowsOf("kernel")];
  const names = layers.flatMap((row) => row.cells.flatMap((cell, side) => (cell ? [partitionOf(row, side)] : [])));
  const partitions = [...new Set(names)].sort(new Intl.Collator("en", { numeric: true }).compare);
  const options = partitions.map((name, i) => el("option", { value: i }, shorten(name, 60) || "(not given)"));
  const partition = fill(byId("partition", "select"), el("option", { value: -1 }, "all"), options.length > 1 && options);
  partition.disabled = options.length < 2;
  partition.onchange = partitionChanged; // replaces the listener of the case before

  return () => ({
    choices: choosers.map((chooser) => chooser.read()),
    partition: /** @type {string | undefined} */ (partitions[Number(partition.value)]),
  });
}

/**
 * Says so if the calls of the median inference, or the start times of the chosen one, were not kept.
 * @param {import("./timeline-layout.js").Choice} choice
 * @param {number} side
 */
function detailOmission(choice, side) {
  const { series, median_run: median, opening_run: opening } = sides[side];
  const run = series[choice.run];
  const where = `${sideNames[side]}, run ${choice.run + 1}`;
  if (choice.run === opening && opening !== median) return `${where}: the calls of the median run, ${median + 1}, were not kept, and this is the closest run that has some.`;
  if (run.calls && run.median && run.kept[run.opening] !== run.median) {
    return `${where}: the calls of the median inference, ${run.median}, were not kept, and ${run.kept[run.opening]} is the closest that has them.`;
  }
  const [first, last] = run.started ?? [0, Infinity];
  const number = run.kept[choice.inference];
  return (number < first || number > last) && `${where}: start times were kept only for ${first === last ? `inference ${first}` : `inferences ${first}–${last}`}.`;
}

/**
 * Says what a side shows and, if the page holds only some of its inferences, which.
 * @param {import("./timeline-layout.js").Choice} choice
 * @param {number} side
 */
export function describeChoice(choice, side) {
  const { series } = sides[side];
  const withSamples = offeredRuns(side).map((run) => series.indexOf(run) + 1);
  const run = series[choice.run];
  const name = sideNames[side];
  const omissions = [withSamples.length < series.length && `${name}: this page holds the ${hasCalls(side) ? "calls" : "samples"} of runs ${ranges(withSamples)} of ${series.length}.`];
  if (!run) return { shown: `${name}: the average of all inferences.`, omissions };
  const which = run.kept.length ? `inference ${run.kept[choice.inference]}` : "its average";
  const numbers = offeredInferences(run).map((i) => run.kept[i]);
  if (numbers.length > 0 && numbers.length < run.inferences) {
    const listed = numbers.length <= 30 ? ranges(numbers) : "those in the list";
    omissions.push(`${name}, run ${choice.run + 1}: this page holds ${numbers.length} of ${countText(run.inferences, "inference")} (${listed}).`);
  }
  omissions.push(detailOmission(choice, side));
  return { shown: `${name}: run ${choice.run + 1}, ${which}.`, omissions };
}
