package level

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

// leastNoise keeps a series that never varies from having no scale.
const leastNoise = 1e-5

// draft is a series with the cuts that are still to be confirmed.
type draft struct {
	Series
	smooth  []float64
	noise   float64 // from the differences between neighbours
	assumed bool    // noise is AssumedNoise
	penalty float64
	starts  []int
}

func newDraft(s Series) *draft {
	d := &draft{Series: s, smooth: withoutSpikes(s.Logs), noise: Noise(s.Logs)}
	if d.assumed = len(s.Logs) <= ShortSeries && s.AssumedNoise > 0; d.assumed {
		d.noise = s.AssumedNoise
	}
	d.noise = max(d.noise, s.LeastNoise, leastNoise)
	d.penalty = cutCost * math.Log(float64(len(s.Logs))) * d.noise * d.noise
	d.starts = newSums(d.smooth).cut(d.penalty)
	return d
}

// fit fits a level to each segment. It keeps a slope that is worth its penalty, and that removes a squared
// error of more than leastError squared.
func (d *draft) fit(leastError float64) Fit {
	fit := make(Fit, len(d.starts))
	for i, start := range d.starts {
		end := len(d.Logs)
		if i+1 < len(d.starts) {
			end = d.starts[i+1]
		}
		fit[i] = Segment{Start: start, End: end, First: stat.Median(d.Logs[start:end])}
		if end-start < minSloping {
			fit[i].First = stat.Median(d.smooth[start:end]) // too few points to outvote a spike
			continue
		}
		near := nearLine(d.Logs[start:end], minExcursion*d.noise)
		if _, slope, saved := newSums(near).fit(0, end-start); saved > max(leastError*leastError, slopeShare*d.penalty) {
			fit[i].First, fit[i].Slope = stat.Mean(near)-slope*float64(end-start-1)/2, slope
		}
	}
	return fit
}

// nearLine pulls each value to within limit of the line through the medians of the two halves, so that a
// spike cannot tilt a fit.
func nearLine(values []float64, limit float64) []float64 {
	n, half := len(values), len(values)/2
	early := stat.Median(values[:half])
	slope := (stat.Median(values[n-half:]) - early) / float64(n-half)
	near := make([]float64, n)
	for i, v := range values {
		line := early + slope*(float64(i)-float64(half-1)/2)
		near[i] = min(max(v, line-limit), line+limit)
	}
	return near
}

// deviation estimates the noise around a fit. The largest tenth of the residuals count only as much as the
// next one, so that rare spikes leave it alone and frequent ones raise it.
func (d *draft) deviation(residuals []float64, df int) float64 {
	if d.assumed || df < 1 {
		return d.noise
	}
	squares := stat.Sorted(slice.Map(residuals, func(r float64) float64 { return r * r }))
	limit, sum := max(squares[(len(squares)-1)*9/10], minExcursion*minExcursion*d.noise*d.noise), 0.0
	for _, square := range squares {
		sum += min(square, limit)
	}
	return max(d.noise, math.Sqrt(sum/float64(df)))
}

// sharpen moves each cut to where the measured points change sides. A spike beside a step shifts the step
// in the smoothed series.
func (d *draft) sharpen(fit Fit) {
	const reach = 3
	for i := 1; i < len(fit); i++ {
		before, after := fit[i-1].Last(), fit[i].First
		from, to := max(d.starts[i-1]+1, fit[i].Start-reach), min(fit[i].End-1, fit[i].Start+reach)
		cost, least := 0.0, math.Inf(1)
		for start := from; start <= to; start++ {
			if cost < least-1e-12 || cost <= least+1e-12 && start <= fit[i].Start {
				least, d.starts[i] = cost, start
			}
			limit := math.Abs(after - before)
			cost += min(math.Abs(d.Logs[start]-before), limit) - min(math.Abs(d.Logs[start]-after), limit)
		}
	}
}

// isSudden reports whether the points next to a cut show most of its jump. Two flat segments can also
// approximate a ramp.
func (d *draft) isSudden(before, after Segment) bool {
	const reach, most = 4, 0.6
	near := stat.Median(d.Logs[after.Start:min(after.End, after.Start+reach)]) - stat.Median(d.Logs[max(before.Start, before.End-reach):before.End])
	return near/(after.First-before.Last()) > most
}

func (d *draft) removeCut(i int) { d.starts = slices.Delete(d.starts, i, i+1) }
