package compare

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// machineMove is the least shift that is put down to the machine, and machineLimit the most.
const (
	machineMove  = 0.1
	machineLimit = math.Ln2
)

// leastScatter tells load, which hits operators unevenly, from a change that scales them all.
const leastScatter = 0.015

// findOverhead measures the time between operators. With it, the total's level becomes the sum of
// its parts' levels: each part needs only its own quiet moments, where the total needs a whole
// quiet inference.
func (mc *machine) findOverhead(parts []*pair, total *measure) {
	const least = 0.002 // of the total; less is rounding
	if total.quantile == 0 || total.cycles || !total.complete || len(parts) == 0 {
		return
	}
	// Among several runs, one freak sample can do no harm, and the very fastest are steadier still.
	lowest := total.fewestRuns() >= severalRuns && total.quantile < 0.25
	q := total.quantile
	if lowest {
		q /= 2
	}
	var overhead, levels [2][]float64
	for side, readings := range total.sides {
		for run, r := range readings {
			rest, sum := slices.Clone(r.samples), 0.0
			for _, p := range parts {
				if p.columns[side] == nil || p.columns[side].Runs[run] == nil {
					continue
				}
				row := p.columns[side].Runs[run]
				if row.Derived || row.Unit != trace.Microseconds || len(row.Value.Samples) != len(rest) {
					return
				}
				for i, v := range row.Value.Samples {
					rest[i] -= v
				}
				sum += p.levelIn(side, run, q)
			}
			between := stat.FairQuantile(stat.Sorted(rest), q)
			if between < least*math.Exp(r.level) {
				return
			}
			overhead[side], levels[side] = append(overhead[side], math.Log(between)), append(levels[side], math.Log(sum+between))
		}
	}
	mc.overhead = overhead
	for side := range levels {
		for run, level := range levels[side] {
			total.sides[side][run].level = level
		}
		total.typical[side] = typical(levels[side])
	}
}

// levelIn is a quantile of the row's time in one run, from its measure where that has it.
func (p *pair) levelIn(side, run int, q float64) float64 {
	if m := p.measure; m != nil && m.complete && !m.cycles && p.judged[side] == p.columns[side] {
		if q < m.quantile {
			return m.exp(m.sides[side][run].lowest)
		}
		return m.exp(m.sides[side][run].level)
	}
	return stat.FairQuantile(stat.Sorted(p.columns[side].Runs[run].Value.Samples), q)
}

// findChange puts a shift down to the machine only where the machine is busy and the overhead
// moved. To excuse a slowdown, most operators must have moved too: else the overhead is what regressed.
func (mc *machine) findChange() {
	if !mc.busy || mc.overhead[before] == nil || mc.scatter < leastScatter {
		return
	}
	switch change := typical(mc.overhead[after]) - typical(mc.overhead[before]); {
	case change > machineMove && mc.overPeers(0.25, (*measure).shift) > machineMove/2:
		mc.change = min(change, machineLimit)
	case change < -machineMove:
		mc.change = max(change, -machineLimit)
	}
}
