// Starts the history's page. The controls change the address, and the page follows the address.

import { byId, el, fill } from "../js/dom.js";
import { countText } from "../js/format.js";
import { readPayload } from "../js/payload.js";
import { rememberChoices } from "../js/remember.js";
import { setUpTheme } from "../js/theme.js";
import { addressWith, readView } from "./address.js";
import { showChosen, showResults, showTotals } from "./sections.js";
import { seriesKey } from "./series.js";

/** @import { View } from "./address.js" */
/** @import { Machine } from "./types.js" */

const LAST_COMMITS = [30, 100, 300, 1000, 3000];

const machines = /** @type {Machine[]} */ (await readPayload());
const machineChooser = byId("machine", "select");
const lastChooser = byId("last", "select");
const searchField = byId("search", "input");

let machine = machines[0];
/** @type {View | undefined} */
let shownView;

/** Redraws the parts whose fields in the address changed. */
function showView() {
  const view = readView();
  const changed = (/** @type {(keyof View)[]} */ ...fields) => fields.some((field) => !shownView || String(shownView[field]) !== String(view[field]));
  const index = Math.max(0, machines.findIndex(({ name }) => name === view.machine));
  const other = machine !== machines[index] || changed("last");
  machine = machines[index];
  machineChooser.selectedIndex = index;
  document.querySelectorAll(".machine").forEach((card, i) => card.toggleAttribute("hidden", i !== index));

  const { commits } = machine;
  const offered = LAST_COMMITS.filter((n) => n < commits.length);
  const last = offered.find((n) => String(n) === view.last);
  const span = { commits, first: last ? commits.length - last : 0 };
  if (other) {
    fill(lastChooser, el("option", { value: "" }, "All"), offered.map((n) => el("option", { value: n, selected: n === last }, `Last ${countText(n)}`)));
    byId("last-label").hidden = offered.length === 0;
    showTotals(machine, span);
  }
  if (other || changed("series", "commit")) showChosen(machine, span, view);
  if (other || changed("q")) showResults(machine, span, view.q.trim());
  if (searchField.value !== view.q) searchField.value = view.q;
  shownView = view;
}

/**
 * @param {Partial<View>} changes
 * @param {boolean} [replace] Whether Back should skip the present view.
 */
function go(changes, replace) {
  const address = addressWith({ machine: machines.length > 1 ? machine.name : "", ...changes });
  if (replace || address === location.hash) history.replaceState(history.state, "", address);
  else history.pushState(history.state, "", address);
  showView();
}

function revealChosen() {
  byId("chosen").focus({ preventScroll: true });
  byId("chosen").scrollIntoView();
}

/**
 * Selects the series of the event or the caption that was clicked.
 * @param {MouseEvent} event
 */
function selectClicked(event) {
  if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const title = event.target.closest("figcaption a");
  const line = event.target.closest("[data-series]");
  if (title instanceof HTMLAnchorElement) {
    event.preventDefault();
    go({ series: readView(title.hash).series, commit: "" });
  } else if (line && !event.target.closest("a") && (event.target.closest("button") || getSelection()?.isCollapsed)) {
    const series = (line.getAttribute("data-series")?.match(/\d+/g) ?? []).map((i) => seriesKey(machine.series[Number(i)]));
    const at = Number(line.getAttribute("data-at"));
    const inSpan = machine.commits.length - at <= Number(lastChooser.value);
    go({ series, commit: machine.commits[at].id, last: inSpan ? lastChooser.value : "" });
  } else {
    return;
  }
  revealChosen();
}

machineChooser.addEventListener("change", () => go({ machine: machines[machineChooser.selectedIndex].name, series: [], commit: "" }));
lastChooser.addEventListener("change", () => go({ last: lastChooser.value }));
// One search is one step for Back, however many keys it took.
searchField.addEventListener("input", () => go({ q: searchField.value }, Boolean(readView().q && searchField.value)));
byId("close").addEventListener("click", () => go({ series: [], commit: "" }));
document.addEventListener("click", selectClicked);
addEventListener("popstate", showView);

byId("waiting").remove();
byId("choosers").hidden = byId("charts").hidden = false;
setUpTheme();
rememberChoices(["#theme"]);
showView();
if (readView().series.length) revealChosen();
else if (readView().q) byId("all").scrollIntoView();
document.body.dataset.ready = "true";
