package history

import (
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
			residuals := s.fit.Residuals(s.raw)
			for _, point := range t.spikes(residuals, s.fit.Residuals(s.own)) {
				if math.Abs(residuals[point]) > math.Log1p(q.Threshold) {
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

// loneSpike returns the one or two adjacent points that are far from their level while no others are. They may be a
// regression that was reverted, and taking that for noise would let the same regression through. Spikes that recur are noise.
func loneSpike(residuals []float64) (points []int) {
	const fewestOthers, deviations = 3, 6
	largest := 0
	for i, r := range residuals {
		if math.Abs(r) > math.Abs(residuals[largest]) {
			largest = i
		}
	}
	squares := 0.0
	for i, r := range residuals {
		if max(i-largest, largest-i) <= 1 && r/residuals[largest] > 0.5 {
			points = append(points, i)
		} else {
			squares += r * r
		}
	}
	others := len(residuals) - len(points)
	if others < fewestOthers || math.Abs(residuals[largest]) <= deviations*math.Sqrt(squares/float64(others-1)) {
		return nil
	}
	return points
}

// spikes returns the lone spikes of a series on a quiet machine, with and without the speed that its peers share.
func (t *track) spikes(raw, own []float64) []int {
	if t.isBusy() {
		return nil
	}
	return slice.Distinct(slices.Concat(loneSpike(raw), loneSpike(own)))
}

// pastOf returns what a comparison can learn about each row of the newest commit.
func pastOf(tracks []*track, records []*record) map[string]map[string]*trace.Past {
	const trendCommits = 20
	past := map[string]map[string]*trace.Past{}
	for _, t := range slice.Where(tracks, func(t *track) bool { return t.last == len(records)-1 }) {
		rows := make(map[string]*trace.Past, len(t.current))
		for _, s := range t.current {
			rows[s.ID] = &trace.Past{
				Noise:  s.runNoise(t),
				Recent: s.Values[max(0, len(s.Values)-trendCommits):],
				Creep: func(threshold float64) *trace.Creep {
					m := s.creep(threshold)
					if m == nil {
						return nil
					}
					return &trace.Creep{From: records[m.From].ID, To: records[m.To].ID, Before: m.Before, After: m.After, Change: m.Change}
				},
			}
		}
		past[t.latest.Name] = rows
	}
	return past
}

// runNoise is how much the recent commits vary around their levels. What a commit's runs share does not average out,
// so it is scaled to a single run as if it did.
func (s *series) runNoise(t *track) (noise trace.RunNoise) {
	const fewest = 3
	from := max(0, len(s.own)-recentCommits)
	raw, own := s.fit.Residuals(s.raw)[from:], s.fit.Residuals(s.own)[from:]
	noise.Freedom = len(own)
	for _, segment := range s.fit {
		if segment.End > from {
			noise.Freedom--
		}
	}
	for _, spike := range t.spikes(raw, own) {
		raw[spike], own[spike] = 0, 0
		noise.Freedom--
	}
	if noise.Freedom < fewest {
		return trace.RunNoise{}
	}
	deviation := func(residuals []float64) (squares float64) {
		for _, r := range residuals {
			squares += r * r
		}
		return math.Sqrt(squares / float64(noise.Freedom) * float64(t.latest.Runs))
	}
	noise.Raw, noise.Own, noise.OfJobs = deviation(raw), deviation(own), t.latest.Runs > 1
	return noise
}
