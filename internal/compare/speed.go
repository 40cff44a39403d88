package compare

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// speedFindings describe how the whole model's speed changed, between the sides and within runs.
func (c *comparison) speedFindings(outcomes []outcome) []finding {
	if c.total == nil || c.total.estimate == nil {
		return nil
	}
	return slices.Concat(c.uniformSlowdown(outcomes[0].Row), c.drift(), c.longerWarmup(), c.coldBaseline())
}

// uniformSlowdown notices a slowdown that nearly all operators share.
func (c *comparison) uniformSlowdown(total *result.Row) []finding {
	const fewest = 2
	shifts := c.machines[trace.Operator].Shifts
	slower := total.Level != "" && total.OverThreshold()
	if !slower || len(shifts) < fewest {
		return nil
	}
	low, middle, high := stat.Quantile(shifts, 0.15), stat.Quantile(shifts, 0.5), stat.Quantile(shifts, 0.85)
	if low < high/2 || middle < math.Log1p(*total.Change)/2 {
		return nil
	}
	cause := "The machine may be the cause: its load, clock or temperature. To find out, measure the baseline again on this machine, or both sides in turn with `optrace-gate run`."
	if c.mostlyReworked() {
		cause = "Most of them also do other work than they did, which is the likely cause."
	} else if c.policy.Paired {
		cause = "Both sides ran in the same rounds, so the machine is an unlikely cause; look for a changed input size, thread count or build option."
	}
	return []finding{newFinding(result.Uniform, usual, nil, "Nearly every operator slowed down alike, by about %s. %s", percent(math.Expm1(middle)), cause)}
}

// drift notices a device that slows down within its runs. A busy machine does that all the time.
func (c *comparison) drift() []finding {
	const text = "The %s slowed down as it ran: its last inferences took %s longer than its first. The device may be throttling; let it cool, or fix its clock."
	drift, limit := c.total.estimate.Drift, math.Log1p(c.total.rule.threshold)
	switch {
	case c.machines[trace.Operator].Busy:
	case drift[after] > max(limit, 2*drift[before]):
		return []finding{newFinding(result.Drift, usual, []*row{c.total}, text, "current side", percent(math.Expm1(drift[after])))}
	case drift[before] > limit:
		return []finding{newFinding(result.Drift, minor, []*row{c.total}, text, "baseline", percent(math.Expm1(drift[before])))}
	}
	return nil
}

// slowStart returns how many of a median run's dropped inferences were slow, and the time that they
// lost, in warm inferences.
func slowStart(runs []*trace.Run) (count, lost float64) {
	const slow = 1.1
	counts, losses := make([]float64, len(runs)), make([]float64, len(runs))
	for i, run := range runs {
		warm := stat.Median(run.InferenceTotals())
		for _, time := range run.Dropped {
			if warm > 0 && time > slow*warm {
				counts[i]++
				losses[i] += time/warm - 1
			}
		}
	}
	return stat.Median(counts), stat.Median(losses)
}

// longerWarmup keeps the search for the warmup from hiding a slow start. A warmup that the user
// chose is theirs to drop, so it is only noted.
func (c *comparison) longerWarmup() []finding {
	const moreInferences, moreLost = 10, 30
	oldCount, oldLost := slowStart(c.Sides[before])
	count, lost := slowStart(c.Sides[after])
	if (count < oldCount+moreInferences || count < 2*oldCount) && lost < 3*oldLost+moreLost {
		return nil
	}
	weight := minor
	if c.Sides[after][0].WarmupFound && c.described[before].Warmup > 0 {
		weight = usual
	}
	return []finding{newFinding(result.Warmup, weight, []*row{c.total},
		"The warmup got much longer: %s at the start of a run cost the time of %.0f more, against %s and %.0f in the baseline. "+
			"They were not judged. Look for work that moved into the first inferences, or set `--warmup` to judge them.",
		result.Count(int(count), "slow inference"), lost, result.Count(int(oldCount), "slow inference"), oldLost)}
}

// coldBaseline notices a baseline that is too short to have a warmup, against a side that had one
// dropped. Cold inferences are slow enough to hide a regression.
func (c *comparison) coldBaseline() []finding {
	const tooShort = 2
	isWarm := func(run *trace.Run) bool {
		return run.Warmup > 0 || run.Inferences > tooShort || len(run.InferenceTotals()) == 0
	}
	if slices.ContainsFunc(c.Sides[before], isWarm) || c.described[after].Warmup == 0 {
		return nil
	}
	return []finding{newFinding(result.Warmup, usual, []*row{c.total},
		"The baseline has only %s a run, too few to drop a warmup, so it may be cold and hide a slowdown. Record it again with ten or more.",
		result.Count(c.Sides[before][0].Inferences, "inference"))}
}
