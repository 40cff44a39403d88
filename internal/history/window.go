package history

import (
	"maps"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// sinceLastChange returns the newest records that are all at one level, until they hold enough runs. before has
// those with the same graph that it would have taken too, had the level not changed.
func sinceLastChange(tracks []*track, records []*record, q Query) (level, before []*record) {
	newest := len(records) - 1
	first, odd := 0, map[int]bool{}
	for _, t := range slice.Where(tracks, func(t *track) bool { return t.last == newest }) {
		// A busy machine's speed drifts by more than a third of the threshold, and the comparison takes that out.
		tolerance := min(max(q.Threshold/3, t.jitter), q.Threshold)
		judged := slice.Where(t.current, func(s *series) bool { return s.gating != trace.Informative })
		for _, s := range t.tails(judged, tolerance) {
			first = max(first, s.levelSince(math.Log1p(tolerance)))
		}
		for _, s := range judged {
			first = max(first, s.levelSince(math.Log1p(tolerance)))
			for _, point := range s.spikes {
				if math.Abs(s.raw[point]-s.fit.At(point)) > math.Log1p(q.Threshold) {
					odd[int(s.At[point])] = true
				}
			}
		}
	}
	for commit, runs := newest, 0; commit >= 0 && runs < q.Window && sameGraphs(records[commit], records[newest]); commit-- {
		switch r := records[commit]; {
		case commit < first:
			before, runs = slices.Insert(before, 0, r), runs+r.Cases[0].Runs
		case commit == newest || !odd[commit]:
			level, runs = slices.Insert(level, 0, r), runs+r.Cases[0].Runs
		}
	}
	return level, before
}

// tails fits how far each row's mean lies above its typical figure, for the rows where that has varied. A slow tail
// changes the level too, but on a busy machine it mostly shows the load.
func (t *track) tails(rows []*series, tolerance float64) (tails []*series) {
	if t.isBusy() {
		return nil
	}
	for _, s := range rows {
		tail := &series{Series: s.Series, whole: s.whole, own: make([]float64, len(s.At))}
		for i, mean := range s.means {
			if mean > 0 && s.Values[i] > 0 {
				tail.own[i] = math.Log(mean / s.Values[i])
			}
		}
		if slices.Max(tail.own)-slices.Min(tail.own) > tolerance {
			tails = append(tails, tail)
		}
	}
	fitter{t, alpha * float64(len(tails)) / float64(len(rows)), true}.fit(tails)
	return tails
}

// levelSince returns the first commit from which the level has stayed within a tolerance of the newest.
func (s *series) levelSince(tolerance float64) int {
	newest := s.fit[len(s.fit)-1].Last()
	for _, segment := range slices.Backward(s.fit) {
		for point := segment.End - 1; point >= segment.Start; point-- {
			if math.Abs(segment.At(point)-newest) > tolerance {
				return int(s.At[point+1])
			}
		}
	}
	return 0
}

// pastOf returns what a comparison can learn about each recent row. The empty name stands for the newest commit's
// only case, or for all of its imported suites.
func pastOf(tracks []*track, records []*record) map[string]map[string]*trace.Past {
	const trendCommits = 20
	past := map[string]map[string]*trace.Past{}
	unnamed, newest := map[string]*trace.Past{}, records[len(records)-1]
	for _, t := range tracks {
		rows := make(map[string]*trace.Past, len(t.current))
		for _, s := range slices.Concat(t.recent(), t.current) { // of two units, the current one counts
			rows[s.ID] = &trace.Past{
				Noise:  s.noise,
				Recent: s.Values[max(0, len(s.Values)-trendCommits):],
				Creep: func(threshold float64) *trace.Creep {
					m := t.creep(s, threshold)
					if m == nil {
						return nil
					}
					return &trace.Creep{From: records[m.From].ID, To: records[m.To].ID, Before: m.Before, After: m.After, Change: m.Change}
				},
			}
		}
		if past[t.name] = rows; t.last == len(records)-1 && (len(newest.Cases) == 1 || newest.isImported()) {
			maps.Copy(unnamed, rows)
		}
	}
	past[""] = unnamed
	return past
}
