// Writes numbers and names for people.

import { clamp, highest } from "./arithmetic.js";

/** The placeholder for a figure that is not known. */
export const UNKNOWN = "–";

/**
 * The unit of microseconds at the clock that the reader typed. As a unit of its own it shares no axis or
 * sum with recorded times, and every figure in it is marked with an asterisk.
 */
export const AT_CLOCK = "us at the typed clock";

/** @type {Map<string, [number, string][]>} */
const MULTIPLES = new Map([
  ["us", [[1e6, " s"], [1e3, " ms"], [1, " µs"], [1e-3, " ns"]]],
  [AT_CLOCK, [[1e6, " s*"], [1e3, " ms*"], [1, " µs*"], [1e-3, " ns*"]]],
  ["cycles", [[1e9, " Gcycles"], [1e6, " Mcycles"], [1e3, " kcycles"], [1, " cycles"]]],
  ["bytes", [[2 ** 30, " GiB"], [2 ** 20, " MiB"], [2 ** 10, " KiB"], [1, " bytes"]]],
]);

/** @type {Intl.NumberFormat[]} */
const FORMATS = [];

/**
 * @param {number} value
 * @param {number} places
 */
function fixed(value, places) {
  FORMATS[places] ??= new Intl.NumberFormat("en-US", { minimumFractionDigits: places, maximumFractionDigits: places });
  const text = FORMATS[places].format(Math.abs(value));
  return value < 0 && /[1-9]/.test(text) ? `−${text}` : text;
}

/**
 * Returns the divisor and suffix that suit a value of the given size.
 * @param {string} unit
 * @param {number} size
 * @returns {[number, string]}
 */
function multiple(unit, size) {
  const choices = MULTIPLES.get(unit);
  if (unit === "%") return [1, unit];
  if (!choices) return [1, unit && ` ${shorten(unit, 20)}`];
  return choices.find(([least]) => (Math.abs(size) || 1) >= least) ?? choices[choices.length - 1];
}

/**
 * @param {number} value
 * @param {number} digits How many significant digits to show.
 */
const decimals = (value, digits) => clamp(digits - 1 - Math.floor(Math.log10(Math.abs(value))), 0, 6);

/**
 * Writes a value with its unit, in three digits, or four where the first is a 1.
 * @param {number | undefined} value
 * @param {string} unit
 * @param {number} [reference] A value that is shown next to it. Both get the same multiple
 *   and decimals, unless the value is under 5% of the reference.
 */
export function amount(value, unit, reference) {
  if (value === undefined || value === null) return UNKNOWN;
  const size = reference && (value === 0 || Math.abs(value) > 0.05 * reference) ? reference : value;
  const [divisor, suffix] = multiple(unit, size);
  const whole = value === 0 || (divisor === 1 && Number.isInteger(value) && Number.isInteger(size));
  return fixed(value / divisor, whole ? 0 : decimals(size / divisor / 2, 3)) + suffix;
}

/**
 * Writes a difference or a standard deviation. If the mean is in µs or more, it avoids ns, since
 * "300 ns" looks larger than "5 µs".
 * @param {number | undefined} value
 * @param {string} unit
 * @param {number | undefined} mean The mean that it belongs to.
 */
export function differenceAmount(value, unit, mean) {
  if (value === undefined) return UNKNOWN;
  if (value === 0) return "0";
  if ((unit === "us" || unit === AT_CLOCK) && Math.abs(value) < 1 && (mean ?? 0) >= 1) return fixed(value, 2) + multiple(unit, 1)[1];
  const [divisor, suffix] = multiple(unit, value);
  return fixed(value / divisor, Number.isInteger(value) && divisor === 1 ? 0 : decimals(value / divisor, 3)) + suffix;
}

/**
 * @param {number} value
 * @param {string} unit
 * @param {number | undefined} mean What it is a change of.
 */
export function signedAmount(value, unit, mean) {
  const text = differenceAmount(value, unit, mean);
  return value > 0 && /^[0.]*[1-9]/.test(text) ? `+${text}` : text;
}

/** @param {number | undefined} fraction */
export function percent(fraction) {
  if (fraction === undefined || fraction === null) return UNKNOWN;
  return `${fixed(100 * fraction, Math.abs(fraction) < 0.9995 ? 1 : 0)}%`;
}

/** @param {number | undefined} fraction */
export function signedPercent(fraction) {
  return (fraction && fraction >= 0.0005 ? "+" : "") + percent(fraction);
}

/**
 * @param {number} n
 * @param {string} [noun] In the singular.
 */
export function countText(n, noun) {
  return fixed(n, 0) + (noun ? ` ${noun}${n === 1 ? "" : "s"}` : "");
}

/**
 * Labels evenly spaced ticks in one multiple, with just enough decimals to tell them apart.
 * @param {number[]} values
 * @param {string} unit
 */
export function tickLabels(values, unit) {
  if (values.length < 2) return values.map((value) => amount(value, unit));
  const [divisor, suffix] = multiple(unit, highest(values.map(Math.abs)));
  const places = Math.ceil(-Math.log10((values[1] - values[0]) / divisor) - 1e-6);
  return values.map((value) => (value ? fixed(value / divisor, clamp(places, 0, 9)) + suffix : "0"));
}

/**
 * Shortens a long name by cutting its least informative part: the start of a path, the end of a
 * C++ signature, or the middle of anything else.
 * @param {string} name
 * @param {number} most Characters.
 */
export function shorten(name, most) {
  if (name.length <= most) return name;
  const path = most < 20 || name.startsWith("/");
  const head = name.includes("::") && !name.includes(" > ") ? most - 1 : path ? 0 : Math.floor(most / 3);
  return `${name.slice(0, head)}…${name.slice(name.length - (most - head - 1))}`.toWellFormed();
}

/**
 * Writes ascending numbers as "2–5, 9".
 * @param {number[]} numbers
 */
export function ranges(numbers) {
  return numbers
    .map((n, i) => {
      const follows = numbers[i - 1] === n - 1;
      if (follows) return numbers[i + 1] === n + 1 ? "" : `–${n}`;
      return i ? `, ${n}` : `${n}`;
    })
    .join("");
}
