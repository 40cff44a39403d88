// The timeline: its zoom, its mouse and keys, and its link to the selection.

import { clamp, groupBy, highest, lowest, sum } from "./arithmetic.js";
import { compared, independent, isWithin, rowsOf, sideNames } from "./data.js";
import { byId, download, el, fill } from "./dom.js";
import { standaloneSvg } from "./export-svg.js";
import { amount, AT_CLOCK, countText, shorten } from "./format.js";
import { on, select, state } from "./state.js";
import { coveredLength } from "./timeline-calls.js";
import { describeChoice, setUpChoosers } from "./timeline-choosers.js";
import { assignColours } from "./timeline-colours.js";
import { drawPicture, LABEL_WIDTH } from "./timeline-drawing.js";
import { layOut } from "./timeline-layout.js";
import { clockFootnote } from "./units.js";
import { badges, changeText, MAX_WRAPPED_NAME } from "./widgets.js";

/** @import { Layout, Span } from "./timeline-layout.js" */
/** @import { Box } from "./timeline-drawing.js" */
/** @import { Row } from "./types.js" */

const MIN_ZOOM_SIZE = 1e-6;

class Timeline {
  plot = byId("plot");
  pan = byId("pan", "input");
  /** @type {ReturnType<typeof setUpChoosers>} */
  readChoosers = () => ({ choices: [], partition: undefined });
  /** @type {Layout} */
  layout = { lanes: [], unit: "", from: 0, to: 1, note: "" };
  /** The part in view, as fractions of the whole, so that it survives a change of unit. */
  zoom = { start: 0, size: 1 };
  /** @type {Box[]} */
  boxes = [];
  /** @type {Span | undefined} The bar that the reader picked, since a row may have many. */
  picked;

  showCase() {
    // Independent benchmarks and metrics are not steps of an inference, so they have no timeline.
    const hidden = independent || rowsOf("operator").length + rowsOf("kernel").length === 0;
    byId("timeline").hidden = byId("timeline-link").hidden = hidden;
    const showWhole = () => this.refresh({ start: 0, size: 1 });
    this.readChoosers = setUpChoosers(() => this.refresh(), showWhole);
    assignColours();
    showWhole();
  }

  refresh(zoom = this.zoom) {
    const { choices, partition } = this.readChoosers();
    this.layout = layOut(choices, partition);
    this.picked = undefined;
    const omissions = choices.flatMap((choice, side) => describeChoice(choice, side).omissions).filter(Boolean);
    fill(byId("timeline-note"), [this.layout.note, ...omissions, omissions.length > 0 ? "Averages and verdicts use all runs and inferences." : ""].join(" "));
    this.show(zoom.start, zoom.size);
    this.describe(state.selected);
  }

  /**
   * @param {number} start
   * @param {number} size
   */
  show(start, size) {
    if (byId("timeline").hidden) return;
    size = clamp(size, MIN_ZOOM_SIZE, 1);
    start = clamp(start, 0, 1 - size);
    this.zoom = { start, size };
    const { from, to } = this.layout;
    const view = { from: from + start * (to - from), to: from + (start + size) * (to - from) };
    const { node, boxes } = drawPicture(this.layout, view, Math.max(this.plot.clientWidth, 2 * LABEL_WIDTH));
    this.boxes = boxes;
    fill(this.plot, node);
    this.pan.disabled = size === 1;
    this.pan.valueAsNumber = size === 1 ? 0 : (Number(this.pan.max) * start) / (1 - size);
  }

  /**
   * @param {number} factor Above 1 zooms in.
   * @param {number} [fixed] The place that stays where it is, as a fraction of the view.
   */
  zoomBy(factor, fixed = this.selectionInView() ?? 0.5) {
    const { start, size } = this.zoom;
    const next = clamp(size / factor, MIN_ZOOM_SIZE, 1);
    this.show(start + fixed * (size - next), next);
  }

  /** @param {number} views How far, in widths of the view. */
  panBy(views) {
    this.show(this.zoom.start + views * this.zoom.size, this.zoom.size);
  }

  /**
   * Returns a row's span on each side that draws it or, for a block, those of its operators.
   * @param {Row | undefined} row
   */
  spansOf(row) {
    return this.layout.lanes.flatMap(({ side, name, spans }) =>
      spans.filter((span) => isWithin(span.row, row)).map((span) => ({ side, isCall: name !== undefined, ...span })),
    );
  }

  /**
   * Returns the thread or stream of a bar that is one call.
   * @param {Span | undefined} span
   */
  laneOfCall(span) {
    return span && this.layout.lanes.find(({ name, spans }) => name !== undefined && spans.includes(span));
  }

  /** Returns the picked bar, if it is one call of the selected row. */
  pickedCall() {
    return this.picked?.row === state.selected && this.laneOfCall(this.picked) ? this.picked : undefined;
  }

  /** @param {Span} span */
  pick(span) {
    this.picked = span;
    select(span.row);
  }

  /** Returns where the selected row lies, as fractions of the whole. */
  selectionExtent() {
    const call = this.pickedCall();
    const spans = call ? [call] : this.spansOf(state.selected);
    if (spans.length === 0) return undefined;
    const { from, to } = this.layout;
    const start = lowest(spans.map((span) => span.start));
    const end = highest(spans.map((span) => span.start + span.length));
    return { start: (start - from) / (to - from), size: (end - start) / (to - from) };
  }

  /** Returns the selected row's middle as a fraction of the view, if it is in view. */
  selectionInView() {
    const extent = this.selectionExtent();
    const place = extent ? (extent.start + extent.size / 2 - this.zoom.start) / this.zoom.size : -1;
    return place >= 0 && place <= 1 ? place : undefined;
  }

  zoomToSelection() {
    const extent = this.selectionExtent();
    if (extent) this.show(extent.start - extent.size, 3 * extent.size);
  }

  /** Redraws, moving the view only if the selected row is out of it. */
  followSelection() {
    const { start, size } = this.zoom;
    const call = this.pickedCall();
    const span = call ?? this.spansOf(state.selected).at(-1);
    const { from, to } = this.layout;
    const hidden = span && !this.boxes.some((box) => (call ? box.span === call : isWithin(box.span.row, state.selected)));
    this.show(hidden ? (span.start + span.length / 2 - from) / (to - from) - size / 2 : start, size);
    this.describe(state.selected);
  }

  /** @param {number} step 1 for the next bar, -1 for the one before. */
  selectNeighbour(step) {
    const lanes = this.layout.lanes.toSorted((a, b) => b.side - a.side);
    const call = this.pickedCall();
    const isCurrent = (/** @type {Span} */ span) => (call ? span === call : span.row === state.selected);
    const lane = lanes.find(({ spans }) => spans.some(isCurrent)) ?? lanes.find(({ spans }) => spans.length > 0);
    const spans = lane?.spans ?? [];
    const place = spans.findIndex(isCurrent);
    if (spans.length) this.pick(spans[clamp(place + step, 0, spans.length - 1)]);
  }

  /**
   * Writes a row's times in the chosen inferences under the picture.
   * @param {Row | undefined} row
   * @param {Span} [bar] One of its bars, to describe as well if it is a call.
   */
  describe(row, bar = row === state.selected ? this.pickedCall() : undefined) {
    const spans = this.spansOf(row);
    byId("zoom-row", "button").disabled = this.spansOf(state.selected).length === 0;
    if (!row || spans.length === 0) {
      fill(byId("readout"), el("span", { class: "hint" }, "Point at a bar, or select one, to read it."));
      return;
    }
    const { unit } = this.layout;
    const lengths = [...groupBy(spans, (span) => span.side)].map(([side, own]) => {
      const calls = own[0].isCall && row.kind !== "block" ? ` in ${countText(own.length, "call")}` : "";
      // An operator's calls may enclose each other.
      return { side, calls, length: own[0].isCall && row.kind !== "kernel" ? coveredLength(own) : sum(own.map((span) => span.length)) };
    });
    const times = lengths.map(({ side, calls, length }) => `${compared ? sideNames[side] : "Takes"} ${amount(length, unit, lengths[0].length)}${calls}`);
    if (bar && this.laneOfCall(bar)) times.unshift(`This call ${amount(bar.length, unit)}, at ${amount(bar.start, unit)}`);
    const judged = row.change !== undefined && el("span", {}, "judged over all inferences: ", changeText(row));
    fill(byId("readout"), el("code", {}, shorten(row.label, MAX_WRAPPED_NAME)), row.type && row.type !== row.name && el("span", {}, row.type), times.map((text) => el("span", {}, text)), judged, badges(row));
  }

  /**
   * Returns the bar under the pointer. A bar within 3 pixels counts too, since it may be too thin to hit.
   * @param {MouseEvent} event
   */
  barAt(event) {
    const frame = this.plot.getBoundingClientRect();
    const [x, y] = [event.clientX - frame.left, event.clientY - frame.top];
    const distance = (/** @type {Box} */ box) => Math.max(box.x - x, x - box.x - box.width, 0);
    const near = this.boxes.filter((box) => y >= box.y && y <= box.y + box.height && distance(box) <= 3);
    return near.sort((a, b) => distance(a) - distance(b))[0]?.span;
  }

  listenToPointer() {
    const { plot } = this;
    const barsWidth = () => plot.clientWidth - LABEL_WIDTH;
    /** @type {{x: number, moved: boolean} | undefined} */
    let drag;
    plot.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      drag = { x: event.clientX, moved: false };
      plot.setPointerCapture(event.pointerId);
    });
    plot.addEventListener("pointermove", (event) => {
      if (!drag) {
        const bar = this.barAt(event);
        this.describe(bar?.row ?? state.selected, bar);
      } else if (drag.moved || Math.abs(event.clientX - drag.x) > 3) {
        this.panBy((drag.x - event.clientX) / barsWidth());
        drag = { x: event.clientX, moved: true };
      }
    });
    plot.addEventListener("pointerup", (event) => {
      const bar = drag && !drag.moved && this.barAt(event);
      if (bar) this.pick(bar);
    });
    plot.addEventListener("lostpointercapture", () => (drag = undefined));
    plot.addEventListener("pointerleave", () => this.describe(state.selected));
    plot.addEventListener("wheel", (event) => {
      const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
      if (!event.ctrlKey && !event.metaKey && !sideways) return; // the page scrolls
      event.preventDefault();
      const place = (event.clientX - plot.getBoundingClientRect().left - LABEL_WIDTH) / barsWidth();
      if (sideways) this.panBy(event.deltaX / barsWidth());
      else this.zoomBy(Math.exp(-clamp(event.deltaY, -40, 40) / 100), clamp(place, 0, 1));
    }, { passive: false });
  }

  listenToKeys() {
    this.plot.addEventListener("keydown", (event) => {
      /** @param {number} step */
      const arrow = (step) => () => (event.shiftKey ? this.panBy(step / 4) : this.selectNeighbour(step));
      /** @type {Record<string, (() => void) | undefined>} */
      const actions = {
        ArrowLeft: arrow(-1),
        ArrowRight: arrow(1),
        "+": () => this.zoomBy(2),
        "=": () => this.zoomBy(2),
        "-": () => this.zoomBy(0.5),
        0: () => this.show(0, 1),
      };
      const action = actions[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    });
  }

  listenToControls() {
    byId("zoom-in").addEventListener("click", () => this.zoomBy(2));
    byId("zoom-out").addEventListener("click", () => this.zoomBy(0.5));
    byId("zoom-fit").addEventListener("click", () => this.show(0, 1));
    byId("zoom-row").addEventListener("click", () => this.zoomToSelection());
    byId("export-svg").addEventListener("click", () => this.exportSvg());
    this.pan.addEventListener("input", () => this.show((this.pan.valueAsNumber / Number(this.pan.max)) * (1 - this.zoom.size), this.zoom.size));
    window.addEventListener("resize", () => this.panBy(0));
  }

  exportSvg() {
    const { choices, partition } = this.readChoosers();
    const shown = choices.map((choice, side) => describeChoice(choice, side).shown);
    if (partition !== undefined) shown.push(`Partition: ${shorten(partition, 60)}.`);
    if (this.layout.unit === AT_CLOCK) shown.push(clockFootnote());
    const picture = /** @type {SVGSVGElement} */ (this.plot.firstElementChild);
    download("optrace-timeline.svg", "image/svg+xml", standaloneSvg(picture, [shown.join(" "), this.layout.note]));
  }
}

export function setUpTimeline() {
  const timeline = new Timeline();
  timeline.listenToPointer();
  timeline.listenToKeys();
  timeline.listenToControls();
  timeline.showCase();
  on("case", () => timeline.showCase());
  on("units", () => timeline.refresh());
  on("selection", () => timeline.followSelection());
}
