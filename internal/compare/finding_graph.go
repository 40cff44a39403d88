package compare

import (
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/compare/graphdiff"
	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The checks in this file report operators whose work has changed.

var lostFusionCheck = check{
	kind:  result.LostFusion,
	title: "a fusion was lost",
	find: func(c *comparison, _ []outcome) []finding {
		return slice.Map(c.graphChanges(result.LostFusion), func(change graphChange) finding {
			return newFinding(usual, change.rows, "A fusion was lost in %s: %s. Check the optimization level, and what changed next to them.", change.count(), names(change.rows))
		})
	},
}

var conversionsCheck = check{
	kind:  result.NewConversions,
	title: "there are new conversions",
	find: func(c *comparison, _ []outcome) []finding {
		return slice.Map(c.graphChanges(result.NewConversions), func(change graphChange) finding {
			return newFinding(usual, change.rows, "New transposes, casts or quantize steps take %s of the model: %s. Look for a changed layout or precision beside them.",
				number.RoughPercent(change.Share), names(change.rows))
		})
	},
}

var (
	shapeCheck     = propertyCheck(result.ShapeChanged, "shapes changed", "shape")
	precisionCheck = propertyCheck(result.PrecisionChanged, "precision changed", "precision")
	callsCheck     = propertyCheck(result.CallsChanged, "call counts changed", "call count")
)

func propertyCheck(kind result.FindingKind, title, property string) check {
	return check{kind: kind, title: title, find: func(c *comparison, _ []outcome) []finding {
		return slice.Map(c.graphChanges(kind), func(change graphChange) finding {
			values := list(byTimeMoved(change.rows), func(r *row) string {
				value := change.Values[r.Pair]
				return fmt.Sprintf("%s from %s to %s", result.Code(r.described.Name), result.Code(value[before]), result.Code(value[after]))
			})
			return newFinding(usual, change.rows, "The %s of %s changed: %s.", property, change.count(), values)
		})
	}}
}

// graphChange is a change that graphdiff found among the operators, or among the kernels.
type graphChange struct {
	graphdiff.Change
	scope trace.Scope
	rows  []*row
}

func (change graphChange) count() string { return number.Count(len(change.rows), string(change.scope)) }

// graphChanges returns the changes of one kind.
func (c *comparison) graphChanges(kind result.FindingKind) []graphChange {
	var changes []graphChange
	for _, scope := range partScopes {
		for _, change := range c.diffs[scope].Changes {
			if change.Kind == kind {
				changes = append(changes, graphChange{change, scope, slice.Map(change.Rows, func(p *match.Pair) *row { return c.rowOf[p] })})
			}
		}
	}
	return changes
}

// mostWorkChanged reports whether most operators do different work than they did.
func (c *comparison) mostWorkChanged() bool {
	return 2*len(c.diffs[trace.Operator].WorkChanged) > len(c.ofScope(trace.Operator))
}
