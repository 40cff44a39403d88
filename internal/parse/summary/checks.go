package summary

import (
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// InMicroseconds converts a series from the given unit. The error for an unknown unit names owner.
func InMicroseconds(in *source.Input, series trace.Series, unit, owner string) (trace.Series, error) {
	factor, ok := units.MicrosecondsIn(unit)
	if !ok {
		return series, in.Fail(0, fmt.Sprintf("%s has the time unit %s", owner, diag.Quote(unit)), "the unit must be ns, us, ms or s")
	}
	return series.Scale(factor), nil
}

// RequireNumbers returns the numbers in a JSON list, or an error if the list is empty or holds a null.
func RequireNumbers(in *source.Input, values []*float64, owner, field string) ([]float64, error) {
	if len(values) == 0 || slices.Contains(values, nil) {
		return nil, in.MissingField(owner, field)
	}
	numbers := make([]float64, len(values))
	for i, v := range values {
		numbers[i] = *v
	}
	return numbers, nil
}

// WarnIfIncomplete warns if the operators' shares of the time, as the file states them, add up to less
// than the whole. percent is that sum, and is 0 if the file states no shares.
func WarnIfIncomplete(run *trace.Run, percent jsonscan.Optional) {
	if percent > 0 && percent < 99 {
		run.Warnings = append(run.Warnings, fmt.Sprintf("the operators' percentages in the file add up to only %s, so some operators are missing", number.RoughPercent(float64(percent)/100)))
	}
}
