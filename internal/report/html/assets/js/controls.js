// The controls in the top bar: unit and clock.

import { byId, fill } from "./dom.js";
import { on, setUnits, state } from "./state.js";
import { offeredUnits } from "./units.js";

export function setUpUnits() {
  let offered = offeredUnits();
  const time = byId("unit-time", "input");
  const cycles = byId("unit-cycles", "input");
  const clock = byId("clock", "input");
  const note = byId("clock-note");

  const read = () => {
    const mhz = offered.clock && clock.validity.valid ? Number(clock.value) : 0;
    time.disabled = !offered.time && !mhz;
    if (time.disabled) cycles.checked = true;
    note.hidden = !mhz || cycles.checked;
    fill(note, `Times that come from cycles are shown at ${mhz} MHz. Measured times, changes and verdicts stay as they were judged.`);
    return { cycles: cycles.checked, clock: mhz };
  };

  const apply = () => {
    const units = read();
    if (state.cycles !== units.cycles || state.clock !== units.clock) setUnits(units);
  };

  const offer = () => {
    byId("units").hidden = !offered.cycles;
    byId("clock-label").hidden = !offered.clock;
    clock.placeholder = offered.ownClock ? String(Number(offered.ownClock.toPrecision(4))) : "unknown";
    if (!offered.cycles) time.checked = true;
    Object.assign(state, read()); // no event is needed, because every part of the page is about to be drawn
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
