package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The two sides, as indices.
const (
	before = 0
	after  = 1
)

// pair is one row on its way through a comparison.
type pair struct {
	columns [2]*trace.Column // nil on the side that lacks the row
	// judged is what the verdict rests on: columns, unless a fusion or a change of members makes
	// something else the like of the current row.
	judged   [2]*trace.Column
	members  int   // how many operators are summed in judged; 0 for a plain row
	byShape  bool  // matched by type, shape and order rather than by name
	place    int   // how many matched rows precede it: unmatched rows of one place stand in for each other
	fusedIn  *pair // for a removed operator, the one that does its work now
	absorbed int   // how many removed operators are fused into this one

	settings settings
	row      *result.Row
	unlike   bool     // the sides measured it in ways that cannot be compared
	measure  *measure // nil unless both sides can be compared
	alpha    float64  // this row's part of Policy.Alpha
	views    []view   // the first is the plain one
	chosen   view
}

func (p *pair) matched() bool { return p.columns[before] != nil && p.columns[after] != nil }

// latest is the current column, or the baseline's for a removed row.
func (p *pair) latest() *trace.Column { return cmp.Or(p.columns[after], p.columns[before]) }

func (p *pair) kind() trace.Kind { return p.latest().Kind }

// isPart reports whether the row is a piece of a model's time, as opposed to the whole or a metric.
func (p *pair) isPart() bool { return p.kind() == trace.Operator || p.kind() == trace.Kernel }

// has reports whether a run of the column has that series; derived times count only if allowed.
func has(c *trace.Column, cycles, derived bool) bool {
	return slices.ContainsFunc(c.Runs, func(row *trace.Row) bool {
		return !seriesOf(row, cycles).Empty() && (cycles || derived || !row.Derived)
	})
}

// chooseUnit says whether a matched row is judged in cycles, or why it cannot be judged at all.
// Cycles do not move with the clock, so they come first; but the total is the user's latency.
func (p *pair) chooseUnit(sameBasis bool) (cycles bool, whyNot string) {
	a, b := p.judged[before], p.judged[after]
	both := func(cycles, derived bool) bool { return has(a, cycles, derived) && has(b, cycles, derived) }
	inTime := both(false, true) && a.Unit == b.Unit
	switch workloads := workloadsOf(a, b); {
	case len(workloads) > 1:
		return false, fmt.Sprintf("It was measured on different work: %s and %s.", result.Code(workloads[0]), result.Code(workloads[1]))
	case !sameBasis && (p.kind() == trace.Total || !both(true, true)):
		return false, "The two sides measure it in different ways."
	case p.kind() == trace.Total && inTime && both(false, false):
		return false, ""
	case both(true, true):
		return true, ""
	case inTime:
		return false, ""
	}
	_, unitA := a.Shown()
	_, unitB := b.Shown()
	return false, fmt.Sprintf("The baseline has it in %s and the current trace in %s.", result.Code(unitA), result.Code(unitB))
}

// workloadsOf lists the distinct workloads of the columns' runs, in order.
func workloadsOf(columns ...*trace.Column) []string {
	var all []string
	for _, c := range columns {
		for _, row := range c.Runs {
			if row != nil && row.Workload != "" && !slices.Contains(all, row.Workload) {
				all = append(all, row.Workload)
			}
		}
	}
	return all
}

// filter returns the pairs that keep accepts.
func filter(pairs []*pair, keep func(*pair) bool) []*pair {
	var kept []*pair
	for _, p := range pairs {
		if keep(p) {
			kept = append(kept, p)
		}
	}
	return kept
}
