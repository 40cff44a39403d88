// Orders Go's version numbers as the go command does.

/**
 * @param {string} version such as 1.26.3 or 1.27rc1; any text around the number is ignored
 * @returns {number[]} numbers that sort in the same order
 */
function sortKey(version) {
  const [, major = 0, minor = 0, stage = "", number = 0] = /(\d+)\.(\d+)(?:(beta|rc|\.)(\d+))?/.exec(version) ?? [];
  return [major, minor, ["", "beta", "rc", "."].indexOf(stage), number].map(Number);
}

/**
 * The order is 1.26 < 1.26beta1 < 1.26rc1 < 1.26.0. A development build counts as the bare 1.26.
 * @param {string} version
 * @param {string} minimum
 * @returns {boolean}
 */
export function isAtLeast(version, minimum) {
  const wanted = sortKey(minimum);
  const differences = sortKey(version).map((part, i) => part - wanted[i]);
  return (differences.find((difference) => difference !== 0) ?? 0) >= 0;
}
