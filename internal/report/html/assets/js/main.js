// Starts the page. bundle.go joins this module and all that it imports into one script.

import { setUpTheme, setUpUnits } from "./controls.js";
import { setUpDetail } from "./detail.js";
import { byId } from "./dom.js";
import { setUpSummary } from "./summary.js";
import { setUpTable } from "./table.js";
import { setUpTimeline } from "./timeline.js";

byId("waiting").remove();
byId("table").hidden = false;
setUpTheme();
setUpUnits();
setUpSummary();
setUpTable();
setUpDetail();
setUpTimeline();
document.body.dataset.ready = "true";
