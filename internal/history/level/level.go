// Package level finds the levels of noisy series: where each one steps, where it drifts, and how noisy it
// is otherwise. It sees only logarithms, and knows no threshold.
//
// Each series is freed of spikes and cut into flat or sloping segments (segment.go). A cut is kept only
// if noise cannot explain it in any of the series that are searched together (confirm.go).
// docs/reference/history.md has the rule and its measured error rates.
package level

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/parallel"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

// Series is the logarithms of one row's costs, oldest first.
type Series struct {
	Logs []float64
	At   []int32 // the commit of each, which tells the points that were measured together
	// LeastNoise is a lower bound on the deviation, such as the timer's resolution.
	LeastNoise float64
	// AssumedNoise, unless 0, is taken for the deviation of a series that is too short to show its own.
	AssumedNoise float64
	// Accept, unless nil, is one more test that a cut between two segments must pass.
	Accept func(before, after Segment) bool
}

// ShortSeries is the length up to which a series cannot tell its noise from a step.
const ShortSeries = 4

// Segment is a straight stretch of a series, from the point Start up to but not including End.
type Segment struct {
	Start, End   int
	First, Slope float64 // the level at Start, and its growth from one point to the next
	// Sudden means that the series jumps from the segment before. Otherwise it got here gradually.
	Sudden bool
}

// At returns the level at a point of the segment.
func (s Segment) At(point int) float64 { return s.First + s.Slope*float64(point-s.Start) }

// Last returns the level at the segment's last point.
func (s Segment) Last() float64 { return s.At(s.End - 1) }

// Apart returns the levels at which two neighbouring segments differ: at the cut or, if a slope takes them further
// apart, in their middles.
func Apart(a, b Segment) (before, after float64) {
	before, after = (a.First+a.Last())/2, (b.First+b.Last())/2
	if math.Abs(b.First-a.Last()) > math.Abs(after-before) {
		return a.Last(), b.First
	}
	return before, after
}

// Fit is the segments that cover a series, in order.
type Fit []Segment

// At returns the level at a point.
func (f Fit) At(point int) float64 { return f.SegmentAt(point).At(point) }

// SegmentAt returns the segment that holds a point.
func (f Fit) SegmentAt(point int) Segment {
	return f[slices.IndexFunc(f, func(s Segment) bool { return point < s.End })]
}

// Residuals returns how far each point is above its level.
func (f Fit) Residuals(logs []float64) []float64 {
	residuals := make([]float64, len(logs))
	for _, s := range f {
		for i := s.Start; i < s.End; i++ {
			residuals[i] = logs[i] - s.At(i)
		}
	}
	return residuals
}

// Freedom is the degrees of freedom that the fit leaves to the noise.
func (f Fit) Freedom() int {
	df := f[len(f)-1].End - len(f)
	for _, s := range f {
		if s.Slope != 0 {
			df--
		}
	}
	return df
}

// Find fits each of the series, none of which is empty. alpha is the accepted chance that noise alone
// gives any of them a step.
func Find(all []Series, alpha float64) []Fit {
	drafts := parallel.Map(all, newDraft)
	fits := parallel.Map(drafts, func(d *draft) Fit { return d.fit(0) })
	// The cuts that the first pass removes were spikes, which the second pass then knows of.
	for range 2 {
		family := newFamily(drafts, fits, alpha)
		fits = parallel.Each(len(drafts), func(i int) Fit { return family.confirm(drafts[i], fits[i]) })
	}
	return fits
}

// Noise estimates the deviation of a series from the differences between neighbours, which steps, drift
// and spikes hardly change. It is 0 for a single point.
func Noise(logs []float64) float64 {
	const medianDifference = 0.9539 // of two standard normal values
	if len(logs) < 2 {
		return 0
	}
	sizes := stat.SortedSteps(logs)
	return sizes[(len(sizes)-1)/2] / medianDifference
}

// withoutSpikes replaces each point with the median of the five around it. That removes one or two odd
// points, and leaves steps and ramps as they are. The window narrows at the ends, so that a step on the
// second or the newest point survives.
func withoutSpikes(logs []float64) []float64 {
	const reach = 2
	smooth := make([]float64, len(logs))
	var window [2*reach + 1]float64
	for i := range logs {
		half := min(reach, i, len(logs)-1-i)
		around := window[:copy(window[:], logs[i-half:i+half+1])]
		slices.Sort(around)
		smooth[i] = stat.Quantile(around, 0.5)
	}
	return smooth
}
