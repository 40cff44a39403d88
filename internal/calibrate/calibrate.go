// Package calibrate tells how a machine's noise affects the gate. It takes runs of unchanged
// models, measures the noise of each case, splits the runs into two sides in many ways to count false
// alarms, and proposes a config whose thresholds lie above the noise.
package calibrate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	minRuns   = 4  // needed to calibrate at all
	ampleRuns = 10 // needed before tighter thresholds are proposed
)

// runsPerSide lists the numbers of runs per side that the report covers.
var runsPerSide = []int{1, 3, 5, 10}

// Options are the user's current settings.
type Options struct {
	Policy     compare.Policy
	FailOnWarn bool // a warning exits 1 too
}

// Calibrate analyses runs of unchanged models. They must have their warmup removed, and be in
// the order in which they were recorded.
func Calibrate(runs []*trace.Run, options Options) (*result.Calibration, error) {
	rounds, err := findRounds(runs)
	if err != nil {
		return nil, err
	}
	options.Policy = options.Policy.WithoutBudgets() // a missed budget is not a false alarm
	inspection := compare.Inspect(runs)
	c := &result.Calibration{SchemaVersion: result.SchemaVersion, Side: inspection.Side, Rounds: len(rounds), Warnings: inspection.Warnings}
	if unused := len(runs) - len(rounds)*len(rounds[0]); unused > 0 {
		c.Warnings = append(c.Warnings, fmt.Sprintf("one model has only %d runs, so the splits leave out %s of the others", len(rounds), number.Count(unused, "later run")))
	}
	noise, err := measureNoise(c, cases.Find(runs), options.Policy)
	if err != nil {
		return nil, err
	}
	if c.Splits, c.AlarmCauses, err = trySplits(rounds, options); err != nil {
		return nil, err
	}
	if c.Halves, err = tryHalves(rounds, options.Policy); err != nil {
		return nil, err
	}
	proposal := propose(c, noise, options.Policy)
	c.Config, options.Policy = proposal.yaml(), proposal.applyTo(options.Policy)
	if c.ConfigSplits, _, err = trySplits(rounds, options); err != nil {
		return nil, err
	}
	c.Caveats = caveats(c)
	return c, nil
}

func caveats(c *result.Calibration) []string {
	low, high := noiseRange(c.Rounds)
	caveats := []string{
		fmt.Sprintf("From %d runs, the true noise between runs may be %.1f to %.1f times what is shown (95%% interval), and the smallest detectable regression is as uncertain.", c.Rounds, low, high),
		fmt.Sprintf("The splits reuse the same %d runs, so they are not separate trials. A problem that affects one run in %d could easily be missing from all of them.", c.Rounds, c.Rounds),
		"The config was fitted to these runs, so it does better on their splits than it will on new runs.",
		"These runs show the machine only while they were taken. Against a baseline from another day, expect more noise.",
	}
	if c.Rounds < ampleRuns {
		caveats = slices.Insert(caveats, 0, fmt.Sprintf("%d runs show little: take %d or more before relying on these figures.", c.Rounds, ampleRuns))
	}
	if noise := cmp.Or(c.Total, c.Operator); noise != nil && noise.Between != nil && *noise.Between < 1e-9 {
		caveats = slices.Insert(caveats, 0, "The runs do not differ at all. If these are copies of one trace, they show nothing about noise.")
	}
	return caveats
}

// noiseRange returns the 95% confidence interval of the true standard deviation, as multiples of
// the standard deviation of n normally distributed samples.
func noiseRange(n int) (low, high float64) {
	// GammaIncRegInv gives half of a chi-squared quantile. Package distuv has the quantile itself,
	// but would link all of gonum's matrix code into the binary.
	half := float64(n-1) / 2
	return math.Sqrt(half / mathext.GammaIncRegInv(half, 0.975)), math.Sqrt(half / mathext.GammaIncRegInv(half, 0.025))
}
