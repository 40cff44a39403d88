package history

import (
	"math"
	"slices"

	gonum "gonum.org/v1/gonum/stat"

	"github.com/optrace-gate/optrace-gate/internal/history/level"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

// This file takes the machine's changing speed out of a model's series. The heaviest operators, called the peers,
// show that speed.

const (
	minPeers, maxPeers = 5, 20
	// quietJitter is the most that a typical operator varies between inferences on a machine that does no other work.
	quietJitter = 0.025
)

// jitters returns the relative deviation from one inference to the next, at each point.
func (s *series) jitters() []float64 {
	const deviations = 2.56 // from the 10th to the 90th percentile
	jitters := make([]float64, len(s.At))
	for i, v := range s.Values {
		jitters[i] = (s.High[i] - s.Low[i]) / deviations / max(v, math.SmallestNonzeroFloat64)
	}
	return jitters
}

// isBusy reports whether the machine had other work at most commits.
func (t *track) isBusy() bool { return t.jitter > quietJitter }

// usualJitter is that of the median peer. A total stands in for peers that are lacking.
func (t *track) usualJitter() float64 {
	witnesses := slice.Where(t.series, func(s *series) bool { return s.peer })
	if len(witnesses) == 0 {
		witnesses = t.series[:1]
	}
	return stat.Median(slice.Map(witnesses, func(s *series) float64 { return stat.Median(s.jitters()) }))
}

// atEachCommit returns the median of the peers' figures at each commit that enough of them have.
func atEachCommit(peers []*series, commits int, figures func(*series) []float64) (medians level.Series) {
	all := make([][]float64, commits)
	for _, s := range peers {
		for i, figure := range figures(s) {
			all[s.At[i]] = append(all[s.At[i]], figure)
		}
	}
	for commit, figures := range all {
		if len(figures) >= minPeers {
			medians.At, medians.Logs = append(medians.At, int32(commit)), append(medians.Logs, stat.Median(figures))
		}
	}
	return medians
}

// byCommit spreads the figures of a series over all commits, with 0 for the others.
func byCommit(at []int32, figures []float64, commits int) []float64 {
	all := make([]float64, commits)
	for i, commit := range at {
		all[commit] = figures[i]
	}
	return all
}

// less returns the series' logarithms, less a multiple of a figure for each commit.
func (s *series) less(factor float64, ofCommits []float64) []float64 {
	logs := make([]float64, len(s.raw))
	for i, v := range s.raw {
		logs[i] = v - factor*ofCommits[s.At[i]]
	}
	return logs
}

// machineSpeed returns how much slower than its level the median peer is at each commit, or nil if that is unknown.
// A lasting change of all peers is a new level, since a commit may have caused it. cuts has the commits that begin one.
func (t *track) machineSpeed(commits int, f fitter) (speed []float64, cuts map[int32]bool) {
	peers := slice.Where(t.series, func(s *series) bool { return s.peer })
	pace := atEachCommit(peers, commits, func(s *series) []float64 {
		usual := stat.Median(s.raw)
		return slice.Map(s.raw, func(v float64) float64 { return v - usual })
	})
	if len(pace.At) <= level.ShortSeries {
		return nil, nil
	}
	// Peers that changed disturb that first estimate. What is left around their own levels corrects it.
	first := byCommit(pace.At, pace.Logs, commits)
	for _, s := range peers {
		s.own = s.less(1, first)
	}
	f.fit(peers)
	correction := atEachCommit(peers, commits, func(s *series) []float64 { return s.fit.Residuals(s.own) })
	fastEnd := atEachCommit(peers, commits, (*series).fastEnd)
	for i := range pace.Logs {
		pace.Logs[i] += correction.Logs[i]
	}
	if t.isBusy() {
		pace.Accept = func(a, b level.Segment) bool { return neverAsFast(pace.Logs, fastEnd.Logs, a, b) }
	}
	fit, cuts := level.Find([]level.Series{pace}, f.alpha)[0], map[int32]bool{}
	for _, segment := range fit {
		cuts[pace.At[segment.Start]] = true
	}
	return byCommit(pace.At, fit.Residuals(pace.Logs), commits), cuts
}

// fastEnd returns how far below each value the 10th percentile is, as a logarithm.
func (s *series) fastEnd() []float64 {
	below := make([]float64, len(s.At))
	for i, v := range s.Values {
		if fast := [2]float64{s.Low[i], s.High[i]}[int(1-s.sign())/2]; fast > 0 && v > 0 {
			below[i] = s.sign() * math.Log(fast/v)
		}
	}
	return below
}

// neverAsFast tells a step from a time of load, which can last for many commits. Load only adds time, and lets up
// now and then. So the fast end of the slower segment must stay clear of the other's, at every commit.
func neverAsFast(logs, fastEnd []float64, a, b level.Segment) bool {
	before, after := level.Apart(a, b)
	jump := after - before
	if jump < 0 {
		a, b, jump = b, a, -jump
	}
	offsets := func(in level.Segment) (offsets []float64) {
		for i := in.Start; i < in.End; i++ {
			offsets = append(offsets, logs[i]+fastEnd[i]-in.At(i))
		}
		return offsets
	}
	return slices.Min(offsets(b)) > stat.Median(offsets(a))-jump/2
}

// removeSpeed makes own the series without the machine's speed, if that makes it steadier. Operators suffer from load
// to different degrees, so each one's sensitivity is estimated from how it and the speed change between commits.
func (s *series) removeSpeed(speed []float64, cuts map[int32]bool) {
	const helps, mostSensitive = 0.8, 2.5
	if s.own = s.raw; speed == nil {
		return
	}
	var ratios, weights []float64
	for i := 1; i < len(s.raw); i++ {
		if change := speed[s.At[i]] - speed[s.At[i-1]]; change != 0 && !cuts[s.At[i]] {
			ratios, weights = append(ratios, (s.raw[i]-s.raw[i-1])/change), append(weights, math.Abs(change))
		}
	}
	if len(ratios) == 0 {
		return
	}
	gonum.SortWeighted(ratios, weights)
	if own := s.less(min(max(gonum.Quantile(0.5, gonum.Empirical, ratios, weights), 0), mostSensitive), speed); roughness(own) < helps*roughness(s.raw) {
		s.own = own
	}
}

// roughness sums the differences between neighbours.
func roughness(logs []float64) (sum float64) {
	for i := 1; i < len(logs); i++ {
		sum += math.Abs(logs[i] - logs[i-1])
	}
	return sum
}
