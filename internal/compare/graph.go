package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/graphdiff"
	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// trifle is the least gain of the whole model that is a clear one.
const trifle = 0.05

// graphChanges is what a changed graph means for the rows.
type graphChanges struct {
	hiddenWork    bool                  // the total may have fallen only because work is missing from the trace
	clearlyFaster bool                  // the whole model gained more than noise, and more than a trifle
	newLevels     map[*row]result.Level // of the new operators that a finding blames
}

// graphFindings words what graphdiff found.
func (c *comparison) graphFindings() (graphChanges, []finding) {
	var findings []finding
	if c.Model() && !c.policy.TotalsOnly && graphdiff.MorePartitions(c.Sides) {
		findings = append(findings, newFinding(result.MorePartitions, usual, nil,
			"The model runs in %d accelerator partitions, up from %d. Each cut costs a round trip; look for an operator that the accelerator refuses.",
			c.described[after].Partitions, c.described[before].Partitions))
	}
	zeros, hidden := c.zeroFinding()
	for _, kind := range partScopes {
		for _, change := range c.diffs[kind].Changes {
			if change.Kind == result.Vanished && change.Share < c.policy.MinShare && !graphdiff.MorePartitions(c.Sides) {
				continue
			}
			f := c.changeFinding(kind, change)
			if findings = append(findings, f); f.kind == result.Vanished && decideFinding(f, c.policy) != "" {
				hidden += change.Share
			}
		}
	}
	graph := graphChanges{newLevels: map[*row]result.Level{}}
	if c.total != nil && c.total.estimate != nil {
		// A gain that is far larger than what is hidden is a gain all the same.
		v := c.total.estimate.Surest
		graph.hiddenWork = hidden > 0 && c.total.change(v.Shift)+hidden > -trifle
		graph.clearlyFaster = !graph.hiddenWork && !slices.ContainsFunc(c.total.estimate.Views, c.total.exceeds) &&
			c.total.estimate.BetterAsMeasured() && v.Better(-math.Log1p(-trifle), c.critical(c.total, warningAlpha))
	}
	for _, kind := range partScopes {
		for _, f := range c.newOperators(kind, graph.clearlyFaster) {
			findings = append(findings, f)
			for i, r := range heaviest(f.rows) {
				if i == 0 || c.diffs[kind].New[r.Pair] >= r.rule.minShare {
					graph.newLevels[r] = decideFinding(f, c.policy)
				}
			}
		}
	}
	return graph, append(findings, zeros...)
}

var propertyNames = map[result.FindingKind]string{result.ShapeChanged: "shape", result.PrecisionDiff: "precision", result.CallsChanged: "call count"}

func (c *comparison) changeFinding(kind trace.Scope, change graphdiff.Change) finding {
	rows := slice.Map(change.Rows, func(p *match.Pair) *row { return c.rowOf[p] })
	some := result.Count(len(rows), string(kind))
	switch change.Kind {
	case result.Fallback:
		return newFinding(change.Kind, usual, rows, "%s moved from the accelerator to the CPU: %s. Check why the accelerator refuses that type, shape or precision.", some, names(rows))
	case result.Vanished:
		weight, sign := usual, "This may be a hidden fallback to the CPU, which the trace cannot show"
		if graphdiff.MorePartitions(c.Sides) {
			weight, sign = grave, "The partitions also grew, so this is probably a hidden fallback to the CPU"
		}
		return newFinding(change.Kind, weight, rows, "%s vanished from the trace with no replacement: %s, %s of the model. %s; check the latency from end to end.",
			some, names(rows), percent(change.Share), sign)
	case result.LostFusion:
		return newFinding(change.Kind, usual, rows, "A fusion was lost in %s: %s. Check the optimization level, and what changed next to them.", some, names(rows))
	case result.NewConversions:
		return newFinding(change.Kind, usual, rows, "New transposes, casts or quantize steps take %s of the model: %s. Look for a changed layout or precision beside them.",
			percent(change.Share), names(rows))
	}
	return newFinding(change.Kind, usual, rows, "The %s of %s changed: %s.", propertyNames[change.Kind], some, list(heaviest(rows), func(r *row) string {
		values := change.Values[r.Pair]
		return fmt.Sprintf("%s from %s to %s", result.Code(r.facts.Name), result.Code(values[before]), result.Code(values[after]))
	}))
}

// newOperators has a finding if new operators add more than the policy allows.
func (c *comparison) newOperators(kind trace.Scope, clearlyFaster bool) []finding {
	// The new operators ran on the current machine, and the removed ones on the baseline's.
	machine, pace := c.machines[kind], 1.0
	if machine.Busy {
		pace = math.Exp(max(0, stat.Median(machine.Shifts)))
	}
	added, removed := c.diffs[kind].Balance(pace)
	if added-removed <= c.policy.NewThreshold+rounding {
		return nil
	}
	weight, but := minor, ""
	switch {
	case !c.SameBasis():
		but = " The two kinds of trace may not list the same operators."
	case clearlyFaster:
		but = " The whole model is clearly faster all the same."
	case added-removed < max(machine.Jitter, stat.MedianDeviation(machine.Shifts))*removed:
		but = " Noise could explain that."
	default:
		weight = usual
	}
	netOf := ""
	if removed > 0 {
		netOf = " net of what was removed"
	}
	rows := slice.Where(c.ofScope(kind), func(r *row) bool { return r.Columns[before] == nil && !r.rule.ignore })
	return []finding{newFinding(result.NewOperators, weight, rows, "New %ss add %s to the model%s, over the %s allowed: %s.%s",
		kind, percent(added-removed), netOf, percent(c.policy.NewThreshold), names(rows), but)}
}

// zeroFinding has a finding if rows that took time now report none, and their share of the model.
func (c *comparison) zeroFinding() (findings []finding, share float64) {
	rows := slice.Where(c.rows, func(r *row) bool {
		return r.estimate != nil && r.estimate.Dropouts && r.Scope() != trace.Type && r.rule.level != result.Note
	})
	for _, r := range rows {
		if r.estimate.ModelSize == 0 {
			share++
		} else {
			share += r.estimate.Size / r.estimate.ModelSize
		}
	}
	if len(rows) == 0 || share < c.policy.MinShare {
		return nil, 0
	}
	return []finding{newFinding(result.Unmeasured, usual, rows,
		"The current side reports a time of 0 for %s: %s. That may be a failed counter, so it does not count as a gain; profile again to check.", result.Count(len(rows), "row"), names(rows))}, share
}

// mostlyReworked reports whether most operators do other work than they did.
func (c *comparison) mostlyReworked() bool {
	return 2*len(c.diffs[trace.Operator].Reworked) > len(c.ofScope(trace.Operator))
}
