package compare

import (
	"math"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

var newOperatorsCheck = check{
	kind:   result.NewOperators,
	title:  "new operators add time",
	levels: map[severity]result.Level{usual: result.Fail},
	find:   findNewOperators,
}

// findNewOperators reports new operators, or kernels, that add more time than the policy allows.
func findNewOperators(c *comparison, _ []outcome) (findings []finding) {
	for _, scope := range partScopes {
		// The new operators ran on the current machine, and the removed ones on the baseline's.
		machine, slowdown := c.machines[scope], 1.0
		if machine.Busy {
			slowdown = math.Exp(max(0, stat.Median(machine.Shifts)))
		}
		added, removed := c.diffs[scope].Balance(slowdown)
		if added-removed <= c.policy.NewThreshold+rounding {
			continue
		}
		severity, doubt := minor, ""
		switch {
		case !c.SameBasis():
			doubt = " The two kinds of trace may not list the same operators."
		case c.graph.clearlyFaster:
			doubt = " The whole model is still clearly faster."
		case added-removed < max(machine.Jitter, stat.MedianDeviation(machine.Shifts))*removed:
			doubt = " Noise could explain that."
		default:
			severity = usual
		}
		netOf := ""
		if removed > 0 {
			netOf = " net of what was removed"
		}
		rows := slice.Where(c.ofScope(scope), func(r *row) bool { return r.Columns[before] == nil && !r.rule.ignore })
		findings = append(findings, newFinding(severity, rows, "New %ss add %s to the operators' time%s, over the %s allowed: %s.%s",
			scope, number.RoughPercent(added-removed), netOf, number.RoughPercent(c.policy.NewThreshold), names(rows), doubt))
	}
	return findings
}
