// Brings back the reader's choices after Back or a reload.
//
// A browser would restore the controls' values without an event, so the figures would not follow. Every
// control therefore has autocomplete="off", and this module sets the values as the reader would.

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/** @param {string} selector */
const controlsOf = (selector) => /** @type {Control[]} */ ([...document.querySelectorAll(selector)]);

/** @param {Control} control */
const keyOf = (control) => control.id || control.name;

/** @param {Control} control */
const isTickable = (control) => control.type === "checkbox" || control.type === "radio";

/** @param {Control} control */
const choiceIn = (control) => (control instanceof HTMLInputElement && isTickable(control) ? control.checked : control.value);

/**
 * Does nothing if the control does not offer the choice, as when the file has been replaced.
 * @param {Control} control
 * @param {unknown} choice
 */
function restoreChoice(control, choice) {
  if (choice === undefined || choice === choiceIn(control) || control.disabled) return;
  if (control instanceof HTMLSelectElement && ![...control.options].some((option) => option.value === choice)) return;
  if (control instanceof HTMLInputElement && isTickable(control)) control.checked = choice === true;
  else control.value = String(choice);
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
}

/**
 * Restores the choices that the browser's history holds for this page, and keeps them up to date.
 * @param {string[]} selectors A control comes after those that rebuild or reset it.
 */
export function rememberChoices(selectors) {
  /** @type {Map<string, unknown>} */
  const saved = new Map(history.state?.choices);
  for (const selector of selectors) {
    for (const control of controlsOf(selector)) restoreChoice(control, saved.get(keyOf(control)));
  }
  const save = () => {
    const choices = selectors.flatMap(controlsOf).map((control) => [keyOf(control), choiceIn(control)]);
    // Browsers limit how often the state may be written.
    if (JSON.stringify(choices) !== JSON.stringify(history.state?.choices)) history.replaceState({ choices }, "");
  };
  // A click or a key can reset controls too, and a link within the page starts an entry without a state.
  for (const type of ["input", "change", "click", "keyup", "popstate"]) addEventListener(type, save);
}
