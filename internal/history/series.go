package history

import (
	"cmp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/history/level"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// series is one row over the commits that measured it.
type series struct {
	result.Series
	gating trace.Gating
	whole  bool      // as in rowName
	means  []float64 // as in summary

	least  float64   // stands in for 0 under a logarithm
	raw    []float64 // the logarithm of each value's cost
	own    []float64 // the same, without the noise that the model's operators share
	fit    level.Fit // of own
	spikes []int     // the points that learnNoise left out
	noise  trace.RunNoise
	peer   bool // it is among the heaviest operators of some commit
}

// track is one case over the commits that measured it.
type track struct {
	name    string // as the latest commit has it
	series  []*series
	byKey   map[seriesKey]*series
	latest  *summary
	current []*series                // the series of each row of latest
	jitter  float64                  // see usualJitter
	stepped map[float64]map[int]bool // by the threshold: the commits at which a part has a step
	last    int                      // the commit of latest
}

// seriesKey has the unit too, because figures in two units cannot be compared.
type seriesKey struct {
	id, unit string
	better   trace.Direction
}

func keyOf(l *layout, row int) seriesKey {
	return seriesKey{l.ids[row], l.rows[row].Unit, l.rows[row].Better}
}

// tracksOf follows each case through the records, which are in order.
func tracksOf(records []*record) (tracks []*track) {
	for commit, r := range records {
		chosen := make([]*track, len(r.Cases))
		free := slices.Clone(tracks)
		// A case is named by what tells it from the others, so its name changes when another one comes or goes.
		// Its rows then show which it is.
		for _, likeness := range []func(*track, *summary) float64{sameName, (*track).overlap} {
			for i, s := range r.Cases {
				if chosen[i] != nil || len(free) == 0 {
					continue
				}
				if best := slices.MaxFunc(free, func(a, b *track) int { return cmp.Compare(likeness(a, s), likeness(b, s)) }); likeness(best, s) > 0.5 {
					chosen[i], free = best, slices.DeleteFunc(free, func(t *track) bool { return t == best })
				}
			}
		}
		for i, s := range r.Cases {
			if chosen[i] == nil {
				chosen[i] = &track{byKey: map[seriesKey]*series{}, stepped: map[float64]map[int]bool{}}
				tracks = append(tracks, chosen[i])
			}
			chosen[i].add(commit, s)
		}
	}
	tracks = slices.DeleteFunc(tracks, func(t *track) bool { return len(t.series) == 0 })
	for _, t := range tracks {
		slices.SortStableFunc(t.series, func(a, b *series) int { return a.Kind.Rank() - b.Kind.Rank() })
		for _, s := range t.series {
			s.Case = t.name
		}
	}
	return tracks
}

func sameName(t *track, s *summary) float64 {
	if t.name == s.Name {
		return 1
	}
	return 0
}

// overlap is 1 for the same graph. A case that had no name, or has none now, may also have changed its graph, and
// then it is the share of the rows that the track has too.
func (t *track) overlap(s *summary) float64 {
	if t.latest.Graph == s.Graph {
		return 1
	}
	shared := 0.0
	for row := range s.rows {
		if t.byKey[keyOf(s.layout, row)] != nil && (t.name == "" || s.Name == "") {
			shared++
		}
	}
	return shared / float64(1+max(len(s.rows), len(t.current)))
}

func (t *track) add(commit int, s *summary) {
	if t.latest == nil || t.latest.layout != s.layout {
		t.follow(s)
	}
	t.name, t.latest, t.last = cmp.Or(s.Name, t.name), s, commit
	for row, series := range t.current {
		series.At, series.Values = append(series.At, int32(commit)), append(series.Values, s.Values[row])
		series.Low, series.High = append(series.Low, s.Low[row]), append(series.High, s.High[row])
		series.means = append(series.means, s.Means[row])
	}
}

// follow finds the series of a summary's rows, and marks its heaviest parts as peers.
func (t *track) follow(s *summary) {
	t.current = make([]*series, len(s.rows))
	var parts []int
	for row, name := range s.rows {
		key := keyOf(s.layout, row)
		if t.byKey[key] == nil {
			t.byKey[key] = &series{}
			t.series = append(t.series, t.byKey[key])
		}
		t.current[row] = t.byKey[key]
		t.current[row].Label, t.current[row].gating, t.current[row].whole = s.label(row), name.Gating, name.Whole
		if s.rows[0].Kind == trace.Total && name.Kind.IsPart() && (parts == nil || name.Kind == s.rows[parts[0]].Kind) {
			parts = append(parts, row)
		}
	}
	slices.SortStableFunc(parts, func(a, b int) int { return cmp.Compare(s.Values[b], s.Values[a]) })
	for _, row := range parts[:min(len(parts), maxPeers)] {
		t.current[row].peer = true
	}
}

// recent returns the series that one of the case's recent commits has.
func (t *track) recent() []*series {
	return slice.Where(t.series, func(s *series) bool { return int(s.At[len(s.At)-1]) > t.last-recentCommits })
}

// isTotal reports whether the series describes the whole model.
func (s *series) isTotal() bool {
	return s.Kind == trace.Total || s.IsDeviceTotal() || s.Kind == trace.Metric && s.Name == meanName
}

// pointAt returns the index of the series' point at a commit or, if it has none there, of the next one.
func (s *series) pointAt(commit int) (point int, has bool) {
	return slices.BinarySearch(s.At, int32(commit))
}
