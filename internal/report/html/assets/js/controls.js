// The controls in the top bar: unit and clock.

import { byId, fill } from "./dom.js";
import { countText } from "./format.js";
import { on, setUnits, state } from "./state.js";
import { clockFootnote, offeredUnits } from "./units.js";

/** Explains the mark on figures at the typed clock, in each part of the page. */
function explainAsterisk() {
  const footnote = clockFootnote();
  const rest = "Times without the mark, changes and verdicts do not follow it.";
  for (const note of document.querySelectorAll(".clock-note")) {
    fill(note, footnote && `${footnote} ${rest}`).toggleAttribute("hidden", !footnote);
  }
}

export function setUpUnits() {
  let offered = offeredUnits();
  const time = byId("unit-time", "input");
  const cycles = byId("unit-cycles", "input");
  const clock = byId("clock", "input");

  const read = () => {
    const mhz = offered.clock && clock.validity.valid ? Number(clock.value) : 0;
    time.disabled = !offered.time && !mhz;
    if (time.disabled) cycles.checked = true;
    const refused = offered.clock && !clock.validity.valid;
    clock.ariaInvalid = String(refused);
    fill(byId("clock-error"), refused && `Not used: enter a number from ${clock.min} to ${countText(Number(clock.max))}.`);
    return { cycles: cycles.checked, clock: mhz };
  };

  const apply = () => {
    const units = read();
    if (state.cycles !== units.cycles || state.clock !== units.clock) setUnits(units);
    explainAsterisk();
  };

  const offer = () => {
    byId("units").hidden = !offered.cycles;
    byId("clock-label").hidden = !offered.clock;
    clock.placeholder = offered.ownClock ? String(Number(offered.ownClock.toPrecision(4))) : "unknown";
    if (!offered.cycles) time.checked = true;
    Object.assign(state, read()); // no event is needed, because every part of the page is about to be drawn
    explainAsterisk();
  };

  clock.title = "Converts cycles to time. Leave it empty to use the clock in the trace.";
  time.checked = true;
  offer();
  on("case", () => {
    offered = offeredUnits();
    offer();
  });
  time.addEventListener("change", apply);
  cycles.addEventListener("change", apply);
  clock.addEventListener("input", () => {
    time.checked = true;
    apply();
  });
}
