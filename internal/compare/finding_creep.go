package compare

import (
	"fmt"
	"math"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var creepCheck = check{
	kind:  result.Creep,
	title: "earlier commits have gradually made it worse",
	find:  findCreep,
}

// pastOf returns what the history knows of a case's rows. A case that was alone had no name.
func (p Policy) pastOf(pair cases.Pair, paired int) map[string]*trace.Past {
	if rows := p.Past[pair.Name]; rows != nil || paired > 1 {
		return rows
	}
	return p.Past[""]
}

// findCreep reports the rows that have drifted beyond their thresholds in the history, the total first.
func findCreep(c *comparison, _ []outcome) []finding {
	creeps := map[*row]*trace.Creep{}
	for _, r := range c.rows {
		if r.past == nil || !r.isJudged() {
			continue
		}
		floor, _ := r.floor()
		creep := r.past.Creep(r.rule.threshold)
		// A change that takes back half of the creep is not told about it.
		if creep != nil && creep.Change > 0 && math.Abs(creep.After-creep.Before) > floor*r.scale() && r.estimate.Steadiest.Shift > -math.Log1p(creep.Change)/2 {
			creeps[r] = creep
		}
	}
	rows := slice.Where(c.rows, func(r *row) bool { return creeps[r] != nil })
	if len(rows) == 0 {
		return nil
	}
	slice.SortLargestFirst(rows, func(r *row) (int, float64) {
		group, size := 1, creeps[r].Change
		if r.IsTotal() {
			group = 0
		} else if r.Scope() == trace.Block || r.Scope() == trace.Metric {
			group = 2
		}
		if c.IsModel() && r.Scope() != trace.Metric {
			size = creeps[r].After - creeps[r].Before
		}
		return group, size
	})
	lead, creep, others := rows[0].shown(), creeps[rows[0]], ""
	parts := slice.Where(rows[1:], func(r *row) bool { return !r.IsTotal() && !r.Scope().IsSum() })
	if len(parts) > 0 {
		others = fmt.Sprintf(" The same happened to %s.", namesInOrder(parts))
	}
	if rows[0].Scope() == trace.Total {
		lead = "the whole model"
	}
	title := fmt.Sprintf("%s crept by %s in earlier commits", lead, number.RoughPercent(creep.Change))
	f := newFinding(usual, rows, "From commit %s to %s, %s gradually got %s worse (%s).%s This creep is not from the change being judged: look at those commits with `optrace-gate history show`.",
		result.Code(result.ShortCommit(creep.From)), result.Code(result.ShortCommit(creep.To)), lead, number.RoughPercent(creep.Change),
		number.Pair(creep.Before, "→", creep.After, result.Plain(rows[0].described.Unit)), others)
	f.title = title
	return []finding{f}
}
