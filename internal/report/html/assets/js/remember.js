// Brings back the reader's choices after Back or a reload.
//
// A browser would restore the controls' values without an event, so the figures would not follow. Every
// control therefore has autocomplete="off", and this module sets the values as the reader would.

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/**
 * Something that the reader can choose.
 * @typedef {object} Choice
 * @property {string} key
 * @property {() => string | number | boolean} read
 * @property {(value: unknown) => void} restore Ignores a value that the page does not offer, as when the file has been replaced.
 */

/** @param {Control} control */
const isTickable = (control) => control.type === "checkbox" || control.type === "radio";

/**
 * @param {Control} control
 * @returns {Choice}
 */
function choiceIn(control) {
  return {
    key: control.id || control.name,
    read: () => (control instanceof HTMLInputElement && isTickable(control) ? control.checked : control.value),
    restore(value) {
      if (control.disabled) return;
      if (control instanceof HTMLSelectElement && ![...control.options].some((option) => option.value === value)) return;
      if (control instanceof HTMLInputElement && isTickable(control)) control.checked = value === true;
      else control.value = String(value);
      for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
    },
  };
}

/** @param {string | Choice} source */
function choicesOf(source) {
  return typeof source === "string" ? /** @type {Control[]} */ ([...document.querySelectorAll(source)]).map(choiceIn) : [source];
}

/**
 * Restores the choices that the browser's history holds for this page, and keeps them up to date.
 * @param {(string | Choice)[]} sources Selectors of controls, and choices that have none. Each comes after those that rebuild or reset it.
 */
export function rememberChoices(sources) {
  /** @type {Map<string, unknown>} */
  const saved = new Map(history.state?.choices);
  for (const source of sources) {
    for (const { key, read, restore } of choicesOf(source)) {
      if (saved.has(key) && saved.get(key) !== read()) restore(saved.get(key));
    }
  }
  const save = () => {
    const choices = sources.flatMap(choicesOf).map(({ key, read }) => [key, read()]);
    // Browsers limit how often the state may be written.
    if (JSON.stringify(choices) !== JSON.stringify(history.state?.choices)) history.replaceState({ choices }, "");
  };
  // A click or a key can reset controls too, and a link within the page starts an entry without a state.
  for (const type of ["input", "change", "click", "keyup", "popstate"]) addEventListener(type, save);
}
