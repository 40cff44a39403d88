// The shape of the page's data. history_data.go writes it and explains the fields.

/** @typedef {{name: string, commits: Commit[], series: Series[]}} Machine */
/** @typedef {{id: string, subject?: string, date?: string, url?: string}} Commit */
/** @typedef {{from: number, to: number, before: number, after: number, change: number | null, worse?: boolean, creep?: boolean}} Move */
/** @typedef {{runs: [number, number][], exponent: number, deltas: number[], below?: number[], above?: number[]}} PackedPoints */

/**
 * @typedef {object} Series
 * @property {string} id
 * @property {string} kind
 * @property {string} name
 * @property {string} [short]
 * @property {string} [case]
 * @property {string} [type]
 * @property {string} unit
 * @property {"higher" | "neither"} [better]
 * @property {boolean} [total]
 * @property {PackedPoints} points
 * @property {Move[]} moves
 */

/** @typedef {{at: number, value: number, low: number, high: number}} Point One measurement, unpacked; `at` is its commit's index. */

/**
 * @typedef {object} Span The commits that the charts show.
 * @property {Commit[]} commits All of the machine's.
 * @property {number} first The index of the first one shown.
 */

export {};
