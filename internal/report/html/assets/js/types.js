// The types of the data that data.go, samples.go and calls.go write. Those files explain the fields.

/**
 * @typedef {object} Stats
 * @property {number} mean
 * @property {number} [stddev]
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [median]
 * @property {number} [p95]
 * @property {number} [p99]
 * @property {number} [n]
 * @property {number} [share]
 * @property {number} [calls]
 */

/**
 * @typedef {object} Samples
 * @property {number[]} shown
 * @property {number[]} [cycles]
 * @property {number[]} [starts]
 * @property {number} [starts_from]
 * @property {boolean} [loose]
 * @property {boolean} [mean]
 */

/**
 * @typedef {object} Properties
 * @property {string} [type]
 * @property {string} [provider]
 * @property {string} [partition]
 * @property {string} [shape]
 * @property {string} [precision]
 * @property {Record<string, string>} [attributes]
 */

/**
 * @typedef {object} Cell
 * @property {Stats} stats
 * @property {Stats} [cycles]
 * @property {[number, number]} [quartiles]
 * @property {boolean} [derived]
 * @property {number} order
 * @property {Properties} [own]
 * @property {(Samples | null)[]} [runs]
 */

/**
 * @typedef {object} RowFields
 * @property {number} index Its place in the rows; set on loading.
 * @property {string} label The short name or else the name, with its number if it is a repeat; set on loading.
 * @property {string} fullLabel The same with the whole name.
 * @property {Row} [parent] The block around it; set on loading.
 * @property {string} id
 * @property {"total" | "block" | "device" | "operator" | "kernel" | "type" | "metric"} kind
 * @property {string} name
 * @property {string} [short_name]
 * @property {string} [block]
 * @property {"size" | "tokens" | "device" | "busy" | "wait"} [tile]
 * @property {string} unit
 * @property {"higher" | "neither"} [better]
 * @property {boolean} [host]
 * @property {string} [of]
 * @property {string} [was]
 * @property {string} status Empty in an inspection.
 * @property {string} [spread]
 * @property {string} [level]
 * @property {string} [why]
 * @property {string} [reason]
 * @property {boolean} [contributes]
 * @property {string} [explained_by]
 * @property {{statistic: string, adjusted?: string, baseline: number, current: number}} [judged]
 * @property {number} [change]
 * @property {[number, number]} [interval]
 * @property {string} [judged_in]
 * @property {number} [threshold]
 * @property {number} [spread_change]
 * @property {{limit: number, unit: string}} [budget]
 * @property {boolean} [over_budget]
 * @property {(Cell | null)[]} cells
 */

/** @typedef {RowFields & Properties} Row */

/** @typedef {{name: string, kind: "operator" | "kernel", rows: number[], steps: number[], lengths: number[]}} CallLane */

/**
 * @typedef {object} Run
 * @property {string} [source]
 * @property {number} inferences
 * @property {number} warmup
 * @property {number[]} kept
 * @property {number} opening
 * @property {number} [median]
 * @property {[number, number]} [started]
 * @property {boolean} [omitted]
 * @property {{inference: number, end?: number, lanes: CallLane[]}[]} [calls]
 * @property {[number, number][]} history
 * @property {string} unit
 * @property {number} [clock_hz]
 */

/**
 * @typedef {object} Side
 * @property {string} name
 * @property {string} format
 * @property {number} runs
 * @property {number} [inferences]
 * @property {number} warmup
 * @property {boolean} [independent]
 * @property {number} [partitions]
 * @property {boolean} [capture]
 * @property {"host" | "device" | "both"} [bound]
 * @property {Record<string, string>} [facts]
 * @property {Run[]} series
 * @property {number} median_run
 * @property {number} opening_run
 * @property {Stats} [summed]
 */

/** @typedef {{cases: {sides: Side[], rows: Row[]}[]}} Data */

export {};
