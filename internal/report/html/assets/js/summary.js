// Chooses the summary's panels from what the data holds.

import { breakdownPanel } from "./breakdown.js";
import { compared, independent, isFlagged, lastSide, rows, rowsOf, sides } from "./data.js";
import { byId, eventRow, fill } from "./dom.js";
import { historyPanel } from "./history.js";
import { changesPanel, layerMetricsPanel, metricsPanel } from "./metrics.js";
import { sidesPanel } from "./sides.js";
import { on, select } from "./state.js";
import { tiles } from "./tiles.js";
import { slowestPanel, waterfallPanel } from "./waterfall.js";
import { wide } from "./widgets.js";

/** @param {HTMLElement} node */
const isWide = (node) => node.classList.contains("wide");

/** @param {import("./waterfall.js").PartKind} kind */
function leadingPanel(kind) {
  const list = rowsOf(kind);
  if (list.length === 0) return undefined;
  const noun = independent && kind === "operator" ? "benchmark" : kind;
  if (!compared) return slowestPanel(list, kind, noun);
  return independent ? changesPanel(`changes-${noun}`, `Change by ${noun}`, list) : waterfallPanel(list, kind);
}

function drawSummary() {
  const [host, device, kernels] = [leadingPanel("operator"), leadingPanel("device"), leadingPanel("kernel")];
  const deviceLeads = device && (sides[lastSide].bound !== "host" || rowsOf("device").some(isFlagged));
  const leading = deviceLeads ? [device, kernels, host] : [host, device, kernels];
  const metricsLead = !leading.some(Boolean);
  const metrics = metricsPanel(metricsLead);
  const breakdowns = independent ? [] : [breakdownPanel("type"), breakdownPanel("provider"), breakdownPanel("partition")];
  const described = sidesPanel();
  const panels = [...leading, metricsLead && metrics, historyPanel(), isWide(described) && described, ...breakdowns, !metricsLead && metrics, layerMetricsPanel()];
  // With an odd number of half-width panels, the last takes the whole width so as not to leave a gap.
  const halves = panels.flatMap((node) => (node && !isWide(node) ? [node] : []));
  if (halves.length % 2) wide(halves[halves.length - 1]);
  fill(byId("tiles"), tiles(), !isWide(described) && described);
  fill(byId("panels"), panels);
}

/**
 * Goes to the table as a step of its own, so that Back returns to where the reader clicked.
 * @param {Event} event A click on a row, or on a link to the table.
 */
function goToTable(event) {
  event.preventDefault();
  // Back to an address with a fragment can go to that section, although the reader has scrolled away from it.
  const [page] = location.href.split("#");
  history.replaceState(history.state, "", page);
  history.pushState(history.state, "", `${page}#table`);
  const index = eventRow(event);
  if (index !== undefined) select(rows[index]);
  byId("table").scrollIntoView();
  byId("rows").querySelector(/** @type {"button"} */ ('tbody [tabindex="0"]'))?.focus({ preventScroll: true });
}

export function setUpSummary() {
  drawSummary();
  on("case", drawSummary);
  on("units", drawSummary);
  byId("summary").addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest('[data-row], a[href="#table"]')) goToTable(event);
  });
}
