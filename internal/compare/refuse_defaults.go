package compare

import (
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/compare/graphdiff"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// checkDefaultSizes refuses sides whose inputs differ in a size that the recorder chose, as when a fixed
// dimension becomes dynamic. The difference in time then says nothing about the model.
func (c *comparison) checkDefaultSizes() error {
	inputs := graphdiff.UnsharedInputs(c.Sides)
	for _, side := range []int{after, before} {
		defaults := trace.ParseDefaultInputs(c.sideInfo[side].Facts[trace.FactDefaultSizes])
		for _, own := range inputs[side] {
			for _, other := range inputs[1-side] {
				for _, input := range defaults {
					if input.Explains(own, other) {
						return defaultSizeError(side, input.Name, own, other)
					}
				}
			}
		}
	}
	return nil
}

func defaultSizeError(side int, name, own, other string) error {
	names := [2]string{"the baseline", "the current side"}
	return &diag.Error{
		Cause: fmt.Sprintf("the sides ran different inputs: %s got the default shape %s for %s, and %s ran %s", names[side], own, diag.Quote(name), names[1-side], other),
		Cure:  fmt.Sprintf("record both with --shape %s=%s", name, other),
		Err:   ErrNothingInCommon,
	}
}
