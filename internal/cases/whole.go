package cases

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
	"github.com/optrace-gate/optrace-gate/internal/validate"
)

// AnyUnsplit reports whether a side has to be treated as one workload.
func AnyUnsplit(sessions []*trace.Run) bool {
	return slices.ContainsFunc(sessions, func(run *trace.Run) bool { return run.Unsplit })
}

// OneWorkload pairs two sides as a single case.
func OneWorkload(baseline, current []*trace.Run) Pair {
	sides := [2][]*trace.Run{baseline, current}
	// A baseline that was saved in cases has to be joined again. The current side is then joined too,
	// so that both have dropped the same warmup.
	if slices.ContainsFunc(baseline, func(run *trace.Run) bool { return len(run.Rows) == 0 }) {
		sides[after] = slice.Map(current, func(run *trace.Run) *trace.Run { return join(run.Parts()) })
	}
	return Pair{Sides: [2][]*trace.Run{slice.Map(sides[before], Whole), slice.Map(sides[after], Whole)}}
}

// CheckWholeRepeats checks that the sessions, each taken as one workload, are repeats of one measurement.
func CheckWholeRepeats(sessions []*trace.Run) error {
	return validate.Repeats(slice.Map(sessions, Whole))
}

// Whole returns a session as one workload.
func Whole(run *trace.Run) *trace.Run {
	whole := *run
	if len(run.Rows) == 0 { // a saved baseline has only the cases
		whole = *join(run.Cases)
	}
	whole.Unsplit, whole.Cases, whole.Inputs, whole.Case.Phase = true, nil, nil, ""
	return &whole
}
