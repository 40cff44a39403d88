// Fills the three sections of charts: the selected series, the totals and the search's results.

import { byId, el, fill } from "../js/dom.js";
import { countText } from "../js/format.js";
import { plot } from "./plot.js";
import { search, seriesKey } from "./series.js";

/** @import { View } from "./address.js" */
/** @import { Machine, Series, Span } from "./types.js" */

/** How many charts are drawn at a time. */
const PAGE = { totals: 6, results: 24 };

/**
 * Draws the first page of a list, with a button for the next. Only what is drawn gets unpacked.
 * @param {HTMLElement} node
 * @param {Series[]} list
 * @param {number} size
 * @param {(series: Series, index: number) => Element} draw
 */
function fillInPages(node, list, size, draw) {
  const plots = el("div", { class: "plots" });
  const more = el("button", { class: "more" });
  const addPage = () => {
    const shown = plots.childElementCount;
    plots.append(...list.slice(shown, shown + size).map(draw));
    const rest = list.length - plots.childElementCount;
    more.hidden = rest === 0;
    fill(more, `Show ${Math.min(rest, size)} more (${countText(rest)} left)`);
  };
  more.addEventListener("click", addPage);
  addPage();
  fill(node, plots, more);
}

/**
 * @param {Machine} machine
 * @param {Span} span
 * @param {View} view
 */
export function showChosen({ series: all, commits }, span, view) {
  const list = view.series.flatMap((key) => all.find((series) => seriesKey(series) === key) ?? []);
  const at = commits.findIndex(({ id }) => id === view.commit);
  byId("chosen").hidden = list.length === 0;
  fillInPages(byId("chosen-plots"), list, PAGE.results, (series, i) => plot(series, span, i === 0, at < 0 ? undefined : at));
}

/**
 * @param {Machine} machine
 * @param {Span} span
 */
export function showTotals(machine, span) {
  const list = machine.series.filter((series) => series.total);
  byId("totals").hidden = list.length === 0;
  fillInPages(byId("total-plots"), list, PAGE.totals, (series) => plot(series, span, true));
}

/**
 * Without a query, shows every series but the totals, which have their own section.
 * @param {Machine} machine
 * @param {Span} span
 * @param {string} query
 */
export function showResults({ series: all }, span, query) {
  const list = search(query ? all : all.filter((series) => !series.total), query, span.first);
  const count = query ? `${countText(list.length)} of ${countText(all.length)}` : countText(list.length);
  fill(byId("found"), list.length ? `${count} series, those that moved most first` : query ? "No series matches." : "This history has only totals.");
  fillInPages(byId("found-plots"), list, PAGE.results, (series) => plot(series, span, list.length <= 2));
}
