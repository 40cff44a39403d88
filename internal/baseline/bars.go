package baseline

import (
	"maps"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// maxBars bounds the separate calls that are stored for a run or a case. Each takes about 15 bytes.
const maxBars = 20_000

// storedBars holds a row's calls in one inference, which is the same for all rows of a run.
type storedBars struct {
	Sample int                `json:"sample"`
	Lanes  map[string]numbers `json:"lanes"` // each call's start and then its duration
}

// keepTypicalBars leaves the run the calls of its median inference or, if those are missing or too
// many, of the one closest to it.
func keepTypicalBars(run *trace.Run) {
	samples := slices.DeleteFunc(run.SamplesWithBars(), func(sample int) bool { return run.CountBars(sample) > maxBars })
	typical := 0
	if len(samples) > 0 {
		typical = trace.ClosestToMedian(run.InferenceTotals(), samples)
	}
	for _, row := range run.Rows {
		var kept [][]trace.Bar
		if len(samples) > 0 {
			kept = onlyAt(typical, row.BarsAt(typical))
		}
		row.Bars = kept
	}
}

// onlyAt returns Bars that end with the calls of one sample, or nil if there are none.
func onlyAt(sample int, calls []trace.Bar) [][]trace.Bar {
	if len(calls) == 0 {
		return nil
	}
	return append(make([][]trace.Bar, sample, sample+1), calls)
}

// storeBars takes the result of onlyAt.
func storeBars(bars [][]trace.Bar) *storedBars {
	if len(bars) == 0 {
		return nil
	}
	stored := &storedBars{Sample: len(bars) - 1, Lanes: map[string]numbers{}}
	for _, bar := range bars[stored.Sample] {
		stored.Lanes[bar.Lane] = append(stored.Lanes[bar.Lane], bar.Start, bar.Dur)
	}
	return stored
}

// bars converts calls that have no fault.
func (s *storedBars) bars() [][]trace.Bar {
	if s == nil {
		return nil
	}
	var calls []trace.Bar
	for _, lane := range slices.Sorted(maps.Keys(s.Lanes)) {
		for pair := range slices.Chunk(s.Lanes[lane], 2) {
			calls = append(calls, trace.Bar{Lane: lane, Start: pair[0], Dur: pair[1]})
		}
	}
	return onlyAt(s.Sample, calls)
}

// fault checks the calls of a row that has the given number of samples. A start may be negative, since
// a device's clock can be behind the host's.
func (s *storedBars) fault(samples int) string {
	if s == nil {
		return ""
	}
	if s.Sample < 0 || s.Sample >= min(samples, MaxSamples) {
		return `"bars" of a sample that it lacks`
	}
	for _, lane := range s.Lanes {
		for pair := range slices.Chunk(lane, 2) {
			if len(pair) < 2 || !isFigure(pair[1]) {
				return `"bars" that are not pairs of a start and a duration`
			}
		}
	}
	return ""
}

// barsFault checks that the rows' calls are those of one inference, and not too many.
func barsFault(rows []*trace.Row) string {
	length, calls := 0, 0
	for _, row := range rows {
		if len(row.Bars) == 0 {
			continue
		}
		if length > 0 && len(row.Bars) != length {
			return `"bars" of more than one sample`
		}
		length = len(row.Bars)
		if calls += len(row.Bars[length-1]); calls > maxBars {
			return `too many "bars"`
		}
	}
	return ""
}

// barNumbers returns how many numbers weigh as much as a stored row's Bars.
func barNumbers(row *trace.Row) int {
	if len(row.Bars) == 0 {
		return 0
	}
	return 2*len(row.Bars) + 6*len(row.Bars[len(row.Bars)-1])
}
