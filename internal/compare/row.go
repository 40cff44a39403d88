package compare

import (
	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// row is a matched pair, with what the stages found out about it.
type row struct {
	*match.Pair
	rule      rule
	described result.Row         // only its label, each side's statistics and its budget
	estimate  *estimate.Estimate // nil unless the row is compared
	past      *trace.Past        // nil unless a history knows the row
	alpha     float64            // its part of Policy.Alpha
}

// outcome is a row together with its entry in the result.
type outcome struct {
	*row
	*result.Row
}

func pairsOf(rows []*row) []*match.Pair {
	return slice.Map(rows, func(r *row) *match.Pair { return r.Pair })
}

// shown is what a sentence calls the row.
func (r *row) shown() string { return result.Code(r.described.Shown()) }

func (r *row) stats(side int) *result.Stats {
	return [2]*result.Stats{r.described.Baseline, r.described.Current}[side]
}

func (r *row) isRate() bool { return r.Latest().Better == trace.Higher }

// gates reports whether the row can fail the build.
func (r *row) gates() bool {
	return !r.rule.ignore && !r.Scope().IsSum() && r.Latest().Better != trace.Neither && (r.rule.level == result.Fail || r.rule.budget != nil)
}

// isJudged reports whether the row is compared, and a regression of it would fail or warn.
func (r *row) isJudged() bool { return r.estimate != nil && r.rule.level != result.Note }

// isTypical reports whether the row is a judged operator, kernel or metric that is larger than min-share.
func (r *row) isTypical() bool {
	return r.isJudged() && !r.IsTotal() && !r.Scope().IsSum() && r.estimate.Size > r.rule.minShare*r.estimate.ModelSize
}

// estimateInput is the row as package estimate sees it. index has the position of each pair, for a type's members.
func (r *row) estimateInput(index map[*match.Pair]int) estimate.Row {
	input := estimate.Row{Measure: r.Measure(), Unit: r.Unit(), Rate: r.isRate(), Statistic: r.rule.statistic, NoSpread: r.rule.variance == result.Off}
	if r.past != nil {
		input.Known = r.past.Noise
	}
	switch {
	case r.IsTotal():
		input.Kind = estimate.Total
	case r.Scope().IsSum():
		input.Kind = estimate.Sum
		input.Members = slice.Map(r.Members, func(p *match.Pair) int { return index[p] })
	}
	for side, column := range r.Compared {
		if column != nil && r.Obstacle == match.None && r.FusedIn == nil && r.Latest().Better != trace.Neither {
			input.Runs[side] = column.EachRun(r.Cycles)
		}
	}
	return input
}

// units returns each side's unit.
func (r *row) units() []string {
	return slice.Map(r.Columns[:], func(c *trace.Column) string {
		_, unit := c.Shown()
		return unit
	})
}
