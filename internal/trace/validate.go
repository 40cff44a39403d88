package trace

import "fmt"

// MaxValue bounds every figure, so that sums of squares stay finite. As a time it is 30,000 years.
const MaxValue = 1e18

// Validate checks a run once, after reading: something was measured, and every figure is a finite
// number that is not negative. A NaN would otherwise pass, as it is over no threshold.
func (r *Run) Validate() error {
	fail := func(cause, cure string) error { return &Error{File: r.Source, Cause: cause, Cure: cure} }
	const again = "record the trace again"
	measured, totals := false, 0
	for _, row := range r.Rows {
		if row.Value.Empty() && row.Cycles.Empty() {
			return fail(fmt.Sprintf("%s %s has no measurement", row.Kind, Quote(row.Name)), again)
		}
		if row.Kind == Total {
			totals++
		}
		for _, series := range [2]Series{row.Value, row.Cycles} {
			for v := range series.figures {
				if !(v >= 0 && v <= MaxValue) {
					return fail(fmt.Sprintf("%s %s has the value %v, which cannot be a measurement", row.Kind, Quote(row.Name), v), again)
				}
				measured = measured || v > 0 && row.Better != Neither
			}
		}
	}
	switch {
	case len(r.Rows) == 0:
		return fail("the trace holds no measurement", "run the model at least once while profiling")
	case !measured:
		return fail("every time in the trace is 0, so nothing was measured", "check the profiling level and "+again)
	case totals > 1:
		return fail("the run has more than one total", again)
	}
	return nil
}

// figures yields every number in the series.
func (s Series) figures(yield func(float64) bool) {
	for _, v := range s.Samples {
		if !yield(v) {
			return
		}
	}
	if s.Summary == nil || !yield(s.Summary.Mean) {
		return
	}
	for _, field := range s.Summary.optional() {
		if *field != nil && !yield(**field) {
			return
		}
	}
}
