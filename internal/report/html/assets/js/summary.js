// Chooses the summary's panels from what the data holds.

import { breakdownPanel } from "./breakdown.js";
import { compared, independent, rows, rowsOf } from "./data.js";
import { byId, eventRow, fill } from "./dom.js";
import { historyPanel } from "./history.js";
import { changesPanel, workPanel } from "./metrics.js";
import { sidesPanel } from "./sides.js";
import { on, select } from "./state.js";
import { tiles } from "./tiles.js";
import { heaviestPanel, waterfallPanel } from "./waterfall.js";

/** @param {"operator" | "kernel"} kind */
function leadingPanel(kind) {
  const list = rowsOf(kind);
  if (list.length === 0) return undefined;
  const noun = independent && kind === "operator" ? "benchmark" : kind;
  if (!compared) return heaviestPanel(list, noun);
  return independent ? changesPanel(`changes-${noun}`, `Change by ${noun}`, list) : waterfallPanel(list, kind);
}

function drawSummary() {
  const leading = [leadingPanel("operator"), leadingPanel("kernel")];
  const metrics = changesPanel("metrics", "Metrics", rowsOf("metric").filter((row) => !row.of));
  const metricsLead = !leading.some(Boolean);
  const breakdowns = independent ? [] : [breakdownPanel("type"), breakdownPanel("provider"), breakdownPanel("partition")];
  const panels = [...leading, metricsLead && metrics, historyPanel(), sidesPanel(), ...breakdowns, workPanel(), !metricsLead && metrics];
  // An odd one out takes the whole width rather than leave a hole.
  const halves = panels.filter((node) => node && !node.classList.contains("wide"));
  if (halves.length % 2) /** @type {Element} */ (halves[halves.length - 1]).classList.add("wide");
  fill(byId("tiles"), tiles());
  fill(byId("panels"), panels);
}

export function setUpSummary() {
  drawSummary();
  on("units", drawSummary);
  byId("summary").addEventListener("click", (event) => {
    const index = eventRow(event);
    if (index === undefined) return;
    event.preventDefault();
    select(rows[index]);
    byId("table").scrollIntoView();
    byId("rows").querySelector(/** @type {"button"} */ ("[aria-current] button"))?.focus({ preventScroll: true });
  });
}
