package compare

import (
	"github.com/optrace-gate/optrace-gate/internal/compare/graphdiff"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// The checks in this file look for work that has left the accelerator.

var partitionsCheck = check{
	kind:  result.MorePartitions,
	title: "the model is split into more partitions",
	find: func(c *comparison, _ []outcome) []finding {
		if !c.IsModel() || c.policy.TotalsOnly || !graphdiff.MorePartitions(c.Sides) {
			return nil
		}
		return []finding{newFinding(usual, nil,
			"The model runs in %d accelerator partitions, up from %d. Each extra partition costs a round trip to the host; look for an operator that the accelerator does not support.",
			c.sideInfo[after].Partitions, c.sideInfo[before].Partitions)}
	},
}

var fallbackCheck = check{
	kind:   result.Fallback,
	title:  "work moved from the accelerator to the CPU",
	levels: map[severity]result.Level{usual: result.Fail},
	find: func(c *comparison, _ []outcome) []finding {
		return slice.Map(c.graphChanges(result.Fallback), func(change graphChange) finding {
			return newFinding(usual, change.rows, "%s moved from the accelerator to the CPU: %s. Check why the accelerator refuses that type, shape or precision.",
				change.count(), names(change.rows))
		})
	},
}

var vanishedCheck = check{
	kind:   result.Vanished,
	title:  "operators vanished from the accelerator's trace",
	levels: map[severity]result.Level{severe: result.Fail},
	find: func(c *comparison, _ []outcome) []finding {
		severity, meaning := c.vanishedSeverity(), "This may be a hidden fallback to the CPU, which the trace cannot show"
		if severity == severe {
			meaning = "The partitions also grew, so this is probably a hidden fallback to the CPU"
		}
		return slice.Map(c.vanished(), func(change graphChange) finding {
			return newFinding(severity, change.rows, "%s vanished from the trace with no replacement: %s, %s of the model. %s; check the latency from end to end.",
				change.count(), names(change.rows), number.RoughPercent(change.Share), meaning)
		})
	},
}

// vanished lists the operators that left the trace, unless they were too small to matter.
func (c *comparison) vanished() []graphChange {
	return slice.Where(c.graphChanges(result.Vanished), func(change graphChange) bool {
		return change.Share >= c.policy.MinShare || graphdiff.MorePartitions(c.Sides)
	})
}

func (c *comparison) vanishedSeverity() severity {
	if graphdiff.MorePartitions(c.Sides) {
		return severe
	}
	return usual
}
