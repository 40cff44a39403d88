package compare

import (
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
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
