package html

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The limits on how many numbers the page holds for one side, over all cases. A number takes about four
// bytes when compressed. Samples get baseNumbers plus numbersPerRow for each row, up to maxNumbers.
const (
	baseNumbers   = 50_000
	numbersPerRow = 12
	maxNumbers    = 180_000
	maxHistory    = 4_000 // inference times, over all runs
	minHistory    = 20    // but at least this many for each run
)

// run is what the page knows of one run as a whole.
type run struct {
	Source     string `json:"source,omitempty"`
	Inferences int    `json:"inferences"` // after warmup; 0 if unknown
	Warmup     int    `json:"warmup"`
	// Kept lists the inferences whose samples the cells hold. All inference numbers in the page count
	// from 1 and include the warmup.
	Kept    []int `json:"kept"`
	Opening int   `json:"opening"`          // the index in Kept to show first
	Median  int   `json:"median,omitempty"` // the number of the median inference, which Kept may lack
	// Started has the numbers of the first and last inference that have start times, unless all or none do.
	Started []int `json:"started,omitempty"`
	Omitted bool  `json:"omitted,omitempty"` // the page holds no samples of this run
	// Calls has the separate calls of some of the inferences in Kept, if the trace has them.
	Calls []*callSet `json:"calls,omitempty"`

	History [][2]float64 `json:"history"` // number and time of each inference, warmup included
	Unit    string       `json:"unit"`    // of History
	// ClockHz is the clock that turned cycles into History's times; 0 if they were measured, or if
	// there were several clocks.
	ClockHz float64 `json:"clock_hz,omitempty"`
}

// samples are one row's values in one run, in the order of the run's Kept.
type samples struct {
	Shown      []float64 `json:"shown"` // in the row's unit
	Cycles     []float64 `json:"cycles,omitempty"`
	Starts     []float64 `json:"starts,omitempty"`      // in the unit of Shown; may end early
	StartsFrom int       `json:"starts_from,omitempty"` // the index in Shown that Starts begins at
	Loose      bool      `json:"loose,omitempty"`       // the values do not correspond to the inferences
	Mean       bool      `json:"mean,omitempty"`        // the run has only a summary, and this is its mean
}

// addSamples divides the limits among the cases, in proportion to the weight of each one's place.
func (d *data) addSamples(weight func(place int) float64) {
	weights, cells := 0.0, [2]int{}
	for place, c := range d.Cases {
		weights += weight(place)
		for i, s := range c.Sides {
			cells[i] += len(s.sampled)
		}
	}
	for place, c := range d.Cases {
		share := func(limit int) int { return int(float64(limit) * weight(place) / weights) }
		for i, s := range c.Sides {
			s.sampleRuns(share(min(baseNumbers+numbersPerRow*cells[i], maxNumbers)), share(maxHistory), share(maxCalls))
		}
	}
}

// sampleRuns gives the cells as many samples as the limit allows, from the same inferences for every
// cell. If not even one inference of every run fits, it leaves out whole runs, but never the opening one.
func (s *side) sampleRuns(numberLimit, historyLimit, callLimit int) {
	runs, cells := s.Traces, s.sampled
	s.MedianRun, s.OpeningRun = openingRun(runs)
	s.Series = make([]*run, len(runs))
	for i, from := range runs {
		s.Series[i] = newRun(from, max(minHistory, historyLimit/len(runs)))
	}
	numbers := 1
	for _, c := range cells {
		c.Runs = make([]*samples, len(runs))
		numbers += c.numbersPerInference()
	}
	inferences := max(1, numberLimit/numbers)
	chosen := spreadIncluding(len(runs), inferences, s.OpeningRun)
	withCalls := chooseCalls(runs, chosen, s.OpeningRun, callLimit)
	for _, i := range chosen {
		keepSamples(s.Series[i], runs[i], i, cells, inferences/len(chosen), withCalls[i])
	}
}

// numbersPerInference is how many numbers the cell needs for one inference.
func (c *cell) numbersPerInference() int {
	numbers := 1
	if c.Cycles != nil {
		numbers++
	}
	if len(c.Stats.Column.Starts) > 0 {
		numbers++
	}
	return numbers
}

func newRun(from *trace.Run, limit int) *run {
	to := &run{Source: from.Source, Inferences: from.Inferences, Warmup: from.Warmup, Omitted: true, Kept: []int{}, History: [][2]float64{}}
	timed := rowForUnit(from)
	if timed == nil || from.Independent {
		return to
	}
	if _, to.Unit = timed.Shown(); isDerived(from, timed) {
		to.ClockHz = from.ClockHz
	}
	for _, i := range trace.SpreadOver(len(from.Dropped), limit/2) {
		to.History = append(to.History, [2]float64{float64(i + 1), from.Dropped[i]})
	}
	totals := from.InferenceTotals()
	for _, i := range chooseIndices(len(totals), limit, slowestIndex(totals)) {
		to.History = append(to.History, [2]float64{float64(inferenceNumber(from, i)), totals[i]})
	}
	return to
}

// isDerived reports whether all of an inference's time was computed from cycles. timed is the run's rowForUnit.
func isDerived(from *trace.Run, timed *trace.Row) bool {
	if timed.Scope == trace.Total && !timed.Is(trace.Summed) {
		return timed.Derived
	}
	return timed.Derived && !slices.ContainsFunc(from.Operators(), func(r *trace.Row) bool { return !r.Derived })
}

// rowForUnit returns a row that has the same unit as the run's InferenceTotals, or nil if there is
// none.
func rowForUnit(from *trace.Run) *trace.Row {
	var first *trace.Row
	for _, r := range from.Rows {
		switch series, _ := r.Shown(); {
		case len(series.Samples) == 0:
		case r.Scope == trace.Total:
			return r
		case r.Scope == trace.Operator && first == nil:
			first = r
		}
	}
	return first
}

func inferenceNumber(from *trace.Run, sample int) int {
	if sample < len(from.Kept) {
		sample = from.Kept[sample]
	}
	return from.Warmup + sample + 1
}

// keepSamples copies at most limit inferences of the run with the given index into the cells. Those in
// withCalls are preferred, and also get their calls; the timeline opens on the first of them.
func keepSamples(to *run, from *trace.Run, index int, cells []*cell, limit int, withCalls []int) {
	count := 0
	for _, r := range from.Rows {
		if series, _ := r.Shown(); !r.Once && r.Scope.IsPart() {
			count = max(count, len(series.Samples))
		}
	}
	totals := from.InferenceTotals()
	totals = totals[:min(count, len(totals))]
	started := from.SamplesWithStarts()
	median := medianSample(totals, slices.Concat(withCalls, started))
	if len(totals) > 0 {
		to.Median = inferenceNumber(from, median)
	}
	wanted := []int{median, slowestIndex(totals)}
	if len(withCalls) > 0 {
		wanted = slices.Insert(slices.Clone(withCalls), 1, slowestIndex(totals))
	} else if len(started) > 0 && len(started) < count {
		to.Started = []int{inferenceNumber(from, started[0]), inferenceNumber(from, started[len(started)-1])}
		wanted = append(wanted, trace.ClosestToMedian(totals, started))
	}
	picks := chooseIndices(count, limit, wanted...)
	for place, i := range picks {
		if to.Kept = append(to.Kept, inferenceNumber(from, i)); slices.Contains(withCalls, i) {
			set := newCallSet(from, index, cells, i)
			set.Inference, to.Calls = place, append(to.Calls, set)
		}
	}
	to.Opening, to.Omitted = max(0, slices.Index(picks, wanted[0])), false
	for _, c := range cells {
		if r := c.inRun(index); r != nil {
			c.Runs[index] = c.sample(r, count, picks, limit)
		}
	}
}

// sample returns a row's values in the picked inferences, out of the run's count. If the row does
// not have one value for each inference, it returns up to limit values, evenly spread.
func (c *cell) sample(r *trace.Row, count int, picks []int, limit int) *samples {
	shown := c.shownSeries(r)
	out := &samples{Loose: r.Once || len(shown.Samples) != count}
	switch {
	case shown.Empty():
		return nil
	case len(shown.Samples) == 0:
		out.Shown, out.Loose, out.Mean = []float64{shown.Summary.Mean}, true, true
		if c.Cycles != nil && !r.Cycles.Empty() {
			out.Cycles = []float64{r.Cycles.Mean()}
		}
		return out
	case out.Loose:
		picks = trace.SpreadOver(len(shown.Samples), limit)
	case c.inCycles == r.Value.Empty():
		out.Starts, out.StartsFrom = r.StartsAt(picks)
	}
	out.Shown = valuesAt(shown.Samples, picks)
	if c.Cycles != nil {
		out.Cycles = valuesAt(r.Cycles.Samples, picks)
	}
	return out
}

// valuesAt returns the values at the ascending indices, as far as there are values.
func valuesAt(values []float64, indices []int) []float64 {
	var out []float64
	for _, i := range indices {
		if i < len(values) {
			out = append(out, values[i])
		}
	}
	return out
}

// chooseIndices returns at most limit of the indices below n, ascending: the wanted ones, and
// others evenly spread.
func chooseIndices(n, limit int, wanted ...int) []int {
	if n <= limit {
		return trace.SpreadOver(n, n)
	}
	wanted = wanted[:min(limit, len(wanted))]
	picks := append(trace.SpreadOver(n, limit-len(wanted)), wanted...)
	slices.Sort(picks)
	return slices.Compact(picks)
}

// spreadIncluding is trace.SpreadOver with one of its picks replaced by the wanted index.
func spreadIncluding(n, limit, wanted int) []int {
	picks := trace.SpreadOver(n, limit)
	if place, _ := slices.BinarySearch(picks, wanted); len(picks) > 0 {
		picks[min(place, len(picks)-1)] = wanted
	}
	return picks
}

// slowestIndex returns the index of the largest value, or 0 if there is none.
func slowestIndex(values []float64) int {
	if len(values) == 0 {
		return 0
	}
	return slices.Index(values, slices.Max(values))
}
