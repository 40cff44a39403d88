package estimate

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

const (
	minPeers = 5 // with fewer, the median operator may well be the one that changed
	maxPeers = 20
	// quietJitter is the most that a typical operator varies between inferences on a device that does
	// no other work.
	quietJitter = 0.025
	// overheadSlope is how strongly a model's time follows the time between its operators when the
	// machine's speed changes. It is below 1 because a model that does more work also slows that time a
	// little, through the caches.
	overheadSlope = 0.85
	// overheadSlack is how much further than the operators that time can move and still be attributed
	// to the machine. Anything beyond that is a change in the runtime.
	overheadSlack = 0.2
)

// Machine is what a model's operators, taken together, show about the device that ran them. Only the
// baseline decides whether it is busy. Otherwise an erratic build would be judged more leniently.
type Machine struct {
	Busy   bool      // it has other work, or changes its speed
	Jitter float64   // the relative deviation of a typical operator from one inference to the next
	Shifts []float64 // the shift of each peer's typical time, in ascending order
}

// perInference has a figure for each inference of each run of each side.
type perInference [2][][]float64

// noiseModel is what a row's views need to know about the other rows.
type noiseModel struct {
	Machine
	sharedVariance float64 // the variance between runs of a typical row

	peers []*rowStats // the heaviest operators
	// peerSlowdown is the logarithm of how much slower than usual the median peer was in each
	// inference, also called the inference's pace. A summary counts as one inference.
	peerSlowdown perInference
	// machineSlowdown is the logarithm of how much slower than usual the machine was. It comes from the time
	// between operators, which does not grow when an operator gets slower. It is nil on a quiet device,
	// and if the trace lacks that time.
	machineSlowdown perInference
	preempted       map[*rowStats]perInference // the time that other processes took from a row

	scatter    float64 // how unevenly the peers moved between the sides
	sharedGain float64 // the speed-up that the peers share and the machine does not explain; not above 0
}

// noiseModelOfRow describes the machine from the samples of a single row.
func noiseModelOfRow(m *rowStats, floor float64) *noiseModel {
	jitter := m.runs.variation(jitterOf)
	return &noiseModel{Machine: Machine{Busy: max(jitter, m.KnownJitter) > quietJitter, Jitter: jitter}, sharedVariance: floor}
}

func noiseModelOfModel(stats []*rowStats) *noiseModel {
	peers, total := choosePeers(stats), slices.IndexFunc(stats, func(m *rowStats) bool { return m.Kind == Total })
	switch {
	case len(peers) == 0 && total >= 0:
		return noiseModelOfRow(stats[total], 0)
	case len(peers) == 0:
		return &noiseModel{}
	}
	nm := &noiseModel{peers: peers, peerSlowdown: findPeerSlowdown(peers)}
	nm.Jitter = stat.Median(slice.Map(peers, func(m *rowStats) float64 { return m.runs.variation(jitterOf) }))
	nm.Busy = max(nm.Jitter, peers[0].KnownJitter) > quietJitter
	if len(peers) >= minPeers {
		own := slice.Map(peers, nm.relativeToPeers)
		nm.scatter = stat.MedianDeviation(slice.Map(own, func(rs sideRuns) float64 { return rs.logFigures(medianOf).shift() }))
		nm.sharedVariance = pooledVariance(own, medianOf)
	}
	if nm.Busy {
		var overhead perInference
		if total >= 0 {
			overhead = findOverhead(stats, stats[total])
		}
		if total >= 0 && !stats[total].OtherOverhead {
			nm.machineSlowdown = findMachineSlowdown(overhead, nm.peerSlowdown, stats[total], countParts(stats))
		}
		nm.preempted = nm.findPreemption(stats, overhead)
	}
	nm.sharedGain = nm.findGain()
	nm.Shifts = stat.Sorted(slice.Map(peers, func(m *rowStats) float64 { return m.runs.logFigures(typical(nm.Busy)).shift() }))
	return nm
}

// choosePeers picks the baseline's heaviest operators that are well above the timer's resolution. It
// uses no setting, so a looser setting cannot fail what a stricter one passes.
func choosePeers(stats []*rowStats) []*rowStats {
	const fewestTicks = 10
	type sized struct {
		*rowStats
		size float64
	}
	var timed []sized
	for _, m := range stats {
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

// linesUpWith reports whether a row has the same runs and inferences as another, complete row.
func (m *rowStats) linesUpWith(other *rowStats) bool {
	sameLength := func(a, b runStats) bool { return len(a.samples) == len(b.samples) }
	return m.complete && slices.EqualFunc(m.runs[before], other.runs[before], sameLength) && slices.EqualFunc(m.runs[after], other.runs[after], sameLength)
}

// logCostAt is the logarithm of one inference's cost. For a summary it is the typical cost.
func (m *rowStats) logCostAt(r runStats, inference int) float64 {
	if r.samples == nil {
		return r.median
	}
	return m.log(r.samples[inference])
}

func findPeerSlowdown(peers []*rowStats) (paces perInference) {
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

// relativeToPeers computes a row's statistics with each inference's pace taken out. It sets only the
// median, the jitter, the noise and n.
func (nm *noiseModel) relativeToPeers(m *rowStats) (relativeToPeers sideRuns) {
	for side, runs := range m.runs {
		for run, r := range runs {
			pace := nm.peerSlowdown[side][run]
			logs := make([]float64, min(len(pace), noiseSamples))
			for k := range logs {
				i := k * len(pace) / len(logs)
				logs[k] = m.logCostAt(r, i) - pace[i]
			}
			slices.Sort(logs)
			paced := runStats{index: r.index, n: r.n, hasVariance: r.hasVariance, median: stat.Quantile(logs, medianQuantile(len(logs)))}
			if paced.jitter = stat.IQRDeviation(stat.Quantile(logs, 0.25), stat.Quantile(logs, 0.75)); r.samples == nil || r.n < SeveralInferences && m.KnownJitter > 0 {
				paced.jitter = r.jitter
			}
			paced.noise = paced.jitter
			relativeToPeers[side] = append(relativeToPeers[side], paced)
		}
	}
	return relativeToPeers
}

// findOverhead returns the time between the operators. It is nil unless they have the total's unit and
// samples, and ran one after another.
func findOverhead(stats []*rowStats, total *rowStats) (overheads perInference) {
	if !total.complete || total.quantile == 0 || !total.Measure.IsTime() {
		return perInference{}
	}
	for side, runs := range total.runs {
		for run, r := range runs {
			overhead := slices.Clone(r.samples)
			for _, m := range stats {
				if m.Kind != Part || m.Runs[side] == nil || m.Runs[side][run].Empty() {
					continue
				}
				samples := m.Runs[side][run].Samples
				if m.Unit != total.Unit || len(samples) != len(overhead) {
					return perInference{}
				}
				for i, v := range samples {
					overhead[i] -= v
				}
			}
			if stat.Median(overhead) < -0.01*math.Exp(r.median) {
				return perInference{}
			}
			overheads[side] = append(overheads[side], overhead)
		}
	}
	return overheads
}

// countParts is how many operators a run of each side has, on average.
func countParts(stats []*rowStats) (parts [2]float64) {
	for _, m := range stats {
		for side, runs := range m.runs {
			if m.Kind == Part && len(runs) > 0 {
				parts[side] += float64(len(runs)) / float64(len(m.Runs[side]))
			}
		}
	}
	return parts
}

// findMachineSlowdown estimates the machine's speed from the time between operators. It corrects for the number
// of operators, since that time grows with it.
func findMachineSlowdown(overheads, paces perInference, total *rowStats, parts [2]float64) (speeds perInference) {
	const least = 0.002 // of the total; less is rounding
	if overheads[before] == nil {
		return speeds
	}
	usual := stat.Median(slice.Map(overheads[before], stat.Median))
	if usual < least*total.size(false) {
		return speeds
	}
	for side := range overheads {
		expected := math.Log(usual) + math.Log(parts[side]/parts[before])
		for run, overhead := range overheads[side] {
			if len(paces[side][run]) != len(overhead) {
				return perInference{}
			}
			speed := make([]float64, len(overhead))
			for i, pace := range paces[side][run] {
				slower := total.log(overhead[i]) - expected
				speed[i] = min(max(slower, min(0, pace)-overheadSlack), max(0, pace)+overheadSlack)
			}
			speeds[side] = append(speeds[side], speed)
		}
	}
	return speeds
}

// findGain returns the speed-up that the peers share. It is added back to a row's time relative to its
// peers, so an unchanged operator does not look slower when the others get faster. Where the machine's
// speed is unknown, a clock that spent more time at its fast level also looks like a gain, so both fast
// and slow inferences must show it.
func (nm *noiseModel) findGain() float64 {
	quantiles := []float64{0.1, 0.5, 0.9}
	if nm.machineSlowdown[before] != nil {
		quantiles = []float64{0.5}
	}
	gain := math.Inf(-1)
	for _, q := range quantiles {
		var paces logFigures
		for side := range paces {
			for run, pace := range nm.peerSlowdown[side] {
				pace = slices.Clone(pace)
				if nm.machineSlowdown[side] != nil {
					for i, speed := range nm.machineSlowdown[side][run] {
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
