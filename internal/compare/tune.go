package compare

import (
	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Dump is temporary.
func Dump(a, b []*trace.Run) (out [][]any) {
	c, _ := study(match.Sides{a, b}, DefaultPolicy())
	for _, r := range c.rows {
		if r.estimate == nil {
			continue
		}
		keep := r == c.total
		var vs [][]any
		for _, v := range r.estimate.Views {
			keep = keep || r.exceeds(v) && v.Weight == 0
			vs = append(vs, append([]any{string(v.Statistic[:1]) + ":" + string(v.Adjusted), int(v.Weight), v.Shift, min(9, v.Bound), min(9, r.limit(v))}, v.Dump(c.critical(r, 1))...))
		}
		if keep {
			out = append(out, []any{r.Kind(), r.facts.Name, r.estimate.Size / max(1, r.estimate.ModelSize), r.estimate.Gross.Shift, c.machines[trace.Operator].Busy, vs})
		}
	}
	return out
}
