package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The checks in this file report differences between the sides that are not in the model.

var softwareCheck = check{
	kind:   result.OtherSoftware,
	title:  "the two sides were measured with different software",
	levels: map[severity]result.Level{usual: result.Note},
	find: func(c *comparison, _ []outcome) []finding {
		if change := c.factChange(trace.FactSoftware); change != "" {
			return []finding{newFinding(usual, nil, "The software stack differs: %s.", change)}
		}
		return nil
	},
}

var setupCheck = check{
	kind:  result.OtherSetup,
	title: "the two sides were measured on different set-ups",
	find: func(c *comparison, _ []outcome) []finding {
		var changes []string
		for _, key := range slices.Sorted(maps.Keys(c.sideInfo[before].Facts)) {
			if change := c.factChange(key); change != "" && key != trace.FactSoftware && key != trace.FactInputs {
				changes = append(changes, result.Plain(key)+" "+change)
			}
		}
		if len(changes) == 0 {
			return nil
		}
		return []finding{newFinding(usual, nil,
			"The two sides were set up differently: %s. A difference may come from that and not from the model.", strings.Join(changes, "; "))}
	},
}

// factChange writes both sides' values of a fact, or nothing if they agree or one is unknown.
// A value can be a comma-separated list, and then the items that both have are left out.
func (c *comparison) factChange(key string) string {
	a, b := c.sideInfo[before].Facts[key], c.sideInfo[after].Facts[key]
	if !match.Differ(a, b) {
		return ""
	}
	itemsA, itemsB := strings.Split(a, ", "), strings.Split(b, ", ")
	only := func(items, other []string) string {
		return strings.Join(slice.Where(items, func(item string) bool { return !slices.Contains(other, item) }), ", ")
	}
	if onlyA, onlyB := only(itemsA, itemsB), only(itemsB, itemsA); onlyA != "" && onlyB != "" {
		a, b = onlyA, onlyB
	}
	return fmt.Sprintf("%s in the baseline and %s now", result.Code(a), result.Code(b))
}
