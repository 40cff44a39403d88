package estimate

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	minPeers = 5 // with fewer, the median operator may well be the one that changed
	maxPeers = 20
	// quietJitter is the most that a typical operator varies between inferences on a device that
	// has no one else on it.
	quietJitter = 0.025
	// overheadSlope is how far a model follows the time between its operators when the machine's
	// speed changes. A model that does more work slows that time a little too, through the caches.
	overheadSlope = 0.85
	// overheadSlack is how much further than the operators that time can move, and still be taken
	// for the machine. Beyond that it is the runtime that changed.
	overheadSlack = 0.2
)

// Machine is what a model's operators, taken together, say about the device that ran them. Only the
// baseline decides whether it is busy, or a build could earn its excuses by being erratic.
type Machine struct {
	Busy   bool      // it has other work, or changes its speed
	Jitter float64   // the relative deviation of a typical operator from one inference to the next
	Shifts []float64 // of the heavy operators' typical times, in ascending order
}

// perInference has a figure for each inference of each run of each side.
type perInference [2][][]float64

// machine is what the views need to know of the rows beside the one that they look at.
type machine struct {
	Machine
	sharedVariance float64 // the variance between runs that like rows have

	peers []*rowStats // the heaviest operators
	// pace is the logarithm of how much slower than usual the median peer was. A summary counts as
	// one inference.
	pace perInference
	// speed is the same for the machine itself, from the time between operators. The runtime's own
	// work does not grow with an operator's. Nil on a quiet device, and where the trace lacks it.
	speed     perInference
	preempted map[*rowStats]perInference // the time that other processes took from a row

	scatter    float64 // how unevenly the peers moved between the sides
	sharedGain float64 // the speed-up that the peers share and the machine does not explain; not above 0
}

// machineOfRow is the machine of a row that has only its own samples to show it.
func machineOfRow(m *rowStats, floor float64) *machine {
	jitter := m.runs.variation(jitterOf)
	return &machine{Machine: Machine{Busy: jitter > quietJitter, Jitter: jitter}, sharedVariance: floor}
}

func machineOfModel(measures []*rowStats) *machine {
	peers, total := choosePeers(measures), slices.IndexFunc(measures, func(m *rowStats) bool { return m.Kind == Total })
	switch {
	case len(peers) == 0 && total >= 0:
		return machineOfRow(measures[total], 0)
	case len(peers) == 0:
		return &machine{}
	}
	mc := &machine{peers: peers, pace: findPace(peers)}
	mc.Jitter = stat.Median(slice.Map(peers, func(m *rowStats) float64 { return m.runs.variation(jitterOf) }))
	mc.Busy = mc.Jitter > quietJitter
	if len(peers) >= minPeers {
		own := slice.Map(peers, mc.relativeToPeers)
		mc.scatter = stat.MedianDeviation(slice.Map(own, func(rs sideRuns) float64 { return rs.levels(medianOf).shift() }))
		mc.sharedVariance = pooledVariance(own, medianOf)
	}
	if mc.Busy {
		var rest perInference
		if total >= 0 {
			rest = overhead(measures, measures[total])
			mc.speed = findSpeed(rest, mc.pace, measures[total], countParts(measures))
		}
		mc.preempted = mc.findPreemption(measures, rest)
	}
	mc.sharedGain = mc.findGain()
	mc.Shifts = stat.Sorted(slice.Map(peers, func(m *rowStats) float64 { return m.runs.levels(typical(mc.Busy)).shift() }))
	return mc
}

// choosePeers takes the heaviest operators of the baseline that can be timed well. No setting bears
// on it, so that a looser setting cannot fail what a stricter one passes.
func choosePeers(measures []*rowStats) []*rowStats {
	const fewestTicks = 10
	type sized struct {
		*rowStats
		size float64
	}
	var timed []sized
	for _, m := range measures {
		if size := m.size(false); m.Kind == Part && m.complete && size > fewestTicks*m.tick && !m.hasDropouts() {
			timed = append(timed, sized{m, size})
		}
	}
	slices.SortStableFunc(timed, func(a, b sized) int { return cmp.Compare(b.size, a.size) })
	var peers []*rowStats
	for _, t := range timed {
		if len(peers) < maxPeers && t.Unit == timed[0].Unit && t.linesUpWith(timed[0].rowStats) {
			peers = append(peers, t.rowStats)
		}
	}
	return peers
}

// linesUpWith reports whether a row can be set against a complete one, inference by inference.
func (m *rowStats) linesUpWith(other *rowStats) bool {
	sameLength := func(a, b runStats) bool { return len(a.samples) == len(b.samples) }
	return m.complete && slices.EqualFunc(m.runs[before], other.runs[before], sameLength) && slices.EqualFunc(m.runs[after], other.runs[after], sameLength)
}

// logCostAt is the logarithm of one inference's cost, or a summary's typical one.
func (m *rowStats) logCostAt(r runStats, inference int) float64 {
	if r.samples == nil {
		return r.median
	}
	return m.log(r.samples[inference])
}

func findPace(peers []*rowStats) (paces perInference) {
	usual := slice.Map(peers, func(m *rowStats) float64 { return stat.Median(m.runs.each(before, medianOf)) })
	slowness := make([]float64, len(peers))
	for side := range paces {
		for run, first := range peers[0].runs[side] {
			pace := make([]float64, max(1, len(first.samples)))
			for i := range pace {
				for j, m := range peers {
					slowness[j] = m.logCostAt(m.runs[side][run], i) - usual[j]
				}
				slices.Sort(slowness)
				pace[i] = stat.Quantile(slowness, 0.5)
			}
			paces[side] = append(paces[side], pace)
		}
	}
	return paces
}

// relativeToPeers reads a row with each inference's pace taken out. Only median, jitter and n are set.
func (mc *machine) relativeToPeers(m *rowStats) (relativeToPeers sideRuns) {
	for side, runs := range m.runs {
		for run, r := range runs {
			pace := mc.pace[side][run]
			logs := make([]float64, min(len(pace), noiseSamples))
			for k := range logs {
				i := k * len(pace) / len(logs)
				logs[k] = m.logCostAt(r, i) - pace[i]
			}
			slices.Sort(logs)
			paced := runStats{index: r.index, n: r.n, hasVariance: r.hasVariance, median: stat.Quantile(logs, medianQuantile(len(logs)))}
			if paced.jitter = stat.IQRDeviation(stat.Quantile(logs, 0.25), stat.Quantile(logs, 0.75)); r.samples == nil {
				paced.jitter = r.jitter
			}
			paced.noise = paced.jitter
			relativeToPeers[side] = append(relativeToPeers[side], paced)
		}
	}
	return relativeToPeers
}

// overhead is the time between the operators. It is nil unless they are timed like the total and
// ran one after another.
func overhead(measures []*rowStats, total *rowStats) (rests perInference) {
	if !total.complete || total.quantile == 0 || total.Unit != trace.Microseconds {
		return perInference{}
	}
	for side, runs := range total.runs {
		for run, r := range runs {
			rest := slices.Clone(r.samples)
			for _, m := range measures {
				if m.Kind != Part || m.Runs[side] == nil || m.Runs[side][run].Empty() {
					continue
				}
				samples := m.Runs[side][run].Samples
				if m.Unit != total.Unit || len(samples) != len(rest) {
					return perInference{}
				}
				for i, v := range samples {
					rest[i] -= v
				}
			}
			if stat.Median(rest) < -0.01*math.Exp(r.median) {
				return perInference{}
			}
			rests[side] = append(rests[side], rest)
		}
	}
	return rests
}

// countParts is how many operators a run of each side has, on average.
func countParts(measures []*rowStats) (parts [2]float64) {
	for _, m := range measures {
		for side, runs := range m.runs {
			if m.Kind == Part && len(runs) > 0 {
				parts[side] += float64(len(runs)) / float64(len(m.Runs[side]))
			}
		}
	}
	return parts
}

// findSpeed reads the machine's speed from the time between operators. That time also grows with
// their number, which says nothing of the machine.
func findSpeed(rests, paces perInference, total *rowStats, parts [2]float64) (speeds perInference) {
	const least = 0.002 // of the total; less is rounding
	if rests[before] == nil {
		return speeds
	}
	usual := stat.Median(slice.Map(rests[before], stat.Median))
	if usual < least*total.size(false) {
		return speeds
	}
	for side := range rests {
		expected := math.Log(usual) + math.Log(parts[side]/parts[before])
		for run, rest := range rests[side] {
			if len(paces[side][run]) != len(rest) {
				return perInference{}
			}
			speed := make([]float64, len(rest))
			for i, pace := range paces[side][run] {
				slower := total.log(rest[i]) - expected
				speed[i] = min(max(slower, min(0, pace)-overheadSlack), max(0, pace)+overheadSlack)
			}
			speeds[side] = append(speeds[side], speed)
		}
	}
	return speeds
}

// findGain keeps an operator that stayed as it was, while the others got faster, from looking
// slower. Without the machine's speed, a clock that spent more time at its fast level looks like a
// gain too, so then the fast and the slow inferences must both show it.
func (mc *machine) findGain() float64 {
	quantiles := []float64{0.1, 0.5, 0.9}
	if mc.speed[before] != nil {
		quantiles = []float64{0.5}
	}
	gain := math.Inf(-1)
	for _, q := range quantiles {
		var paces levels
		for side := range paces {
			for run, pace := range mc.pace[side] {
				pace = slices.Clone(pace)
				if mc.speed[side] != nil {
					for i, speed := range mc.speed[side][run] {
						pace[i] -= overheadSlope * speed
					}
				}
				slices.Sort(pace)
				paces[side] = append(paces[side], stat.Quantile(pace, q))
			}
		}
		gain = max(gain, paces.shift())
	}
	return min(0, gain)
}
