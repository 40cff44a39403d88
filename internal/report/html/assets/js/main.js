// Starts the page. bundle.go joins this module and all that it imports into one script.

import { setUpBlocks } from "./blocks.js";
import { setUpCases } from "./cases.js";
import { setUpUnits } from "./controls.js";
import { setUpDetail } from "./detail.js";
import { byId } from "./dom.js";
import { rememberChoices } from "./remember.js";
import { selectedRow } from "./state.js";
import { setUpSummary } from "./summary.js";
import { setUpTable } from "./table.js";
import { setUpTheme } from "./theme.js";
import { setUpTimeline } from "./timeline.js";

byId("waiting").remove();
byId("explorer").hidden = false;
setUpTheme();
setUpCases();
setUpUnits();
setUpSummary();
setUpBlocks();
const tableView = setUpTable();
setUpDetail();
setUpTimeline();
rememberChoices([
  "#theme", "#case", "#clock", "#unit-cycles",
  "#choosers select", "#partition", selectedRow,
  "#search", "#status", "#kind", "#column-list input", ...tableView,
]);
document.body.dataset.ready = "true";
