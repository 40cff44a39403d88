package estimate

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

// A few runs say little about the noise between runs, so each test starts from a prior estimate of it.
// The values were chosen on the recordings in study/data.
const (
	// lastingJitter is the share of the jitter within a run that is assumed to last for the whole run.
	// It differs from run to run, however many inferences each one has.
	lastingJitter = 0.65

	// Standard deviations of a run's figure on a busy machine.
	adjustedNoise     = 0.025 // a model, with the machine's speed taken out
	adjustedPartNoise = 0.15  // an operator, which follows that speed less closely
	loadNoise         = 0.1   // either, with the speed left in
	standaloneNoise   = 0.035 // a model or benchmark whose trace does not show the speed
	partNoise         = 0.07  // an operator of such a model
	tailNoise         = 0.05  // a mean or percentile that a rule asks for

	// partMeanNoise is how many times noisier an operator's mean is than its typical time, on a busy
	// machine.
	partMeanNoise = 3
	// scatterShare is the part of the scatter between operators that counts as the error of each one.
	// Most of that scatter comes from how much each operator suffers under load, which is bounded.
	scatterShare = 0.55
	// priorDF is the degrees of freedom of a prior that agrees with the baseline.
	priorDF = 25
)

// logFigures has one figure for each run of each side, as a logarithm.
type logFigures [2][]float64

func (l logFigures) shift() float64 { return stat.Mean(l[after]) - stat.Mean(l[before]) }

// withoutOutlierRuns drops baseline runs that were disturbed from start to end. They overstate the
// noise, and would hide a regression. On a busy machine, or among few runs, a run is an outlier only if
// it is slower than a change of clock could explain.
func (l logFigures) withoutOutlierRuns(busy bool) logFigures {
	const least, deviations = 0.2, 4
	limit := lowerMedian(l[before]) + math.Log(clockRange)
	if !busy && len(l[before]) >= SeveralRuns {
		limit = min(limit, stat.Median(l[before])+max(least, deviations*stat.MedianDeviation(l[before])))
	}
	return logFigures{slices.DeleteFunc(slices.Clone(l[before]), func(level float64) bool { return level > limit }), l[after]}
}

// priorDegrees is the degrees of freedom that a prior adds to a test. It falls as the baseline's runs
// get noisier than the prior expects. With too few runs to check, the prior counts in full.
func priorDegrees(prior stat.Prior, baseline []float64, runs int) float64 {
	expected, found := max(prior.Guess, prior.Floor), stat.Variance(baseline)
	if runs < SeveralRuns || found <= expected {
		return priorDF
	}
	return priorDF * expected / found
}

// pooledVariance is the variance between runs of a typical row. It leaves out the shift that all rows
// of a run share, so a slower run does not raise it.
func pooledVariance(rows []sideRuns, figure func(runStats) float64) float64 {
	type runKey struct{ side, index int }
	residuals := func(rs sideRuns, side int) []float64 {
		values := rs.each(side, figure)
		mean := stat.Mean(values)
		return slice.Map(values, func(v float64) float64 { return v - mean })
	}
	byRun := map[runKey][]float64{}
	for _, rs := range rows {
		for side := range rs {
			for i, v := range residuals(rs, side) {
				key := runKey{side, rs[side][i].index}
				byRun[key] = append(byRun[key], v)
			}
		}
	}
	shared := map[runKey]float64{}
	for key, values := range byRun {
		shared[key] = stat.Median(values)
	}
	var variances []float64
	for _, rs := range rows {
		squares, df := 0.0, float64(len(rs[before])+len(rs[after])-2)
		for side := range rs {
			for i, v := range residuals(rs, side) {
				squares += square(v - shared[runKey{side, rs[side][i].index}])
			}
		}
		if df > 0 {
			// The median of such variances falls short of the true one by this much (Wilson and Hilferty).
			root := 1 - 2/(9*df)
			variances = append(variances, squares/df/(root*root*root))
		}
	}
	return stat.Median(variances)
}

// suiteVariance is the variance between runs of a typical benchmark, or 0 if there are too few.
//
// With one run per side, it can only be estimated from how the benchmarks' changes scatter. Real
// regressions scatter too, so the estimate is limited by how much some benchmarks got faster, and by a
// usual level of noise.
func suiteVariance(stats []*rowStats) float64 {
	const fewestForScatter, mostScatter = 20, 0.06
	var rows []sideRuns
	var shifts []float64
	for _, m := range stats {
		if m.onBothSides() {
			rows, shifts = append(rows, m.runs), append(shifts, m.runs.logFigures(medianOf).shift())
		}
	}
	if len(rows) < minPeers {
		return 0
	}
	if variance := pooledVariance(rows, medianOf); variance > 0 || len(rows) < fewestForScatter {
		return variance
	}
	const oneDeviationDown = 0.16
	faster := max(0, -stat.Quantile(stat.Sorted(shifts), oneDeviationDown))
	return square(min(stat.MedianDeviation(shifts), faster, mostScatter)) / 2
}

func square(v float64) float64 { return v * v }
