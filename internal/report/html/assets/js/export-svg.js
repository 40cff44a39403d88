// Turns the timeline's picture into a file that needs no style sheet.

import { svg } from "./dom.js";

const SHAPE_STYLES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray"];
const TEXT_STYLES = ["fill", "font-family", "font-size", "font-weight"];

/** About how many pixels a letter of a caption takes. */
const CAPTION_LETTER = 6;

/**
 * Breaks a text between words.
 * @param {string} text
 * @param {number} most Characters in a line.
 */
function wrapLines(text, most) {
  const lines = [""];
  for (const word of text.split(" ")) {
    const joined = `${lines.at(-1)} ${word}`.trim();
    if (joined.length > most && joined !== word) lines.push(word);
    else lines[lines.length - 1] = joined;
  }
  return lines;
}

/**
 * @param {SVGSVGElement} picture It must be in the page, so that its styles can be computed.
 * @param {string[]} captions Paragraphs to write under it.
 */
export function standaloneSvg(picture, captions) {
  const copy = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
  const copies = copy.querySelectorAll("[class], text");
  picture.querySelectorAll("[class], text").forEach((original, i) => {
    if (original instanceof SVGGElement) return;
    const style = getComputedStyle(original);
    for (const name of original instanceof SVGTextElement ? TEXT_STYLES : SHAPE_STYLES) {
      copies[i].setAttribute(name, style.getPropertyValue(name));
    }
  });
  const margin = 16;
  const below = picture.height.baseVal.value + 18;
  const width = picture.width.baseVal.value + 2 * margin;
  const lines = captions.flatMap((caption) => wrapLines(caption, picture.width.baseVal.value / CAPTION_LETTER));
  const height = below + 16 * lines.length + margin;
  const { backgroundColor, color, fontFamily } = getComputedStyle(picture.closest(".card") ?? document.body);
  const file = svg(
    "svg",
    { width, height, viewBox: `${-margin} ${-margin} ${width} ${height}`, "font-family": fontFamily, "font-size": 11 },
    svg("title", {}, "optrace-gate timeline"),
    svg("rect", { x: -margin, y: -margin, width, height, fill: backgroundColor }),
    [...copy.childNodes],
    lines.map((line, i) => svg("text", { x: 0, y: below + 16 * i, fill: color }, line)),
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(file)}\n`;
}
