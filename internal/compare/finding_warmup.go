package compare

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var warmupCheck = check{
	kind:   result.Warmup,
	title:  "warmup may have affected the comparison",
	levels: map[severity]result.Level{minor: result.Note},
	find: func(c *comparison, _ []outcome) []finding {
		if !c.totalIsCompared() {
			return nil
		}
		return slices.Concat(c.longerWarmup(), c.coldBaseline(), c.coldCase())
	},
}

// longerWarmup reports a slow start that has grown, which automatic warmup would otherwise hide.
// It is only a note if the user chose the warmup.
func (c *comparison) longerWarmup() []finding {
	const moreInferences, moreLost = 10, 30
	if c.sizes.Vary && c.Sides[after][0].Case.Phase != trace.Decode {
		return nil // a dropped inference may have been slow only because its input was large
	}
	oldCount, oldLost := slowStart(c.Sides[before])
	count, lost := slowStart(c.Sides[after])
	if (count < oldCount+moreInferences || count < 2*oldCount) && lost < 3*oldLost+moreLost {
		return nil
	}
	severity := minor
	if c.Sides[after][0].WarmupFound && c.sideInfo[before].Warmup > 0 {
		severity = usual
	}
	return []finding{newFinding(severity, []*row{c.total},
		"The warmup got much longer: a run starts with %s, which waste the time of %.0f normal ones (in the baseline, %s and %.0f). "+
			"They were not judged. Look for work that moved into the first inferences, or set `--warmup` to judge them.",
		number.Count(int(count), "slow inference"), lost, number.Count(int(oldCount), "slow inference"), oldLost)}
}

// slowStart returns, for the median run, how many of the dropped inferences were slow, and the time
// that they lost as a multiple of a warm inference.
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

// coldBaseline reports a baseline that is too short to have a warmup, when the current side had one
// dropped. Cold inferences are slow enough to hide a regression.
func (c *comparison) coldBaseline() []finding {
	const tooShort = 2
	isWarm := func(run *trace.Run) bool {
		return run.Warmup > 0 || run.Inferences > tooShort || len(run.InferenceTotals()) == 0
	}
	if slices.ContainsFunc(c.Sides[before], isWarm) || c.sideInfo[after].Warmup == 0 || c.isSparse() {
		return nil
	}
	return []finding{newFinding(usual, []*row{c.total},
		"The baseline has only %s per run, too few to drop a warmup, so it may be cold and hide a slowdown. Record it again with ten or more.",
		number.Count(c.Sides[before][0].Inferences, "inference"))}
}

// coldCase reports a case whose times say little, because it is the first inference of the process.
func (c *comparison) coldCase() []finding {
	text := "This is the first inference of the process, and it went from %s to %s. Run the input again later to have it judged."
	switch {
	case c.onlyWarmup:
	case c.coldSide[before] == c.coldSide[after]:
		return nil
	case c.coldSide[after] && !c.graph.coldStart:
		text = "Only on the current side is this the first inference of the process, which may explain some of the rise from %s to %s."
	default:
		text = "This is the first inference of the process on one side only, so %s and %s do not compare. Send the same requests on both sides."
	}
	v := c.total.estimate.Views[0]
	return []finding{newFinding(usual, []*row{c.total}, text, number.Amount(v.Baseline, c.total.Unit()), number.Amount(v.Current, c.total.Unit()))}
}
