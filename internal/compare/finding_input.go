package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The checks in this file report that the sides ran different inputs.

var inputCheck = check{
	kind:   result.InputChanged,
	title:  "the input changed",
	levels: map[severity]result.Level{minor: result.Note},
	find: func(c *comparison, outcomes []outcome) []finding {
		if !c.input.Changed() {
			return nil
		}
		change, item, growth := c.describeInput()
		cost, severity := "", usual
		if total := outcomes[0]; total.Kind == trace.Total && total.Change != nil && item != "" {
			cost = perItem(item, (1+*total.Change)/growth-1)
		}
		if c.policy.TotalsOnly { // that compares different models, whose inputs may well differ
			severity = minor
		}
		return newFinding(severity, nil, "%s%s", change, cost).titled(change)
	},
}

// describeInput says how the input changed. If it is made of items, it also says what they are called
// and by what factor their number grew.
func (c *comparison) describeInput() (text, item string, growth float64) {
	if c.input.Shapes[before] == "" {
		what := "input sizes"
		if c.Sides[after][0].Case.Phase == trace.Decode {
			what = "cache length"
		}
		return fmt.Sprintf("The %s went from %s to %s.", what, sizeRange(c.input.Sizes[before]), sizeRange(c.input.Sizes[after])), "", 0
	}
	shapes := c.input.Shapes
	from, to := trace.Dimensions(shapes[before]), trace.Dimensions(shapes[after])
	var axes []int
	for axis := range from {
		if from[axis] != to[axis] {
			axes = append(axes, axis)
		}
	}
	const textRank = 3 // batch, length and features; an image has more dimensions
	both := fmt.Sprintf("from %s to %s", result.Code(shapes[before]), result.Code(shapes[after]))
	growth = trace.Elements(shapes[after]) / trace.Elements(shapes[before])
	switch {
	case growth == 1 || growth == 0 || math.IsInf(growth, 0) || math.IsNaN(growth) || len(from) == 1:
		return fmt.Sprintf("The input went %s.", both), "", 0
	case slices.Equal(axes, []int{0}):
		return fmt.Sprintf("The batch went from %d to %d.", from[0], to[0]), "item", growth
	case slices.Equal(axes, []int{1}) && len(from) <= textRank:
		return fmt.Sprintf("The input length went from %d to %d.", from[1], to[1]), "position", growth
	}
	return fmt.Sprintf("The input went %s, which is %s times as many values.", both, number.Brief(growth)), "value", growth
}

func perItem(item string, change float64) string {
	const same = 0.03
	switch {
	case math.Abs(change) < same:
		return fmt.Sprintf(" Each %s takes about as long as before.", item)
	case change < 0:
		return fmt.Sprintf(" Each %s takes %s less time.", item, number.EstimatedPercent(-change))
	}
	return fmt.Sprintf(" Each %s takes %s more time.", item, number.EstimatedPercent(change))
}

func sizeRange(sizes [2]float64) string {
	return strings.Join(slices.Compact([]string{number.Int(int(sizes[0])), number.Int(int(sizes[1]))}), "–")
}

// casesCheck finds sizes that only one side ran. judgeUnpaired reports whole cases under its kind.
var casesCheck = check{
	kind:   result.CasesChanged,
	title:  "the two sides ran inputs of different sizes",
	levels: map[severity]result.Level{minor: result.Note},
	find:   findUncomparedSizes,
}

// findUncomparedSizes warns if most of the baseline was left out, or if the current side ran larger
// inputs than it has. A longer answer is only noted, because the model chooses that length.
func findUncomparedSizes(c *comparison, _ []outcome) (findings []finding) {
	const worthNoting, most, larger = 0.1, 0.5, 1.2
	decodes, what := c.Sides[after][0].Case.Phase == trace.Decode, "input sizes"
	if decodes {
		what = "positions"
	}
	for side, name := range [2]string{"baseline", "current side"} {
		share, severity := c.sizes.LeftOut[side], minor
		if side == before && share > most || side == after && !decodes && share >= worthNoting && c.sizes.Ranges[after][1] > larger*c.sizes.Ranges[before][1] {
			severity = usual
		}
		if share >= worthNoting {
			findings = append(findings, newFinding(severity, nil, "Only the %s that both sides ran were compared, which leaves out %s of the %s's inferences. The baseline ran %s, and the current side %s.",
				what, number.EstimatedPercent(share), name, sizeRange(c.sizes.Ranges[before]), sizeRange(c.sizes.Ranges[after])))
		}
	}
	return findings
}
