package estimate

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

const (
	// A part has a spike if it takes spikeFactor times its usual time, after correcting for the
	// inference's pace, and the excess is at least spikeShare of the whole model.
	spikeFactor = 1.5
	spikeShare  = 0.02
	// maxPreempted is the largest share of a model's time that can be attributed to preemption.
	maxPreempted = 0.5
	// minPreemptionPeers is the number of peers from which a spike in one of them does not move the
	// pace.
	minPreemptionPeers = 3
)

// findPreemption finds the time that other processes took from each row. overheads is the time between
// the operators, if that is known.
func (nm *noiseModel) findPreemption(stats []*rowStats, overheads perInference) map[*rowStats]perInference {
	lost := map[*rowStats]perInference{}
	if len(nm.peers) < minPreemptionPeers || nm.peers[0].quantile == 0 {
		return lost
	}
	add := func(m *rowStats, side, run int, excess []float64) {
		if excess == nil || !m.linesUpWith(nm.peers[0]) {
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
	for side, paces := range nm.peerSlowdown {
		for run, pace := range paces {
			// The total's entry holds the time between the operators.
			parts := make([][]float64, len(stats))
			for j, m := range stats {
				switch {
				case m.Kind == Total && overheads[side] != nil && len(overheads[side][run]) == len(pace):
					parts[j] = overheads[side][run]
				case m.Kind == Part && m.Unit == nm.peers[0].Unit && m.Runs[side] != nil && len(m.Runs[side][run].Samples) == len(pace):
					parts[j] = m.Runs[side][run].Samples
				}
			}
			excess := preemption(parts, pace)
			for j, m := range stats {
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
// Preemption happens at random moments, so it hits every part in proportion to its time, while slow
// code hits the same parts again and again. So only as many of a part's spikes count as preemption as
// the spikes of the other parts predict.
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
		preemptedSpikes := min(float64(len(own)), math.Ceil(expected+2*math.Sqrt(expected)))
		slices.SortFunc(own, func(a, b spike) int { return cmp.Compare(b.excess, a.excess) })
		lost[j] = make([]float64, len(pace))
		for _, s := range own[:int(preemptedSpikes)] {
			lost[j][s.inference] = s.excess * factors[s.inference]
		}
	}
	return lost
}

// withoutPreemption computes a row's statistics without the time that it lost to preemption. If
// usualSpeed is set, it also takes out the machine's speed.
func (nm *noiseModel) withoutPreemption(m *rowStats, usualSpeed bool) sideRuns {
	lost := nm.preempted[m]
	var out sideRuns
	for side, runs := range m.runs {
		out[side] = slices.Clone(runs)
		for run, r := range runs {
			preempted := lost[side] != nil && lost[side][run] != nil
			if !preempted && !usualSpeed {
				continue
			}
			costs, preemptedPart := slices.Clone(r.samples), 1.0
			if preempted && m.Kind == Total {
				preemptedPart = min(1, maxPreempted*stat.Mean(costs)/max(stat.Mean(lost[side][run]), m.epsilon))
			}
			for i := range costs {
				if preempted {
					costs[i] = max(0, costs[i]-preemptedPart*lost[side][run][i])
				}
				if usualSpeed {
					costs[i] /= math.Exp(m.machineShare(nm.machineSlowdown[side][run][i]))
				}
			}
			sorted := stat.Sorted(costs)
			if out[side][run] = m.reread(r, costs, sorted); usualSpeed {
				// The speed estimate has noise of its own, which dominates the very fastest adjusted
				// costs.
				out[side][run].fast = m.log(stat.FairQuantile(sorted, max(adjustedFastEnd, m.quantile)))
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
