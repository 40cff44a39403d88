package level

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/optrace-gate/optrace-gate/internal/parallel"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

const (
	// minFamily is the number of series from which they say something about each other's noise.
	minFamily = 10
	// minExcursion is the size, in deviations, from which the family's residuals are kept.
	minExcursion = 3
	// nearly is the share of a jump that a point must cover to count as being at the other level.
	nearly = 2.0 / 3
)

// family is what the series that are searched together know about noise.
type family struct {
	alpha  float64 // for one series
	points float64
	// usualNoise is the median deviation, and highNoise one that few series exceed. Both are 0 if the series
	// are too few to tell.
	usualNoise, highNoise float64
	// excursions has the large residuals of all series, in deviations and sorted. It leaves out the
	// worst commit, which may have been a real change that was reverted.
	excursions []float64
}

func newFamily(drafts []*draft, fits []Fit, alpha float64) *family {
	type excursion struct {
		commit int32
		size   float64
	}
	f := &family{alpha: alpha / float64(len(drafts))}
	if len(drafts) < minFamily {
		return f
	}
	found := slices.Concat(parallel.Each(len(drafts), func(k int) (large []excursion) {
		d := drafts[k]
		for i, r := range fits[k].Residuals(d.Logs) {
			if size := r / d.noise; math.Abs(size) >= minExcursion {
				large = append(large, excursion{d.At[i], size})
			}
		}
		return large
	})...)
	squares, worst := map[int32]float64{}, int32(-1)
	for _, e := range found {
		if squares[e.commit] += e.size * e.size; squares[e.commit] > squares[worst] {
			worst = e.commit
		}
	}
	for _, e := range found {
		if e.commit != worst {
			f.excursions = append(f.excursions, e.size)
		}
	}
	slices.Sort(f.excursions)
	noises := make([]float64, len(drafts))
	for i, d := range drafts {
		noises[i], f.points = d.noise, f.points+float64(len(d.Logs))
	}
	f.usualNoise, f.highNoise = stat.Median(noises), stat.Percentile(noises, 80)
	return f
}

// confirm removes the cuts that noise explains, the weakest first, and returns the fit of what is left.
func (f *family) confirm(d *draft, fit Fit) Fit {
	for len(fit) > 1 || fit[0].Slope != 0 {
		t := f.newTest(d, fit)
		if t.removeWeakCuts(d.fit(t.leastError)) {
			fit = d.fit(0)
			continue
		}
		d.sharpen(fit)
		fit = d.fit(t.leastError)
		for i := 1; i < len(fit); i++ {
			fit[i].Sudden = d.isSudden(fit[i-1], fit[i])
		}
		break
	}
	return fit
}

// test judges the cuts of one fit.
type test struct {
	*family
	*draft
	// leastError is how large a difference from a single point must be to be significant.
	leastError float64
	residuals  []float64
}

func (f *family) newTest(d *draft, fit Fit) test {
	const manyDF = 30
	t := test{family: f, draft: d, residuals: fit.Residuals(d.Logs)}
	deviation := d.deviation(t.residuals, fit.Freedom())
	if t.leastError = math.Inf(1); fit.Freedom() > 0 {
		t.leastError = deviation * t.critical(fit.Freedom())
	}
	// A short series says little about its own noise, but is unlikely to be noisier than most others.
	if f.highNoise > 0 || d.assumed {
		t.leastError = min(t.leastError, max(deviation, f.highNoise)*t.critical(manyDF))
	}
	return t
}

func (t test) critical(df int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(df)}.Quantile(1 - t.alpha/float64(2*len(t.Logs)))
}

// leastErrorNear is leastError from two long segments alone, for a series that was noisier at another time.
func (t test) leastErrorNear(a, b Segment) float64 {
	const fewest = 20
	df := b.End - a.Start - 4 // two lines
	if df < fewest {
		return math.Inf(1)
	}
	return t.deviation(t.residuals[a.Start:b.End], df) * t.critical(df)
}

// removeWeakCuts removes each cut that fails the tests and is weaker than its failing neighbours. It
// reports whether there was any.
func (t test) removeWeakCuts(fit Fit) (removed bool) {
	strength := slices.Repeat([]float64{math.Inf(1)}, len(fit)+1) // finite for a cut that fails
	for i := 1; i < len(fit); i++ {
		if size := t.size(fit[i-1], fit[i]); size < t.leastError && size < t.leastErrorNear(fit[i-1], fit[i]) || t.isExcursion(fit[i-1], fit[i]) || t.Accept != nil && !t.Accept(fit[i-1], fit[i]) {
			strength[i] = size
		}
	}
	for i := len(fit) - 1; i > 0; i-- {
		if strength[i] < strength[i-1] && strength[i] <= strength[i+1] {
			t.removeCut(i)
			removed = true
		}
	}
	return removed
}

// size is the root of the squared error that a cut removes.
func (t test) size(a, b Segment) float64 {
	cost := func(start, end int, sloping bool) float64 {
		squares, _, saved := newSums(t.smooth[start:end]).fit(0, end-start)
		if sloping {
			return squares - saved
		}
		return squares
	}
	return math.Sqrt(max(0, cost(a.Start, b.End, a.Slope != 0 || b.Slope != 0)-cost(a.Start, a.End, a.Slope != 0)-cost(b.Start, b.End, b.Slope != 0)))
}

// isExcursion reports whether the shorter of two segments could be a few spikes that fell together. Noise
// has heavier tails than a t-test assumes, so this counts how often single points have strayed as far.
func (t test) isExcursion(a, b Segment) bool {
	before, after := Apart(a, b)
	short, usual, jump := b, before, after-before
	if a.End-a.Start < b.End-b.Start {
		short, usual, jump = a, after, -jump
	}
	strayed := 0
	for _, v := range t.Logs[short.Start:short.End] {
		if (v-usual)/jump >= nearly {
			strayed++
		}
	}
	rate := t.ownRate(short, usual+jump/2)
	if t.points > 0 {
		rate = max(rate, beyond(t.excursions, nearly*jump/max(t.noise, t.usualNoise))/t.points)
	}
	places := float64(len(t.Logs))
	if short.End == len(t.Logs) {
		places = 1
	}
	return rate > 0 && places*(distuv.Binomial{N: float64(short.End - short.Start), P: rate}).Survival(float64(strayed)-1) > t.alpha
}

// ownRate is how often the points around a segment go to the other side of a level and come back. A single
// such visit may have been a real change that was reverted, and does not count.
func (t test) ownRate(s Segment, level float64) float64 {
	const reach = 100
	from, to := max(0, s.Start-reach), min(len(t.Logs), s.End+reach)
	crossings := 0
	for i := from + 1; i < to; i++ {
		if t.Logs[i] > level != (t.Logs[i-1] > level) && i != s.Start && i != s.End {
			crossings++
		}
	}
	if crossings <= 2 {
		return 0
	}
	return min(0.5, float64(crossings+2)/float64(2*(to-from)))
}

// beyond counts the sorted values that are further from 0 than limit, on its side.
func beyond(sorted []float64, limit float64) float64 {
	below, _ := slices.BinarySearch(sorted, limit)
	if limit < 0 {
		return float64(below)
	}
	return float64(len(sorted) - below)
}
