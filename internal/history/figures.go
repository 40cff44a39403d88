package history

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// minMeanSamples is how many samples it takes for the mean without the slowest to differ from the median.
const minMeanSamples = 5

// figures is what a summary keeps of a row, with an entry for each run.
type figures struct {
	typical, low, high []float64
	means              []float64 // without the slowest inference; the typical figure if there are too few
	hasMeans           bool      // some run has enough samples for them
	whole              bool      // every sample is a whole number
}

func eachRun(row *result.InspectedRow) []trace.Series {
	return row.Column.EachRun(row.Column.Value.Empty())
}

// pacesOf returns, for each inference of each run of a model, how much slower than usual its heaviest operators were.
// A run has none if it lacks samples or enough operators.
func pacesOf(rows []*result.InspectedRow, runs int) [][]float64 {
	peers := slice.Where(rows, func(row *result.InspectedRow) bool { return row.Kind == trace.Operator && rows[0].Kind == trace.Total })
	slice.SortLargestFirst(peers, func(row *result.InspectedRow) (int, float64) { return 0, row.Mean })
	paces := make([][]float64, runs)
	for run := range paces {
		var relative [][]float64
		for _, peer := range peers[:min(len(peers), maxPeers)] {
			samples := eachRun(peer)[run].Samples
			if median := stat.Median(samples); len(samples) >= minMeanSamples && slices.Min(samples) > 0 && (relative == nil || len(samples) == len(relative[0])) {
				relative = append(relative, slice.Map(samples, func(v float64) float64 { return v / median }))
			}
		}
		for i := 0; len(relative) >= minPeers && i < len(relative[0]); i++ {
			paces[run] = append(paces[run], stat.Median(slice.Map(relative, func(peer []float64) float64 { return peer[i] })))
		}
	}
	return paces
}

// figuresOf describes a row. Its typical figure is the median, after a part of a model is brought to the usual pace
// in each inference. In a run that is half fast and half slow, plain medians would fall on either side by chance.
func figuresOf(row *result.InspectedRow, paces [][]float64) figures {
	f := figures{whole: row.Column.Measure.IsDuration()}
	for run, series := range eachRun(row) {
		if len(series.Samples) == 0 {
			if series.Summary != nil {
				only := *cmp.Or(series.Summary.Median, &series.Summary.Mean)
				f.typical, f.low, f.high, f.whole = append(f.typical, only), append(f.low, only), append(f.high, only), false
				f.means = append(f.means, only)
			}
			continue
		}
		sorted := stat.Sorted(series.Samples)
		typical := stat.Quantile(sorted, 0.5)
		if pace := paces[run]; typical == 0 { // it does not run in every inference
			typical = series.Mean()
		} else if len(pace) == len(sorted) && row.Kind != trace.Metric && !row.OnDevice && row.Kind != trace.Kernel {
			paced := make([]float64, len(pace))
			for i, v := range series.Samples {
				paced[i] = v / pace[i]
			}
			typical = stat.Median(paced) * stat.Median(pace)
		}
		f.typical, f.low, f.high = append(f.typical, typical), append(f.low, min(typical, stat.Quantile(sorted, 0.1))), append(f.high, max(typical, stat.Quantile(sorted, 0.9)))
		f.whole = f.whole && !slices.ContainsFunc(sorted, func(v float64) bool { return v != math.Round(v) })
		if f.means = append(f.means, typical); len(sorted) >= minMeanSamples {
			f.means[len(f.means)-1], f.hasMeans = stat.Mean(sorted[:len(sorted)-1]), true
		}
	}
	return f
}

// overRuns returns the median of a figure, with five significant digits or all of its whole ones.
func overRuns(figure []float64) float64 {
	const digits, whole = 5, 1e5
	v := stat.Median(figure)
	if v >= whole {
		return math.Round(v)
	}
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
	return v
}
