// Keeps what the page shows in the address, so that a link can be shared and Back works.

/**
 * @typedef {object} View Its fields are empty where nothing was chosen.
 * @property {string} machine Its name.
 * @property {string} q The search.
 * @property {string} last How many of the newest commits the charts show.
 * @property {string[]} series The keys of the selected series.
 * @property {string} commit The one that the selected series open on.
 */

/** @returns {View} */
export function readView(hash = location.hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const field = (/** @type {string} */ name) => fields.get(name) ?? "";
  return { machine: field("machine"), q: field("q"), last: field("last"), series: fields.getAll("series"), commit: field("commit") };
}

/**
 * Returns the address of the present view with some fields changed.
 * @param {Partial<View>} changes
 */
export function addressWith(changes) {
  const fields = Object.entries({ ...readView(), ...changes }).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return `#${new URLSearchParams(fields.filter(([, value]) => value))}`;
}
