// Draws the visible part of the timeline as SVG.

import { clamp, groupBy, highest, lowest, sum, ticks } from "./arithmetic.js";
import { compared, isWithin, sideNames } from "./data.js";
import { svg } from "./dom.js";
import { amount, countText, shorten, tickLabels } from "./format.js";
import { state } from "./state.js";
import { barClass, isHighlighted, legendEntries, texturedBox, textureDefinitions } from "./timeline-colours.js";
import { withSign } from "./widgets.js";

/** @import { Lane, Layout, Span } from "./timeline-layout.js" */
/** @import { Row } from "./types.js" */

/** @typedef {{span: Span, x: number, y: number, width: number, height: number}} Box */
/** @typedef {{lane: Lane, top: number, bottom: number, boxes: Box[]}} Band */

/** The width to the left of the bars, for each lane's name. */
export const LABEL_WIDTH = 92;

const KIND_TITLES = { operator: "Operators", kernel: "Kernels" };

const PICTURE = { axis: 26, bar: 46, stackedBar: 22, nestedBar: 16, heading: 18, gap: 8, between: 28, character: 6.7, letter: 6, thin: 3, ribbons: 200 };

/** @param {Lane} lane */
function barHeight({ name, levels }) {
  if (name !== undefined) return levels > 2 ? PICTURE.nestedBar : PICTURE.stackedBar;
  return levels > 1 ? PICTURE.stackedBar : PICTURE.bar;
}

/**
 * Places the spans that are in view.
 * @param {Layout} layout
 * @param {(time: number) => number} x
 * @param {number} width
 * @returns {Band[]}
 */
function placeBands({ lanes }, x, width) {
  let next = PICTURE.axis;
  return lanes.map((lane) => {
    const named = lane.name !== undefined;
    const height = barHeight(lane);
    const top = next + (named ? PICTURE.heading : 0);
    const bottom = top + lane.levels * (height + 1) - 1;
    next = bottom + (named ? PICTURE.gap : PICTURE.between);
    const boxes = lane.spans.flatMap((span) => {
      const left = clamp(x(span.start), LABEL_WIDTH, width);
      const right = clamp(x(span.start + span.length), LABEL_WIDTH, width);
      return right > left ? [{ span, x: left, y: top + span.level * (height + 1), width: right - left, height }] : [];
    });
    return { lane, top, bottom, boxes };
  });
}

/**
 * Returns as much of a name as fits or, if that is too little to be useful, the type.
 * @param {Row} row
 * @param {number} room In characters.
 */
function barLabel({ label, type, kind }, room) {
  // A GPU kernel's name starts with what it does, and ends with its parameters.
  if (kind === "kernel" && !type && label.length > room && room < 20) return room >= 5 ? `${label.slice(0, room - 1)}…`.toWellFormed() : "";
  if (label.length <= room || room >= 14) return shorten(label, room);
  if (type) return type.length <= room ? type : room >= 5 ? `${type.slice(0, room - 1)}…`.toWellFormed() : "";
  return room >= 6 ? shorten(label, room) : "";
}

/** @param {Box} box */
function drawBox({ span: { row }, x, y, width, height }) {
  const className = barClass(row);
  const room = Math.floor((width - 8) / PICTURE.character) - (isHighlighted(row) ? 2 : 0);
  const label = withSign(className, barLabel(row, Math.min(room, 200)), [row]);
  return [
    ...texturedBox(className, { x, y, width: Math.max(width - 1, 2), height }, row),
    width >= 15 && label && svg("text", { class: `label ${className}`, x: x + 4, y: y + (height > 30 ? 19 : 12) }, label),
  ];
}

/**
 * Draws bars too thin to tell apart as one path for each colour, which keeps 10,000 of them quick.
 * @param {Box[]} boxes
 */
function drawThinBoxes(boxes) {
  const groups = [...groupBy(boxes, (box) => barClass(box.span.row)).values()];
  groups.sort((a, b) => Number(isHighlighted(a[0].span.row)) - Number(isHighlighted(b[0].span.row)));
  return groups.map((group) => {
    const { row } = group[0].span;
    const least = isHighlighted(row) ? 2 : 0.5;
    // A thin bar has no room for a texture, so a highlighted one is drawn taller.
    const reach = isHighlighted(row) ? 3 : 0;
    const outlines = group.map(({ x, y, width, height }) => {
      const across = Math.max(0.8 * width, least).toFixed(1);
      return `M${x.toFixed(1)} ${y - reach}h${across}v${height + 2 * reach}h-${across}z`;
    });
    return svg("path", { class: `span ${barClass(row)}`, d: [...new Set(outlines)].join("") });
  });
}

/**
 * Draws a frame around the selected row's bar, or around all the bars of a selected block.
 * @param {Box[]} boxes
 */
function drawOutline(boxes) {
  if (boxes.length === 0) return undefined;
  const [x, y] = [lowest(boxes.map((box) => box.x)), lowest(boxes.map((box) => box.y))];
  const [right, bottom] = [highest(boxes.map((box) => box.x + box.width)), highest(boxes.map((box) => box.y + box.height))];
  return svg("rect", { class: "selected", x: x - 1, y: y - 1, width: Math.max(right - x, 3) + 1, height: bottom - y + 2, rx: 3 });
}

/**
 * Draws a frame around each of the selected row's calls, which other calls lie between.
 * @param {Box[]} boxes
 */
function drawCallOutlines(boxes) {
  const frames = boxes.map(({ x, y, width, height }) => {
    const across = Math.max(Math.round(width), 2) + 2; // wide enough to leave a thin bar's colour in sight
    return `M${Math.round(x) - 1} ${y}h${across}v${height}h-${across}z`;
  });
  return frames.length > 0 && svg("path", { class: "selected calls", d: [...new Set(frames)].join("") });
}

/**
 * Writes a thread's or stream's name above it, since it is too long for the margin.
 * @param {Band} band
 * @param {string} unit
 * @param {number} width
 */
function drawHeading({ lane: { name = "", spans, busy }, top }, unit, width) {
  const figures = `: ${countText(spans.length, "call")}, busy for ${amount(busy, unit)}`;
  const text = shorten(name, clamp(Math.floor(width / PICTURE.letter) - figures.length, 8, 60)) + figures;
  return svg("text", { class: "heading", x: LABEL_WIDTH + PICTURE.letter * text.length > width ? 0 : LABEL_WIDTH, y: top - 5 }, text);
}

/**
 * @param {Band} band
 * @param {Layout} layout
 */
function drawCaptions({ lane, top }, { lanes, unit }) {
  const captions = [
    !lane.missing && amount(sum(lane.spans.map((span) => span.length)), unit),
    compared && lanes.some((other) => other.kind === "kernel") && `${lane.kind}s`,
    !lane.real && lane.spans.length > 0 && lanes.some((other) => other.real) && "end to end",
  ].filter((caption) => typeof caption === "string");
  return captions.map((caption, i) => svg("text", { x: 0, y: top + 27 + 13 * i }, caption));
}

/**
 * @param {Band} band
 * @param {Layout} layout
 * @param {(time: number) => number} x
 * @param {number} width
 */
function drawBand(band, layout, x, width) {
  const { lane, top, bottom, boxes } = band;
  const named = lane.name !== undefined;
  const selected = boxes.filter((box) => isWithin(box.span.row, state.selected));
  const end = lane.end === undefined ? -1 : x(lane.end);
  return svg(
    "g",
    { class: named ? "lane by-call" : "lane", "data-side": lane.side, "data-kind": lane.kind },
    svg("text", { class: "strong", x: 0, y: top + 13 }, compared ? sideNames[lane.side] : KIND_TITLES[lane.kind]),
    named ? drawHeading(band, layout.unit, width) : drawCaptions(band, layout),
    svg("rect", { class: "lane-background", x: LABEL_WIDTH, y: top, width: width - LABEL_WIDTH, height: bottom - top }),
    drawThinBoxes(boxes.filter((box) => box.width < PICTURE.thin)),
    boxes.filter((box) => box.width >= PICTURE.thin).flatMap(drawBox),
    lane.missing && svg("text", { x: LABEL_WIDTH + 8, y: top + 27 }, "The separate calls were not kept."),
    end >= LABEL_WIDTH && end <= width && svg("line", { class: "inference-end", x1: end, x2: end, y1: top - 3, y2: bottom + 3 }),
    named ? drawCallOutlines(selected) : drawOutline(selected),
  );
}

/**
 * Whether two lanes have one bar for each row on the two sides.
 * @param {Lane} above
 * @param {Lane} below
 */
const arePartners = (above, below) => above.side < below.side && above.kind === below.kind && above.name === undefined && below.name === undefined;

/**
 * Joins the two bars of each row that changed or is selected.
 * @param {Band} above
 * @param {Band} below
 */
function drawRibbons(above, below) {
  const joined = (/** @type {Box} */ box) => isHighlighted(box.span.row) || box.span.row === state.selected;
  const partners = new Map(below.boxes.filter(joined).map((box) => [box.span.row, box]));
  return above.boxes
    .filter((box) => partners.has(box.span.row))
    .sort((a, b) => b.width - a.width)
    .slice(0, PICTURE.ribbons)
    .map((from) => {
      const to = partners.get(from.span.row) ?? from;
      const d = `M${from.x} ${above.bottom}h${Math.max(from.width - 1, 1)}L${to.x + Math.max(to.width - 1, 1)} ${below.top}H${to.x}z`;
      return svg("path", { class: `ribbon ${barClass(from.span.row)}`, d });
    });
}

/**
 * @param {Layout} layout
 * @param {number} top
 * @param {number} width
 */
function drawLegend({ lanes }, top, width) {
  let [x, y] = [LABEL_WIDTH, top];
  const used = groupBy([...new Set(lanes.flatMap((lane) => lane.spans.map((span) => span.row)))], barClass);
  const nodes = legendEntries(used).flatMap(([className, text]) => {
    const length = 40 + 6 * text.length;
    if (x > LABEL_WIDTH && x + length > width) [x, y] = [LABEL_WIDTH, y + 18];
    x += length;
    return [...texturedBox(className, { x: x - length, y, width: 18, height: 12 }), svg("text", { x: x - length + 23, y: y + 10 }, text)];
  });
  return { nodes, bottom: y + 16 };
}

/**
 * Returns the picture, and where its bars lie.
 * @param {Layout} layout
 * @param {{from: number, to: number}} view The part of the axis to draw.
 * @param {number} width
 */
export function drawPicture(layout, { from, to }, width) {
  const x = (/** @type {number} */ time) => LABEL_WIDTH + ((time - from) / (to - from)) * (width - LABEL_WIDTH - 2);
  const bands = placeBands(layout, x, width);
  const bottom = bands.at(-1)?.bottom ?? PICTURE.axis;
  const marks = ticks(from, to, (width - LABEL_WIDTH) / 90);
  const legend = drawLegend(layout, bottom + 16, width);
  const node = svg(
    "svg",
    { width, height: legend.bottom, role: "img", "aria-label": "A bar for each layer or call of one inference" },
    textureDefinitions(),
    tickLabels(marks, layout.unit).flatMap((label, i) => [
      svg("line", { class: "grid", x1: x(marks[i]), x2: x(marks[i]), y1: 6, y2: bottom + 5 }),
      x(marks[i]) + 6 * label.length + 4 < width && svg("text", { class: "tick", x: x(marks[i]) + 4, y: 15 }, label),
    ]),
    bands.flatMap((band, i) => (i > 0 && arePartners(bands[i - 1].lane, band.lane) ? drawRibbons(bands[i - 1], band) : [])),
    bands.map((band) => drawBand(band, layout, x, width)),
    legend.nodes,
  );
  return { node, boxes: bands.flatMap((band) => band.boxes) };
}
