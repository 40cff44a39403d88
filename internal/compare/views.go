package compare

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var (
	typicalRun = 1.0 / 3
	carryOver  = 0.2
	scatterK   = 0.7
	seenK      = 1.0
	plainScat  = 1.0
)

const (
	// severalRuns is how many runs a side it takes to measure the noise between runs.
	severalRuns = 3
	// slowRuns is the share of a side's runs that may have been disturbed, from five runs on.
	slowRuns = 0.4
	// oddRounds is the share of paired differences that is set aside at each end.
	oddRounds = 0.125
)

// view is one way to estimate a row's change, as a difference of logarithms with its interval.
type view struct {
	shift    float64
	margin   float64 // the interval reaches this far to each side
	adjusted bool    // the machine's speed was taken out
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

// shareAlpha divides the error rate among the rows, so that it holds for all together (weighted
// Bonferroni). Half goes to the total. The other half goes to the rest, in equal parts and by time.
func (c *comparison) shareAlpha() {
	alpha := c.policy.Alpha
	if rounds := len(c.runs[after]); c.policy.Paired && rounds >= severalRuns {
		alpha *= spending(rounds)
	}
	if c.total != nil && c.total.measure != nil {
		alpha /= 2
		c.total.alpha = alpha
	}
	rest := filter(c.pairs, func(p *pair) bool { return p.measure != nil && p != c.total })
	weights, sum := make([]float64, len(rest)), 0.0
	for i, p := range rest {
		weights[i] = 1 / float64(len(rest))
		if share := p.row.Baseline.Share; share != nil && p.isPart() {
			weights[i] += *share
		}
		sum += weights[i]
	}
	for i, p := range rest {
		p.alpha = alpha * weights[i] / sum
	}
}

// spending is the share of alpha that a paired comparison of so many rounds may use. Over 3, 5,
// 7... rounds, or 4, 6, 8..., the shares add up to 1, so looking again after every two rounds
// holds alpha, and the verdict depends on the traces alone.
func spending(rounds int) float64 {
	look := float64((rounds - 1) / 2)
	if look <= 2 {
		return 0.25
	}
	return 1 / (look * (look - 1))
}

// studyPeers learns from the peers how far an unchanged operator's excess strays.
func (c *comparison) studyPeers(mc *machine) {
	if mc.pace[before] == nil {
		return
	}
	var shifts, variances []float64
	var df float64
	for _, p := range mc.peers {
		excess := mc.excess(p.measure)
		shifts = append(shifts, stat.Median(excess.levels(after))-stat.Median(excess.levels(before)))
		if d := c.designOf(p.measure); d != fewRuns {
			e := covary(d, excess.levels(before), excess.levels(after), mc.paces)
			variances, df = append(variances, max(e.Variance, samplingVariance(excess), 1e-12)), e.DF
		}
	}
	if mc.scatter = stat.Qn(shifts); len(variances) > 0 {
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
	m, mc := p.measure, c.machineOf(p)
	var views []view
	if d := c.designOf(m); d == fewRuns {
		views = viewsOfFewRuns(p, mc)
	} else {
		views = viewsOfRuns(p, mc, d)
	}
	alpha := p.alpha / float64(len(views))
	for i := range views {
		v := &views[i]
		v.margin = max(v.margin, c.criticals.T(v.estimate.DF, alpha)*v.estimate.Error())
	}
	return views
}

// viewsOfRuns takes runs as the evidence.
func viewsOfRuns(p *pair, mc *machine, d design) []view {
	m := p.measure
	a, b := m.levels(before), m.levels(after)
	// However well the runs agree, each is no surer than its own samples.
	atLeast := func(e stat.Estimate, of *measure) stat.Estimate {
		e.Variance = max(e.Variance, samplingVariance(of))
		return e
	}
	plain := func(e stat.Estimate) view { return view{shift: e.Value, estimate: atLeast(e, m)} }
	var views []view
	if d == pairedRuns {
		views = append(views, plain(stat.Paired(a, b, oddRounds)))
	}
	views = append(views, plain(stat.Trimmed(a, b, trimFor(m.fewestRuns()))))

	var e stat.Estimate
	if p.kind() == trace.Total && mc.overhead[before] != nil {
		e = atLeast(covary(d, a, b, mc.overhead), m)
	} else if excess := mc.excess(m); excess != nil && p.kind() != trace.Total {
		e = atLeast(covary(d, excess.levels(before), excess.levels(after), mc.paces), excess).Moderate(mc.prior)
	} else {
		return views
	}
	best := slices.Min(b) - slices.Min(a)
	return append(views, adjustedView(e, max(best, views[0].shift, mc.medianShift(m))))
}

func trimFor(runs int) float64 {
	if float64(runs)*slowRuns < 2 {
		return 0
	}
	return slowRuns
}

// adjustedView claims no more than was measured: an operator that stayed as it was while all the
// others got faster has not regressed.
func adjustedView(e stat.Estimate, measured float64) view {
	return view{shift: min(e.Value, measured), adjusted: true, estimate: e}
}

// medianShift lets a quiet device show an operator that is slow on most inferences, not on all.
func (mc *machine) medianShift(m *measure) float64 {
	if mc.busy || m.quantile == 0 {
		return math.Inf(-1)
	}
	middle := func(r reading) float64 { return r.middle }
	return typical(m.each(after, middle)) - typical(m.each(before, middle))
}

// viewsOfFewRuns stands in for the noise between runs, which it cannot measure, with the largest
// of three signs of it: the noise within the runs, how unevenly the peers moved, and the spread of
// the side that has more runs.
func viewsOfFewRuns(p *pair, mc *machine) []view {
	m := p.measure
	shift := m.shift()
	estimate := func(value float64, of *measure, floor [2]float64, scatter float64) stat.Estimate {
		e := stat.Estimate{Value: value, DF: math.Inf(1)}
		for side := range of.sides {
			runs := float64(len(of.sides[side]))
			noise, n := of.variation(side, noiseOf)
			noise = max(noise, floor[side])
			e.Variance += noise * noise * (carryOver*carryOver + of.inefficiency()/n) / runs
			e.Weight += 1 / runs
		}
		e.Variance = max(e.Variance/e.Weight, scatter*scatter/e.Weight, seenK*seenK*varianceOfRuns(of))
		return e
	}
	isTotal := p.kind() == trace.Total
	if !m.known() && len(m.sides[before])+len(m.sides[after]) == 2 {
		return []view{{shift: shift, estimate: stat.Estimate{Value: shift, DF: math.Inf(1)}}}
	}
	plain := view{shift: shift, estimate: estimate(shift, m, mc.noise, plainScat*mc.scatter)}
	if isTotal {
		plain.estimate = estimate(shift, m, [2]float64{}, 0)
	}
	views := []view{plain}
	measured := max(shift, mc.medianShift(m))
	if mc.change < 0 && shift > 0 {
		measured = shift - mc.change
	}
	if mc.change > 0 || mc.twoSpeeds {
		views[0].margin = max(0, shift)
	}
	if isTotal {
		if mc.change != 0 && !mc.twoSpeeds {
			e := plain.estimate
			e.Value -= mc.change
			views = append(views, adjustedView(e, measured))
		}
	} else if excess := mc.excess(m); excess != nil {
		own := stat.Median(excess.levels(after)) - stat.Median(excess.levels(before))
		views = append(views, adjustedView(estimate(own, excess, [2]float64{}, scatterK*mc.scatter), measured))
	}
	return views
}

// varianceOfRuns is the variance between the runs of a side that has more than one, or 0.
func varianceOfRuns(m *measure) float64 {
	variance := 0.0
	for side, readings := range m.sides {
		if len(readings) > 1 {
			variance = max(variance, stat.TrimmedVariance(m.levels(side), trimFor(len(readings))))
		}
	}
	return variance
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
	noise, n := m.variation(before, noiseOf)
	return noise * noise / n
}
