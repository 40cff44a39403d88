package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// ErrNothingInCommon marks two sides that are each sound but cannot be judged against each other,
// as after a swap to another model.
var ErrNothingInCommon = errors.New("nothing in common")

// leastOverlap is the share of operator time that must be matched on at least one side.
const leastOverlap = 0.1

func (c *comparison) checkRuns() error {
	a, b := len(c.runs[before]), len(c.runs[after])
	switch {
	case a == 0 || b == 0:
		return &trace.Error{Cause: "a side has no run", Cure: "give both --baseline and --current a trace"}
	case c.policy.Paired && a != b:
		return &trace.Error{
			Cause: fmt.Sprintf("--paired needs as many runs on each side, but the baseline has %d and the current side %d", a, b),
			Cure:  "give each round's two runs, or drop --paired",
		}
	}
	return nil
}

// checkCommonGround refuses sides that share too little for a pass to mean anything.
func (c *comparison) checkCommonGround() error {
	refuse := func(cause, cure string) error {
		return &trace.Error{File: c.runs[after][0].Source, Cause: cause, Cure: cure, Err: ErrNothingInCommon}
	}
	const otherModel = "check that both sides are the same model, and save a new baseline if the model was replaced"
	// A row that can only be noted leaves the verdict alone, so it is no ground for one.
	gated := filter(c.pairs, func(p *pair) bool {
		return p.measure != nil && p.row.Status != result.Ignored && p.settings.level != result.Note
	})
	unlike := filter(c.pairs, func(p *pair) bool { return p.unlike })
	overlap := c.overlap()
	switch {
	case c.policy.TotalsOnly && len(gated) == 0:
		return refuse("--totals-only needs a total that both sides measure in the same way", "drop the flag, or profile both sides alike")
	case overlap < leastOverlap && !c.policy.TotalsOnly:
		return refuse(
			fmt.Sprintf("the two sides have almost nothing in common: the operators that match make %s of the time%s", percent(overlap), c.fallbackHint()),
			otherModel+"; --totals-only judges two models on their totals, and `rename` in the config pairs names")
	case len(gated) > 0:
		return nil
	case len(unlike) > 0:
		return refuse(fmt.Sprintf("no row can be compared, such as %s. %s", trace.Quote(unlike[0].row.Name), strings.TrimSuffix(unlike[0].row.Why, ".")),
			"profile both sides in the same way; --clock turns cycles into time")
	case slices.ContainsFunc(c.pairs, func(p *pair) bool { return p.matched() && (p.settings.ignore || p.settings.levelByRule) }):
		return &trace.Error{Cause: "the rules leave no row to judge", Cure: "narrow the rules that ignore rows or lower their level"}
	}
	return refuse("the two sides have nothing in common: no row that can be judged is in both", otherModel)
}

// overlap is the larger of the two sides' shares of operator time that is matched, or 1 unless
// both are models with operators. Rows matched by shape count only when they mirror each other, and
// the ends of a partition, which every model has, not at all.
func (c *comparison) overlap() float64 {
	operators := filter(c.operators(), func(p *pair) bool { return !p.isBoundary() })
	byShape := mirrored(filter(operators, func(p *pair) bool { return p.byShape }))
	overlap := 0.0
	for side := range c.runs {
		var matched, all float64
		for _, p := range operators {
			if stats := p.stats(side); stats != nil {
				if all += stats.Mean; p.matched() && (byShape || !p.byShape) {
					matched += stats.Mean
				}
			}
		}
		if all == 0 || !c.model {
			return 1
		}
		overlap = max(overlap, matched/all)
	}
	return overlap
}

// mirrored tells a model whose operators were all renamed from another one that uses the same
// types: it has several known shapes, and most operators take about as long as they did.
func mirrored(pairs []*pair) bool {
	const near = 0.2
	shapes, similar := map[string]bool{}, 0
	for _, p := range pairs {
		if shape := p.columns[before].Shape; shape != "" && p.measure != nil {
			shapes[shape] = true
			if shift := p.measure.shift(); -near < shift && shift < near {
				similar++
			}
		}
	}
	return len(shapes) > 1 && 3*similar >= 2*len(pairs)
}

func (c *comparison) fallbackHint() string {
	if c.accelerated(before) && !c.accelerated(after) && slices.ContainsFunc(c.pairs, func(p *pair) bool { return p.on(after) == trace.CPU }) {
		return ", and the baseline ran on an accelerator while the current side ran on the CPU alone"
	}
	return ""
}
