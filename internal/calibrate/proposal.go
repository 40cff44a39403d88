package calibrate

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// proposal is a config whose thresholds are above the measured noise.
type proposal struct {
	runs                      int // per side
	threshold, totalThreshold float64
	noisy                     []noisyRow
	ownRules                  bool // the present config has rules, which are not repeated
}

// noisyRow is a row that needs a looser threshold than the rest.
type noisyRow struct {
	*result.RowNoise
	threshold float64
}

const (
	thresholdStep = 0.05 // thresholds are rounded up to this, and none is proposed below it
	maxRules      = 10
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

// propose prefers more runs to looser thresholds, because looser thresholds hide regressions.
func propose(c *result.Calibration, present compare.Policy) proposal {
	p := proposal{threshold: present.Threshold, ownRules: len(present.Rules) > 0}
	p.totalThreshold = *cmp.Or(present.TotalThreshold, &present.Threshold)
	for _, p.runs = range runsPerSide {
		hadFalseAlarms := slices.ContainsFunc(c.Splits, func(s result.Splits) bool { return s.RunsPerSide == p.runs && s.FalseAlarms > 0 })
		if !hadFalseAlarms && noiseMargin(c.Operator, p.runs) <= p.threshold && noiseMargin(c.Total, p.runs) <= p.totalThreshold {
			break
		}
	}
	if c.Runs >= ampleRuns && len(c.AlarmCauses) == 0 {
		p.threshold, p.totalThreshold = min(p.threshold, thresholdStep), min(p.totalThreshold, thresholdStep)
	}
	p.threshold = max(p.threshold, noiseMargin(c.Operator, p.runs))
	p.totalThreshold = max(p.totalThreshold, noiseMargin(c.Total, p.runs))

	for _, row := range c.Rows {
		needed := noiseMargin(&row.NoiseLevels, p.runs)
		underFloor := row.Share != nil && *row.Share*needed < present.MinShare
		repeated := slices.ContainsFunc(p.noisy, func(n noisyRow) bool { return n.Kind == row.Kind && n.Name == row.Name })
		if needed > p.threshold+thresholdStep/2 && !underFloor && !repeated && row.Name != "" && len(row.Name) <= maxNameBytes && len(p.noisy) < maxRules {
			p.noisy = append(p.noisy, noisyRow{row, needed})
		}
	}
	return p
}

// applyTo returns the present policy as the printed config would change it.
func (p proposal) applyTo(policy compare.Policy) compare.Policy {
	var rules []compare.Rule
	for _, row := range p.noisy {
		rules = append(rules, compare.Rule{Names: []*regexp.Regexp{regexp.MustCompile(exactly(row.Name))}, Kind: row.Kind, Threshold: &row.threshold})
	}
	policy.Threshold, policy.TotalThreshold, policy.Rules = p.threshold, &p.totalThreshold, append(rules, policy.Rules...)
	return policy
}

// exactly is the regular expression for one name. It reads each byte that is not UTF-8 as
// U+FFFD, as matching does.
func exactly(name string) string { return "^" + regexp.QuoteMeta(string([]rune(name))) + "$" }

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
	if len(p.noisy) > 0 {
		out.WriteString("rules:\n")
	}
	for _, row := range p.noisy {
		fmt.Fprintf(&out, "  - %s\n    kind: %s\n    threshold: %s\n    reason: varies by %s between runs\n",
			selector(row.Name), row.Kind, number.Setting(row.threshold), number.RoughPercent(residual(&row.NoiseLevels)))
	}
	return out.String()
}

// selector picks out one name, in a form that is valid YAML and inert in a terminal or a log.
func selector(name string) string {
	key, pattern := "match", string([]rune(name))
	if strings.ContainsAny(name, "*?") {
		key, pattern = "regex", exactly(name)
	}
	return key + ": " + strings.ReplaceAll(strconv.Quote(pattern), "##[", `#\x23[`)
}
