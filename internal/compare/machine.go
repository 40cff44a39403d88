package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	fewestPeers = 5 // with fewer, the median operator may well be the one that changed
	usualPeers  = 20
	mostPeers   = 100
	// quietJitter is the most that a typical operator varies between inferences on a device that
	// has no one else on it.
	quietJitter = 0.025
	// peerSamples is how many inferences of a run are set against their peers.
	peerSamples = 128
)

// machine is what a model's rows, taken together, say about the device that ran them.
// Its zero value knows nothing, which is right for independent benchmarks.
type machine struct {
	peers []*measure // the heavy operators, in one unit
	// pace[side][run][i] is how much slower than usual the median peer was in an inference, as a
	// logarithm. A run of summaries has one. It is nil with too few peers.
	pace    [2][][]float64
	paces   [2][]float64 // the median of each run
	noise   [2]float64   // of the typical peer
	jitter  [2]float64   // of the typical peer
	busy    bool
	scatter float64    // how unevenly the peers moved between the sides
	prior   stat.Prior // of the variance of a peer's excess between runs

	// overhead[side][run] is the log of the time between operators. The runtime's own work does
	// not grow with an operator's, so it is a control for the machine's speed. Nil if unknown.
	overhead [2][]float64
	// change is how much slower the machine itself was for the current side, where that shows.
	change float64
	// twoSpeeds says that the baseline ran at the current speed for part of its time.
	twoSpeeds bool
}

// studyMachine studies the parts of one kind, and the total if they add up to it.
func (c *comparison) studyMachine(kind trace.Kind, total *pair) *machine {
	parts := c.ofKind(kind)
	mc := &machine{peers: choosePeers(parts)}
	for side := range mc.noise {
		mc.noise[side] = mc.overPeers(0.5, func(m *measure) float64 { return m.variation(side, noiseOf) })
		mc.jitter[side] = mc.overPeers(0.5, func(m *measure) float64 { return m.variation(side, jitterOf) })
	}
	mc.busy = max(mc.jitter[before], mc.jitter[after]) > quietJitter
	if total != nil && total.measure != nil {
		c.chooseLevels(mc, parts, total.measure)
	}
	if len(mc.peers) >= fewestPeers {
		mc.findPace()
		c.studyPeers(mc)
		mc.findChange()
	}
	return mc
}

// chooseLevels settles whether a run's fast end or its median stands for it. The median says more,
// and serves where the device is quiet, or where the sides share only the slower of two clocks.
func (c *comparison) chooseLevels(mc *machine, parts []*pair, total *measure) {
	useMedians := func() {
		for _, p := range c.pairs {
			if p.measure != nil && partKind(p.kind()) == trace.Operator {
				p.measure.useMedians()
			}
		}
	}
	disagreement := mc.overPeers(0.5, func(m *measure) float64 { return m.shift() - m.middleShift() })
	if len(mc.peers) > 0 && !mc.busy && math.Abs(disagreement) < nearSpeed {
		useMedians()
	}
	mc.twoSpeeds = ranAtCurrentSpeed(total)
	if mc.findOverhead(parts, total); mc.overhead[before] == nil && sharesOnlySlowClock(total) {
		useMedians()
		mc.twoSpeeds = ranAtCurrentSpeed(total)
	}
}

// overPeers is a quantile of a figure over the peers, or 0 without any.
func (mc *machine) overPeers(q float64, figure func(*measure) float64) float64 {
	if len(mc.peers) == 0 {
		return 0
	}
	values := make([]float64, len(mc.peers))
	for i, m := range mc.peers {
		values[i] = figure(m)
	}
	return stat.Quantile(stat.Sorted(values), q)
}

// choosePeers takes the operators that are heavy enough to time well. No setting bears on it, so
// that a looser setting cannot fail what a stricter one passes.
func choosePeers(parts []*pair) []*measure {
	const heavy, fewestTicks = 0.005, 10
	var timed, peers []*measure
	for _, p := range parts {
		if m := p.measure; m != nil && m.complete && min(m.size(before), m.size(after)) > fewestTicks*m.tick {
			timed = append(timed, m)
		}
	}
	slices.SortFunc(timed, func(a, b *measure) int { return cmp.Compare(b.typical[before], a.typical[before]) })
	sum := 0.0
	for _, m := range timed {
		if m.alike(timed[0]) {
			peers, sum = append(peers, m), sum+m.size(before)
		}
	}
	n := min(len(peers), usualPeers)
	for n < min(len(peers), mostPeers) && peers[n].size(before) >= heavy*sum {
		n++
	}
	return peers[:n]
}

// alike reports whether two complete rows can be set against each other, inference by inference.
func (m *measure) alike(other *measure) bool {
	if !m.complete || m.unit != other.unit || (m.quantile > 0) != (other.quantile > 0) {
		return false
	}
	sameLength := func(a, b reading) bool { return m.quantile == 0 || len(a.samples) == len(b.samples) }
	return slices.EqualFunc(m.sides[before], other.sides[before], sameLength) && slices.EqualFunc(m.sides[after], other.sides[after], sameLength)
}

// logs returns the logarithms that a run is set against its peers by: those of inferences spread
// over the run, or its level alone.
func (m *measure) logs(r reading) []float64 {
	if m.quantile == 0 {
		return []float64{r.level}
	}
	logs := make([]float64, min(len(r.samples), peerSamples))
	for i := range logs {
		logs[i] = m.log(r.samples[i*len(r.samples)/len(logs)])
	}
	return logs
}

func (mc *machine) findPace() {
	usual := make([]float64, len(mc.peers))
	for j, m := range mc.peers {
		usual[j] = m.typical[before]
	}
	logs, slowness := make([][]float64, len(mc.peers)), make([]float64, len(mc.peers))
	for side := range mc.pace {
		for run := range mc.peers[0].sides[side] {
			for j, m := range mc.peers {
				logs[j] = m.logs(m.sides[side][run])
			}
			pace := make([]float64, len(logs[0]))
			for i := range pace {
				for j := range logs {
					slowness[j] = logs[j][i] - usual[j]
				}
				slices.Sort(slowness)
				pace[i] = stat.Quantile(slowness, 0.5)
			}
			mc.pace[side], mc.paces[side] = append(mc.pace[side], pace), append(mc.paces[side], stat.Median(pace))
		}
	}
}

// paced reports whether the row can be set against the peers.
func (mc *machine) paced(m *measure) bool {
	return mc.pace[before] != nil && m.alike(mc.peers[0])
}

// excess is a paced row with each inference's pace taken out.
func (mc *machine) excess(m *measure) *measure {
	if m.excess != nil {
		return m.excess
	}
	excess := &measure{quantile: 0.5}
	m.excess = excess
	for side, readings := range m.sides {
		for run, r := range readings {
			logs := m.logs(r)
			for i := range logs {
				logs[i] -= mc.pace[side][run][i]
			}
			if slices.Sort(logs); len(logs) > 1 {
				r.noise, r.n = stat.IQRDeviation(stat.Quantile(logs, 0.25), stat.Quantile(logs, 0.75)), len(logs)
			}
			r.level = stat.Quantile(logs, 0.5)
			excess.sides[side] = append(excess.sides[side], r)
		}
	}
	return excess
}

// ownShift is the change of an excess. That strays both ways, so the median run stands for a side.
func (m *measure) ownShift() float64 {
	return stat.Median(m.levels(after)) - stat.Median(m.levels(before))
}
