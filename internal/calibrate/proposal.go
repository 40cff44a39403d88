package calibrate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// proposal is a config whose thresholds are above the measured noise.
type proposal struct {
	runs                      int // per side
	threshold, totalThreshold float64
	rules                     []rule
	ownRules                  bool // the present config has rules, which are not repeated
}

const (
	thresholdStep = 0.05 // thresholds are rounded up to this, and none is proposed below it
	maxRules      = 10   // for rows, and again for the cases
	maxNameBytes  = 1000 // bytes of a name that a rule is written for
)

// noiseMargin is the threshold that two unchanged sides with this many runs seldom exceed: two standard
// errors, or three for a single run, which has no test between runs as a second check.
func noiseMargin(noise *result.NoiseLevels, runs int) float64 {
	standardErrors := 2.0
	if runs == 1 {
		standardErrors = 3
	}
	change := math.Expm1(min(standardErrors*residual(noise)*math.Sqrt(2/float64(runs)), math.Log(10)))
	return thresholdStep * math.Ceil(change/thresholdStep)
}

// propose prefers more runs to looser thresholds, because looser thresholds hide regressions. For the
// same reason the general thresholds suit the quietest case, and noisier cases get rules.
func propose(c *result.Calibration, all []*result.CaseNoise, present compare.Policy) proposal {
	p := proposal{threshold: present.Threshold, ownRules: len(present.Rules) > 0}
	p.totalThreshold = *cmp.Or(present.TotalThreshold, &present.Threshold)
	operatorMargin := func(n *result.CaseNoise) float64 { return noiseMargin(n.Operator, p.runs) }
	totalMargin := func(n *result.CaseNoise) float64 { return noiseMargin(n.Total, p.runs) }
	tooNoisy := func(n *result.CaseNoise) bool {
		return operatorMargin(n) > p.threshold || totalMargin(n) > p.totalThreshold
	}
	for _, p.runs = range runsPerSide {
		hadFalseAlarms := slices.ContainsFunc(c.Splits, func(s result.Splits) bool { return s.RunsPerSide == p.runs && s.FalseAlarms > 0 })
		if !hadFalseAlarms && !slices.ContainsFunc(all, tooNoisy) {
			break
		}
	}
	if c.Rounds >= ampleRuns && len(c.AlarmCauses) == 0 {
		p.threshold, p.totalThreshold = min(p.threshold, thresholdStep), min(p.totalThreshold, thresholdStep)
	}
	p.threshold = max(p.threshold, generalMargin(slice.Map(all, operatorMargin)))
	p.totalThreshold = max(p.totalThreshold, generalMargin(slice.Map(all, totalMargin)))

	thresholdOf := map[string]float64{}
	for _, n := range all {
		threshold, inherited := max(p.threshold, operatorMargin(n)), p.totalThreshold
		if threshold > p.threshold {
			p.add(rule{caseName: n.Name, threshold: threshold, noise: residual(n.Operator)})
			inherited = threshold // that rule selects the case's total too
		}
		if total := max(p.totalThreshold, totalMargin(n)); total != inherited && n.Total != nil {
			p.add(rule{caseName: n.Name, kind: trace.Total, threshold: total, noise: residual(n.Total)})
		}
		thresholdOf[n.Name] = threshold
	}
	limit := len(p.rules) + maxRules
	for _, row := range c.Rows {
		needed := noiseMargin(&row.NoiseLevels, p.runs)
		underFloor := row.Share != nil && *row.Share*needed < present.MinShare
		if needed > thresholdOf[row.Case]+thresholdStep/2 && !underFloor && row.Name != "" && len(p.rules) < limit {
			p.add(rule{caseName: row.Case, name: row.Name, kind: row.Kind, threshold: needed, noise: residual(&row.NoiseLevels)})
		}
	}
	return p
}

// generalMargin is the smallest of the cases' margins that no more than maxRules of them exceed.
func generalMargin(margins []float64) float64 {
	return slices.Sorted(slices.Values(margins))[max(0, len(margins)-1-maxRules)]
}

// add adds a rule, unless its names are too long or an earlier rule selects the same rows.
func (p *proposal) add(r rule) {
	repeated := slices.ContainsFunc(p.rules, func(old rule) bool { return old.caseName == r.caseName && old.name == r.name && old.kind == r.kind })
	if !repeated && max(len(r.name), len(r.caseName)) <= maxNameBytes {
		p.rules = append(p.rules, r)
	}
}

// applyTo returns the present policy as the printed config would change it.
func (p proposal) applyTo(policy compare.Policy) compare.Policy {
	policy.Threshold, policy.TotalThreshold, policy.Rules = p.threshold, &p.totalThreshold, append(slice.Map(p.rules, rule.compiled), policy.Rules...)
	return policy
}

func (p proposal) yaml() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# .optrace-gate.yml to start from. It assumes %s a side, or more.\n", number.Count(p.runs, "run"))
	fmt.Fprintf(&out, "threshold: %s\ntotal-threshold: %s\n", number.Setting(p.threshold), number.Setting(p.totalThreshold))
	if p.runs == slices.Max(runsPerSide) {
		fmt.Fprintf(&out, "runs: %d  # for optrace-gate run\n", p.runs)
	}
	if p.ownRules {
		out.WriteString("# Keep your present rules, after any that follow here.\n")
	}
	if len(p.rules) > 0 {
		out.WriteString("rules:\n")
	}
	for _, r := range p.rules {
		out.WriteString(r.yaml())
	}
	return out.String()
}
