package compare

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	// severalRuns is how many runs a side it takes to measure the noise between runs.
	severalRuns = 3
	// slowRuns is the share of a side's runs that may have been disturbed, from five runs on.
	slowRuns = 0.4
	// oddRounds is the share of paired differences that is set aside at each end.
	oddRounds = 0.125
	// carryOver is the share of a run's noise that is taken to persist through it, and so to
	// differ from the next run's however many inferences there are.
	carryOver = 0.2
	// busyDiscount scales the signs of noise between runs on a busy machine. There they come mostly
	// from how much each operator suffers under load, which is bounded, and a normal tail at a
	// corrected alpha would overstate them.
	busyDiscount = 0.5
	// quietScatter is the most scatter, in noises, that counts as noise on a quiet device.
	quietScatter = 2.5
)

// view is one way to estimate a row's change, as a difference of logarithms with its interval.
type view struct {
	shift    float64
	margin   float64 // the interval reaches this far to each side
	alpha    float64
	adjusted bool // the machine's speed was taken out
	estimate stat.Estimate
}

func (v view) significant() bool { return math.Abs(v.shift) > v.margin }

// design is how a row's runs were taken, which decides the tests.
type design int

const (
	fewRuns design = iota
	separateRuns
	pairedRuns
)

func (c *comparison) designOf(m *measure) design {
	switch {
	case m.fewestRuns() < severalRuns:
		return fewRuns
	case c.policy.Paired && m.complete:
		return pairedRuns
	}
	return separateRuns
}

// studyPeers learns from the peers how far an unchanged operator's excess strays.
func (c *comparison) studyPeers(mc *machine) {
	var shifts, variances []float64
	var df float64
	for _, m := range mc.peers {
		excess := mc.excess(m)
		shifts = append(shifts, excess.ownShift())
		if d := c.designOf(m); d != fewRuns {
			e := covary(d, excess.levels(before), excess.levels(after), mc.paces)
			variances, df = append(variances, max(e.Variance, samplingVariance(excess), 1e-12)), e.DF
		}
	}
	if mc.scatter = stat.Qn(shifts); !mc.busy {
		// On a quiet device, operators that move much further than their noise really have changed.
		mc.scatter = min(mc.scatter, quietScatter*max(mc.noise[before], mc.noise[after]))
	}
	if len(variances) > 0 {
		mc.prior = stat.FitPrior(variances, df)
	}
}

func covary(d design, a, b []float64, covariate [2][]float64) stat.Estimate {
	if d == pairedRuns {
		return stat.PairedAdjusted(a, b, covariate[before], covariate[after])
	}
	return stat.Adjusted(a, b, covariate[before], covariate[after])
}

// viewsOf looks at a row in each way that its data allows, and divides its alpha among them.
func (c *comparison) viewsOf(p *pair) []view {
	m, mc, d := p.measure, c.machineOf(p), c.designOf(p.measure)
	if p.onThresholds() {
		return []view{{shift: m.shift(), estimate: stat.Estimate{DF: math.Inf(1)}}}
	}
	views := plainViews(p, mc, d)
	alpha := p.alpha / float64(len(views))
	if p == c.total && mc.overhead[before] != nil || p != c.total && mc.paced(m) {
		alpha = p.alpha / float64(len(views)+1)
		// Most rows of a large model are too small to matter, and are spared the work.
		if measured := measuredShift(m, mc, d, views[0]); p == c.total || m.excess != nil || c.counts(p, measured) {
			e := adjustedEstimate(p, mc, d, views[0].estimate)
			views = append(views, view{shift: min(e.Value, measured), adjusted: true, estimate: e})
		}
	}
	resolution := m.tick / 2 / max(m.size(before), m.size(after), m.atLeastTick(0))
	for i := range views {
		v := &views[i]
		v.alpha, v.margin = alpha, max(v.margin, resolution, c.criticals.T(v.estimate.DF, alpha)*v.estimate.Error())
	}
	return views
}

// plainViews compare the levels as they were measured.
func plainViews(p *pair, mc *machine, d design) []view {
	m := p.measure
	if d == fewRuns {
		v := view{shift: m.shift(), estimate: guessError(p, m, mc)}
		// Here the machine alone could have done it. On a busy one, an operator must stand out from
		// its peers, or drive the total.
		if mc.change > 0 || mc.twoSpeeds || mc.busy && p.kind() != trace.Total && mc.paced(m) {
			v.margin = max(0, v.shift)
		}
		return []view{v}
	}
	a, b := m.levels(before), m.levels(after)
	plain := func(e stat.Estimate) view { return view{shift: e.Value, estimate: noSurerThan(m, e)} }
	separate := plain(stat.Trimmed(a, b, trimFor(m.fewestRuns())))
	if d == pairedRuns {
		return []view{plain(stat.Paired(a, b, oddRounds)), separate}
	}
	// Every run of a side can meet a slower machine, and operators can feel it more than the overhead.
	separate.margin = max(0, 1.25*mc.change)
	return []view{separate}
}

func trimFor(runs int) float64 {
	if float64(runs)*slowRuns < 2 {
		return 0
	}
	return slowRuns
}

// noSurerThan keeps runs that happen to agree from looking surer than their own samples.
func noSurerThan(m *measure, e stat.Estimate) stat.Estimate {
	e.Variance = max(e.Variance, samplingVariance(m))
	return e
}

// adjustedEstimate takes the machine's speed out: by the overhead for the total, and by the peers
// for any other row.
func adjustedEstimate(p *pair, mc *machine, d design, plain stat.Estimate) stat.Estimate {
	m := p.measure
	if p.kind() == trace.Total {
		if d != fewRuns {
			e := noSurerThan(m, covary(d, m.levels(before), m.levels(after), mc.overhead))
			// A slope fitted to the small noise within each side says nothing of a gap between them.
			if mc.change > 0 && slices.Min(mc.overhead[after]) > slices.Max(mc.overhead[before]) {
				e.Value = min(e.Value, m.shift()-mc.change)
			}
			return e
		}
		if plain.Value = m.shift() - mc.change; mc.twoSpeeds {
			plain.Value = 0
		}
		return plain
	}
	excess := mc.excess(m)
	if d != fewRuns {
		return noSurerThan(excess, covary(d, excess.levels(before), excess.levels(after), mc.paces)).Moderate(mc.prior)
	}
	e := guessError(p, excess, mc)
	e.Value = excess.ownShift()
	return e
}

// measuredShift is the most that an adjusted view may claim. An operator that stayed as it was
// while all the others got faster has not regressed.
func measuredShift(m *measure, mc *machine, d design, plain view) float64 {
	shift := plain.shift
	if d != fewRuns {
		shift = max(shift, slices.Min(m.levels(after))-slices.Min(m.levels(before)))
	}
	if shift > 0 && mc.change < 0 {
		shift -= mc.change // slower, although the machine was faster
	}
	if !mc.busy {
		// On a quiet device the median is sound too, and shows what slows most inferences but not all.
		shift = max(shift, m.middleShift())
	}
	return shift
}

// guessError stands in for the noise between runs, which too few runs cannot measure, with the
// largest of three signs of it: the noise within the runs, how unevenly the peers moved, and the
// spread of a side that has more than one run. m is the row's measure or its excess.
func guessError(p *pair, m *measure, mc *machine) stat.Estimate {
	var within, between, weight float64
	trim := slowRuns
	if m != p.measure {
		trim = 0 // an excess strays both ways
	}
	for side, readings := range m.sides {
		noise, n := m.variation(side, noiseOf), m.inferences(side)
		if m == p.measure && p.isPart() {
			noise = max(noise, mc.noise[side])
		}
		within += noise * noise * (carryOver*carryOver + m.inefficiency()/n) / float64(len(readings))
		if weight += 1 / float64(len(readings)); len(readings) > 1 {
			between = max(between, stat.TrimmedVariance(m.levels(side), trim))
		}
	}
	scatter := mc.scatter
	if p.kind() == trace.Total {
		scatter = 0
	}
	if mc.busy && p.kind() != trace.Type {
		// The spread of real runs is better evidence than the scatter, and is discounted less.
		scatter, between = scatter*busyDiscount, between*busyDiscount
	}
	between = max(between, scatter*scatter/weight)
	return stat.Estimate{Variance: max(within/weight, between), Weight: weight, DF: math.Inf(1)}
}

// inefficiency is the variance of the level's estimator, in that of a mean, on normal samples.
func (m *measure) inefficiency() float64 {
	if m.quantile == 0 {
		return 1
	}
	z := stat.CriticalT(math.Inf(1), m.quantile)
	return m.quantile * (1 - m.quantile) * 2 * math.Pi * math.Exp(z*z)
}

// samplingVariance is the least that a run's level can vary, given its samples.
func samplingVariance(m *measure) float64 {
	noise := m.variation(before, noiseOf)
	return noise * noise / m.inferences(before)
}
