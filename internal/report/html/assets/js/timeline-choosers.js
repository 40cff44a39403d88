// The timeline's drop-down lists: a run and an inference for each side, and a partition for both.

import { compared, rowsOf, sideClasses, sideNames, sides } from "./data.js";
import { byId, el, fill } from "./dom.js";
import { countText, ranges, shorten } from "./format.js";
import { AVERAGE, partitionOf } from "./timeline-layout.js";
import { sideLabel } from "./widgets.js";

/** @import { Run } from "./types.js" */

/**
 * Returns the run with the median time for its typical inference, so that the timeline does not open on
 * one that the machine disturbed.
 * @param {Run[]} series
 */
function typicalRun(series) {
  const time = (/** @type {Run} */ run) => run.history.find(([number]) => number === run.kept[run.typical])?.[1] ?? 0;
  const withSamples = series.filter((run) => !run.omitted).sort((a, b) => time(a) - time(b));
  return withSamples[Math.floor((withSamples.length - 1) / 2)];
}

/** @param {Run | undefined} run Undefined for the average of all. */
function inferenceOptions(run) {
  if (!run?.kept.length) return [el("option", { value: 0 }, "average")];
  const typical = run.kept.length > 2 ? run.typical : -1;
  return run.kept.map((number, i) => el("option", { value: i, selected: i === run.typical }, `${number}${i === typical ? " (typical)" : ""}`));
}

/**
 * @param {number} side
 * @param {() => void} changed
 */
function sideChooser(side, changed) {
  const { series } = sides[side];
  const name = sideClasses[side];
  const initial = typicalRun(series);
  const runs = series.flatMap((run, i) => (run.omitted ? [] : [el("option", { value: i, title: run.source, selected: run === initial }, String(i + 1))]));
  const run = el("select", { id: `${name}-run` }, runs, el("option", { value: AVERAGE }, "average"));
  const inference = el("select", { id: `${name}-inference` });
  const listInferences = () => {
    fill(inference, inferenceOptions(series[Number(run.value)]));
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
 * Says what a side shows and, if the page holds only some of its inferences, which.
 * @param {import("./timeline-layout.js").Choice} choice
 * @param {number} side
 */
export function describeChoice(choice, side) {
  const { series } = sides[side];
  const withSamples = series.flatMap((run, i) => (run.omitted ? [] : [i + 1]));
  const run = series[choice.run];
  const name = sideNames[side];
  const omissions = [withSamples.length < series.length && `${name}: this page holds the samples of runs ${ranges(withSamples)} of ${series.length}.`];
  if (!run) return { shown: `${name}: the average of all inferences.`, omissions };
  const which = run.kept.length ? `inference ${run.kept[choice.inference]}` : "its average";
  if (run.kept.length > 0 && run.kept.length < run.inferences) {
    const listed = run.kept.length <= 30 ? ranges(run.kept) : "those in the list";
    omissions.push(`${name}, run ${choice.run + 1}: this page holds ${run.kept.length} of ${countText(run.inferences, "inference")} (${listed}).`);
  }
  return { shown: `${name}: run ${choice.run + 1}, ${which}.`, omissions };
}
