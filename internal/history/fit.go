package history

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/history/level"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// alpha is the accepted chance of a false step among a machine's totals, and again among its other rows.
const alpha = 0.01

// fitTracks finds the levels of every series. With assumeNoise, a series that is too short to show its noise
// is taken to be as steady as the samples of its runs suggest.
func fitTracks(tracks []*track, commits int, assumeNoise bool) {
	for _, t := range tracks {
		for _, s := range t.series {
			s.raw = s.logs()
			s.own = s.raw
		}
		share := alpha / float64(len(tracks))
		t.removeSharedNoise(commits, share, assumeNoise)
		for _, family := range slice.GroupBy(t.series, (*series).isTotal) {
			fitSeries(family, share, assumeNoise)
		}
	}
}

func fitSeries(family []*series, alpha float64, assumeNoise bool) {
	inputs := slice.Map(family, func(s *series) level.Series {
		input := level.Series{Logs: s.own, At: s.At, LeastNoise: s.resolution()}
		if assumeNoise {
			input.AssumedNoise = s.assumedNoise()
		}
		return input
	})
	for i, fit := range level.Find(inputs, alpha) {
		family[i].fit = fit
	}
}

// logs returns the logarithms of the costs. A rate is inverted, so that more is always worse.
func (s *series) logs() []float64 {
	least := 1.0 // replaces 0
	for _, v := range s.Values {
		if v > 0 {
			least = min(least, v)
		}
	}
	return slice.Map(s.Values, func(v float64) float64 { return s.sign() * math.Log(max(v, least/2)) })
}

func (s *series) sign() float64 {
	if s.Better == trace.Higher {
		return -1
	}
	return 1
}

// resolution is the relative error of a timer that counts whole microseconds or cycles.
func (s *series) resolution() float64 {
	const halfTick = 0.5
	isTime := s.Unit == trace.Microseconds || s.Unit == trace.Cycles
	if !isTime || slices.ContainsFunc(s.Values, func(v float64) bool { return math.Mod(v, halfTick) != 0 }) {
		return 0
	}
	return halfTick / 2 / max(1, slices.Min(s.Values))
}

// assumedNoise is a share of the spread within the latest runs, as a comparison of single runs assumes too.
func (s *series) assumedNoise() float64 {
	const lasting, deviations, least = 0.65, 2.56, 0.005
	last := len(s.Values) - 1
	return max(least, lasting*(s.High[last]-s.Low[last])/deviations/max(s.Values[last], math.SmallestNonzeroFloat64))
}

// removeSharedNoise takes the machine's changing speed out of the series that follow it. That speed is how far the
// median peer is from its own level. A lasting change of it is left in, since a commit may have caused that.
func (t *track) removeSharedNoise(commits int, alpha float64, assumeNoise bool) {
	const minPeers, helps = 5, 0.8
	peers := slice.Where(t.series, func(s *series) bool { return s.peer })
	if len(peers) < minPeers {
		return
	}
	fitSeries(peers, alpha, assumeNoise)
	residuals := make([][]float64, commits)
	for _, s := range peers {
		for i, r := range s.fit.Residuals(s.raw) {
			residuals[s.At[i]] = append(residuals[s.At[i]], r)
		}
	}
	var shared level.Series
	for commit, ofPeers := range residuals {
		if len(ofPeers) >= minPeers {
			shared.At, shared.Logs = append(shared.At, int32(commit)), append(shared.Logs, stat.Median(ofPeers))
		}
	}
	if len(shared.At) <= level.ShortSeries {
		return
	}
	speed := make([]float64, commits)
	for i, r := range level.Find([]level.Series{shared}, alpha)[0].Residuals(shared.Logs) {
		speed[shared.At[i]] = r
	}
	for _, s := range t.series {
		own := make([]float64, len(s.raw))
		for i, v := range s.raw {
			own[i] = v - speed[s.At[i]]
		}
		if roughness(own) < helps*roughness(s.raw) {
			s.own = own
		}
	}
}

// roughness sums the differences between neighbours.
func roughness(logs []float64) (sum float64) {
	for i := 1; i < len(logs); i++ {
		sum += math.Abs(logs[i] - logs[i-1])
	}
	return sum
}

// move describes the change from one level at one point to another at a later one.
func (s *series) move(from, to int, before, after float64) result.Move {
	m := result.Move{From: int(s.At[from]), To: int(s.At[to]), Before: math.Exp(s.sign() * before), After: math.Exp(s.sign() * after)}
	m.Change = s.sign() * (m.After/m.Before - 1)
	return m
}

func exceeds(m result.Move, threshold float64) bool {
	const rounding = 1e-9
	return math.Abs(m.Change) > threshold+rounding
}

// step returns the jump to the i-th segment, and whether that is a step beyond the threshold. Half of it must
// show in the measured values too. Otherwise the row only stayed as it was while most of its peers changed.
func (s *series) step(i int, threshold float64) (result.Move, bool) {
	a, b := s.fit[i-1], s.fit[i]
	m := s.move(a.End-1, b.Start, a.Last(), b.First)
	return m, b.Sudden && exceeds(m, threshold) && s.isMeasured(a, b)
}

func (s *series) isMeasured(a, b level.Segment) bool {
	shared := func(in level.Segment) float64 {
		return stat.Median(s.raw[in.Start:in.End]) - stat.Median(s.own[in.Start:in.End])
	}
	return (shared(b)-shared(a))/(b.First-a.Last()) > -0.5
}

func (s *series) steps(threshold float64) (steps []result.Move) {
	for i := 1; i < len(s.fit); i++ {
		if m, isStep := s.step(i, threshold); isStep {
			steps = append(steps, m)
		}
	}
	return steps
}

// creep returns the drift since the last step, or nil if that is within the threshold.
func (s *series) creep(threshold float64) *result.Move {
	since := len(s.fit) - 1
	for ; since > 0; since-- {
		if a, b := s.fit[since-1], s.fit[since]; b.Sudden && exceeds(s.move(0, 0, a.Last(), b.First), threshold) {
			break
		}
	}
	first, last := s.fit[since], s.fit[len(s.fit)-1]
	from, to := first.Start, last.End-1
	if first.Slope == 0 {
		from = first.End - 1
	}
	if last.Slope == 0 {
		to = last.Start
	}
	if m := s.move(from, to, first.First, last.Last()); exceeds(m, threshold) {
		return &m
	}
	return nil
}
