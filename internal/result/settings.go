package result

// Settings are those that apply to a whole comparison. Percentages are fractions here.
type Settings struct {
	Threshold         float64  `json:"threshold"`
	TotalThreshold    *float64 `json:"total_threshold,omitempty"` // nil: as Threshold
	Ceiling           float64  `json:"ceiling"`                   // a larger slowdown of the whole model fails even on a noisy machine
	MinShare          float64  `json:"min_share"`
	MinDelta          float64  `json:"min_delta"`     // microseconds
	NewThreshold      float64  `json:"new_threshold"` // what new operators may add, net of removed ones
	Variance          Level    `json:"variance"`      // Warn, Fail or Off
	VarianceThreshold float64  `json:"variance_threshold"`
	Alpha             float64  `json:"alpha"`
	Paired            bool     `json:"paired"`
	TotalsOnly        bool     `json:"totals_only"`
}

// Budget is an absolute limit on a row: a ceiling, or a floor where higher is better.
type Budget struct {
	Limit float64 `json:"limit"`
	Unit  string  `json:"unit"` // trace.Microseconds, trace.Cycles, a metric's unit, or empty for the row's own

	// Statistic and Current are set in a result: the figure that was compared with the limit.
	Statistic Statistic `json:"statistic,omitempty"`
	Current   *float64  `json:"current,omitempty"`
}
