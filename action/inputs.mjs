// Turns the Action's inputs into a command line.

/** The inputs that are not flags. */
const launcherInputs = new Set(["token", "binary", "download-url", "working-directory", "reports"]);

/** The flags that may be repeated. Their inputs hold one value per line. */
const repeatable = new Set(["baseline", "current"]);

/**
 * @param {string} name
 * @returns {string} the input's value, or "" if it was not given
 */
export function input(name) {
  return (process.env[`INPUT_${name.toUpperCase()}`] ?? "").trim();
}

/**
 * @param {string} name
 * @returns {string[]} the input's lines, without empty ones
 */
function lines(name) {
  return input(name).split("\n").map((line) => line.trim()).filter(Boolean);
}

/**
 * Reads the names under `inputs:` in action.yml, so that they are listed in only one place.
 * @param {string} metadata
 * @returns {string[]}
 */
function declaredInputs(metadata) {
  const section = metadata.slice(metadata.search(/^inputs:/m), metadata.search(/^outputs:/m));
  return [...section.matchAll(/^ {2}([a-z0-9-]+):/gm)].map((match) => match[1] ?? "");
}

/**
 * Joins each value to its flag with "=", so that no value can be mistaken for a flag.
 * @param {string[]} names
 * @returns {string[]}
 */
function flags(names) {
  return names.flatMap((name) => (repeatable.has(name) ? lines(name) : [input(name)]).map((value) => `--${name}=${value}`));
}

/**
 * Picks the command from the inputs that were given. The binary checks their values.
 * @param {string} metadata the text of action.yml
 * @returns {string[]}
 */
export function commandLine(metadata) {
  const given = declaredInputs(metadata).filter((name) => !launcherInputs.has(name) && input(name) !== "");
  if (input("reports")) return ["comment", ...flags(given), "--", ...lines("reports")];
  if (input("out")) return ["baseline", ...flags(given.filter((name) => name !== "current")), "--", ...lines("current")];
  if (input("baseline-cmd") || input("current-cmd")) return ["run", ...flags(given)];
  return flags(given);
}
