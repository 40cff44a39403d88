package estimate

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

const (
	// A part has a spike where it takes so many times its usual time at that inference's pace, and
	// so much of the whole model more.
	spikeFactor = 1.5
	spikeShare  = 0.02
	// mostPreempted is the largest share of a model's time that is forgiven.
	maxPreempted = 0.5
	// fewestForPreemption is how many peers it takes for one's spike to leave the pace alone.
	minPreemptionPeers = 3
)

// findPreemption finds the time that other processes took from each row. rests is the time between
// the operators, if they add up to the total.
func (mc *machine) findPreemption(measures []*rowStats, rests perInference) map[*rowStats]perInference {
	lost := map[*rowStats]perInference{}
	if len(mc.peers) < minPreemptionPeers || mc.peers[0].quantile == 0 {
		return lost
	}
	add := func(m *rowStats, side, run int, excess []float64) {
		if excess == nil || !m.linesUpWith(mc.peers[0]) {
			return
		}
		all := lost[m]
		if all[side] == nil {
			all[side] = make([][]float64, len(m.runs[side]))
		}
		if all[side][run] == nil {
			all[side][run] = make([]float64, len(excess))
		}
		for i, v := range excess {
			all[side][run][i] += v
		}
		lost[m] = all
	}
	for side, paces := range mc.pace {
		for run, pace := range paces {
			// The total's place holds the time between the operators.
			parts := make([][]float64, len(measures))
			for j, m := range measures {
				switch {
				case m.Kind == Total && rests[side] != nil && len(rests[side][run]) == len(pace):
					parts[j] = rests[side][run]
				case m.Kind == Part && m.Unit == mc.peers[0].Unit && m.Runs[side] != nil && len(m.Runs[side][run].Samples) == len(pace):
					parts[j] = m.Runs[side][run].Samples
				}
			}
			excess := preemption(parts, pace)
			for j, m := range measures {
				switch {
				case m.Kind == Part:
					add(m, side, run, excess[j])
				case m.Kind == Sum:
					for _, member := range m.Members {
						add(m, side, run, excess[member])
					}
				case parts[j] != nil:
					for _, part := range excess {
						add(m, side, run, part)
					}
				}
			}
		}
	}
	return lost
}

// spike is the time above its limit that a part took in one inference, at the usual pace.
type spike struct {
	inference int
	excess    float64
}

// preemption returns, for each part of one run, the time that each inference lost; nil for none.
//
// Preemption strikes at a random moment, so it hits every part in proportion to its time. Slow code
// hits the same parts again and again. A part is therefore forgiven only as many spikes as the
// spikes of the others lead one to expect.
func preemption(parts [][]float64, pace []float64) [][]float64 {
	factors := slice.Map(pace, math.Exp)
	atUsualPace := func(samples []float64) []float64 {
		out := make([]float64, len(samples))
		for i, v := range samples {
			out[i] = v / factors[i]
		}
		return out
	}
	usual, whole := make([]float64, len(parts)), 0.0
	for j, samples := range parts {
		usual[j] = max(0, stat.Median(atUsualPace(samples)))
		whole += usual[j]
	}
	spikes := map[int][]spike{}
	for j, samples := range parts {
		limit := max(spikeFactor*usual[j], usual[j]+spikeShare*whole)
		for i, v := range samples {
			if excess := v/factors[i] - limit; excess > 0 {
				spikes[j] = append(spikes[j], spike{i, excess})
			}
		}
	}
	lost := make([][]float64, len(parts))
	for j, own := range spikes {
		hit := make([]bool, len(pace))
		for _, s := range own {
			hit[s.inference] = true
		}
		// Parts that spike in the same inferences share a cause, and are no sign of preemption.
		others := 0.0
		for _, theirs := range spikes {
			if slices.ContainsFunc(theirs, func(s spike) bool { return !hit[s.inference] }) {
				others++
			}
		}
		expected := others * max(usual[j], 1e-9*whole) / max(whole-usual[j], 1e-9*whole)
		forgiven := min(float64(len(own)), math.Ceil(expected+2*math.Sqrt(expected)))
		slices.SortFunc(own, func(a, b spike) int { return cmp.Compare(b.excess, a.excess) })
		lost[j] = make([]float64, len(pace))
		for _, s := range own[:int(forgiven)] {
			lost[j][s.inference] = s.excess * factors[s.inference]
		}
	}
	return lost
}

// withoutPreemption reads a row without the time that it lost to preemption and, if asked, at the machine's
// usual speed.
func (mc *machine) withoutPreemption(m *rowStats, usualSpeed bool) sideRuns {
	lost := mc.preempted[m]
	var out sideRuns
	for side, runs := range m.runs {
		out[side] = slices.Clone(runs)
		for run, r := range runs {
			preempted := lost[side] != nil && lost[side][run] != nil
			if !preempted && !usualSpeed {
				continue
			}
			costs, forgiven := slices.Clone(r.samples), 1.0
			if preempted && m.Kind == Total {
				forgiven = min(1, maxPreempted*stat.Mean(costs)/max(stat.Mean(lost[side][run]), m.epsilon))
			}
			for i := range costs {
				if preempted {
					costs[i] = max(0, costs[i]-forgiven*lost[side][run][i])
				}
				if usualSpeed {
					costs[i] /= math.Exp(m.machineShare(mc.speed[side][run][i]))
				}
			}
			if out[side][run] = m.reread(r, costs); usualSpeed {
				// The speed has noise of its own, which the very fastest of these costs are made of.
				out[side][run].fast = m.log(stat.FairQuantile(stat.Sorted(costs), max(adjustedFastEnd, m.quantile)))
			}
		}
	}
	return out
}

// machineShare is the part of the machine's speed that is taken out of a row. Some operators suffer more
// from load than the model does, so a part is allowed the whole of a slowdown.
func (m *rowStats) machineShare(speed float64) float64 {
	if m.Kind != Total && speed > 0 {
		return speed
	}
	return overheadSlope * speed
}
