package html

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// maxCalls bounds the separate calls that the page holds for one side, over all cases, though every case
// gets one inference. A call takes about six bytes when compressed.
const maxCalls = 45_000

// callSet is every call of one inference.
type callSet struct {
	Inference int         `json:"inference"`     // an index into the run's Kept
	End       float64     `json:"end,omitempty"` // the inference's measured length in microseconds, if it has one
	Lanes     []*callLane `json:"lanes"`
}

// callLane is the calls of one kind of row on one thread or stream, in order of start, in nanoseconds.
type callLane struct {
	Name    string      `json:"name"`
	Kind    trace.Scope `json:"kind"`
	Rows    []int       `json:"rows"`  // indices into the case's rows
	Steps   []int64     `json:"steps"` // from the start of the call before, which keeps the numbers short
	Lengths []int64     `json:"lengths"`
}

// chooseCalls returns, for each of the chosen runs, the samples whose calls go into the page. If not even
// one inference of every run fits the limit, some runs get none, but never the opening one.
func chooseCalls(runs []*trace.Run, chosen []int, opening, limit int) map[int][]int {
	offered, size := map[int][]int{}, 1
	chosen = slices.DeleteFunc(slices.Clone(chosen), func(i int) bool {
		offered[i] = runs[i].SamplesWithBars()
		return len(offered[i]) == 0
	})
	for _, i := range chosen {
		for _, sample := range offered[i] {
			size = max(size, runs[i].CountBars(sample))
		}
	}
	inferences := max(1, limit/size)
	places, picked := spreadIncluding(len(chosen), inferences, max(0, slices.Index(chosen, opening))), map[int][]int{}
	for _, place := range places {
		i := chosen[place]
		picked[i] = typicalFirst(offered[i], trace.ClosestToMedian(runs[i].InferenceTotals(), offered[i]), inferences/len(places))
	}
	return picked
}

// typicalFirst returns at most limit of the samples, which go from the fastest to the slowest. The typical
// one comes first, and then the slowest.
func typicalFirst(samples []int, typical, limit int) []int {
	first, slowest := slices.Index(samples, typical), len(samples)-1
	picks := []int{typical}
	for _, i := range slices.Backward(chooseIndices(len(samples), limit, first, slowest)) {
		if i != first {
			picks = append(picks, samples[i])
		}
	}
	return picks
}

// newCallSet collects the cells' calls in one sample of the run with the given index.
func newCallSet(from *trace.Run, index int, cells []*cell, sample int) *callSet {
	type call struct {
		trace.Bar
		kind trace.Scope
		row  int
	}
	var calls []call
	for _, c := range cells {
		if r := c.inRun(index); r != nil && (r.Scope == trace.Operator || r.Scope == trace.Kernel) {
			for _, bar := range r.BarsAt(sample) {
				calls = append(calls, call{bar, r.Scope, c.row})
			}
		}
	}
	slices.SortStableFunc(calls, func(a, b call) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.Lane, b.Lane), cmp.Compare(a.Start, b.Start), cmp.Compare(b.Dur, a.Dur))
	})
	set := &callSet{Lanes: []*callLane{}}
	if total := from.Total(); total != nil && !total.Is(trace.Summed) && sample < len(total.Value.Samples) {
		set.End = total.Value.Samples[sample]
	}
	var lane *callLane
	var last int64
	for _, c := range calls {
		if lane == nil || lane.Name != c.Lane || lane.Kind != c.kind {
			lane, last = &callLane{Name: c.Lane, Kind: c.kind}, 0
			set.Lanes = append(set.Lanes, lane)
		}
		start := nanoseconds(c.Start)
		lane.Rows, lane.Steps, lane.Lengths = append(lane.Rows, c.row), append(lane.Steps, start-last), append(lane.Lengths, nanoseconds(c.Dur))
		last = start
	}
	return set
}

func nanoseconds(microseconds float64) int64 { return int64(math.Round(1000 * microseconds)) }
