package result

// Calibration describes the noise in unchanged runs, the false alarms that it causes, and a config that
// suits it. Its JSON form is the output of the calibrate command. Noise and changes are fractions.
// A figure that the runs cannot give is nil.
type Calibration struct {
	SchemaVersion int `json:"schema_version"`
	Side
	// Rounds is how many runs of each model the splits draw from.
	Rounds int `json:"rounds"`
	// Cases is set only if there are several, and has the noisiest first. Total and Operator then repeat
	// those of the first case, and Detectable has the largest figures of any case.
	Cases     []*CaseNoise `json:"cases,omitempty"`
	Total     *NoiseLevels `json:"total,omitempty"`
	Operator  *NoiseLevels `json:"typical_operator,omitempty"`
	Rows      []*RowNoise  `json:"rows"` // the rows above min-share and min-delta, noisiest first
	SlowStart *SlowStart   `json:"slow_start,omitempty"`

	Splits      []Splits     `json:"splits"` // under the current settings
	AlarmCauses []AlarmCause `json:"culprits,omitempty"`
	Halves      Halves       `json:"halves"`
	Detectable  []Detectable `json:"detectable"`

	Config       string   `json:"config"`        // YAML to start from
	ConfigSplits []Splits `json:"config_splits"` // the same splits under that config
	Caveats      []string `json:"caveats"`
	Warnings     []string `json:"warnings"` // about the input
}

// CaseNoise is the noise of one case.
type CaseNoise struct {
	Name       string       `json:"name"`
	Runs       int          `json:"runs"`
	Total      *NoiseLevels `json:"total,omitempty"`
	Operator   *NoiseLevels `json:"typical_operator,omitempty"`
	SlowStart  *SlowStart   `json:"slow_start,omitempty"`
	Detectable []Detectable `json:"detectable"`
}

// NoiseLevels holds relative standard deviations.
type NoiseLevels struct {
	Within          *float64 `json:"within,omitempty"`  // from one inference to the next
	Between         *float64 `json:"between,omitempty"` // from one run to the next
	BetweenAdjusted *float64 `json:"own,omitempty"`     // Between, corrected for the machine's speed
}

// RowNoise is the noise of one row.
type RowNoise struct {
	Label
	Share *float64 `json:"share,omitempty"`
	NoiseLevels
}

// SlowStart is how many slow inferences the runs begin with, regardless of how many --warmup dropped.
type SlowStart struct {
	Fewest int `json:"fewest"`
	Median int `json:"median"`
	Most   int `json:"most"`
}

// Splits counts the verdicts from comparing the unchanged runs with each other, for one number of
// runs per side. Every verdict that exits 1 is a false alarm.
type Splits struct {
	RunsPerSide int `json:"runs_a_side"`
	Tried       int `json:"tried"`
	Failed      int `json:"failed"`
	Warned      int `json:"warned"`
	FalseAlarms int `json:"red"` // those that would have exited 1
}

// AlarmCause is a row, or a kind of finding, that caused false alarms.
type AlarmCause struct {
	Name        string `json:"name"`
	FalseAlarms int    `json:"red"`
}

// Halves is the verdict on the later half of the runs against the earlier half. It shows a machine
// whose speed drifts, which random splits hide but a stored baseline would suffer from.
type Halves struct {
	Verdict     Verdict  `json:"verdict"`
	TotalChange *float64 `json:"total_change,omitempty"`
	Case        string   `json:"case,omitempty"` // the worst case, whose total it is, if there are several
}

// Detectable is the smallest slowdown that the current settings would catch 80% of the time.
type Detectable struct {
	RunsPerSide int      `json:"runs_a_side"`
	Operator    *float64 `json:"operator,omitempty"`
	Total       *float64 `json:"total,omitempty"`
}
