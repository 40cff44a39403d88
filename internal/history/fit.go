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
			s.takeLogs()
		}
		t.jitter = t.usualJitter()
		f := fitter{t, alpha / float64(len(tracks)), assumeNoise}
		speed, cuts := t.machineSpeed(commits, f)
		for _, s := range t.series {
			s.removeSpeed(speed, cuts)
		}
		for _, family := range slice.GroupBy(t.series, (*series).isTotal) {
			f.fit(family)
		}
	}
}

// fitter fits the series of one case.
type fitter struct {
	*track
	alpha       float64
	assumeNoise bool
}

// On a busy machine each operator's share of the time wanders with the load. So a row's noise is taken to be at least
// busyShare of the jitter, up to busyNoise.
const busyShare, busyNoise = 0.5, 0.03

func (f fitter) fit(family []*series) {
	const lasting, least = 0.65, 0.005 // the share of the jitter that lasts for a run, as a comparison assumes too
	inputs := slice.Map(family, func(s *series) level.Series {
		input := level.Series{Logs: s.own, At: s.At, LeastNoise: s.resolution()}
		if f.assumeNoise {
			input.AssumedNoise = max(least, lasting*s.jitters()[len(s.At)-1])
		}
		if f.isBusy() && s.Unit != trace.SizeUnit {
			input.LeastNoise = max(input.LeastNoise, min(busyShare*f.jitter, busyNoise))
			if input.Accept = s.isBeyondLoad; s.Name == meanName {
				input.LeastNoise = 1 // it mostly shows how often the process was preempted
			}
		}
		return input
	})
	for i, fit := range level.Find(inputs, f.alpha) {
		family[i].fit = fit
	}
}

// isBeyondLoad tests a jump on a busy machine. It must be larger than what was taken out for the machine's speed,
// and the fastest inferences of the two segments must differ too, since load only adds time.
func (s *series) isBeyondLoad(a, b level.Segment) bool {
	const share = 0.4
	before, after := level.Apart(a, b)
	fastEnd, jump := s.fastEnd(), after-before
	fastest := func(in level.Segment) float64 {
		least := math.Inf(1)
		for i := in.Start; i < in.End; i++ {
			least = min(least, s.raw[i]+fastEnd[i]-in.At(i))
		}
		return least
	}
	spread := func(in level.Segment) float64 { return stat.Median(s.jitters()[in.Start:in.End]) }
	return (jump+fastest(b)-fastest(a))/jump > share && (s.removed(b)-s.removed(a))/jump < 1 && (spread(b)-spread(a))/jump < 0.25
}

// removed is how much of a segment's level was put down to the machine.
func (s *series) removed(in level.Segment) float64 {
	return stat.Median(s.raw[in.Start:in.End]) - stat.Median(s.own[in.Start:in.End])
}

// takeLogs sets raw to the logarithms of the costs. A rate is inverted, so that more is always worse.
func (s *series) takeLogs() {
	s.least = 0.5
	for _, v := range s.Values {
		if v > 0 {
			s.least = min(s.least, v/2)
		}
	}
	s.raw = slice.Map(s.Values, func(v float64) float64 { return s.sign() * math.Log(max(v, s.least)) })
}

func (s *series) sign() float64 {
	if s.Better == trace.Higher {
		return -1
	}
	return 1
}

// resolution is the relative error of a timer that counts whole microseconds or cycles.
func (s *series) resolution() float64 {
	if !s.whole {
		return 0
	}
	return 0.7 / max(1, stat.Median(s.Values))
}

// move describes the change from one level at one point to another at a later one.
func (s *series) move(from, to int, before, after float64) result.Move {
	m := result.Move{From: int(s.At[from]), To: int(s.At[to]), Before: math.Exp(s.sign() * before), After: math.Exp(s.sign() * after)}
	m.Change = s.sign() * (m.After/m.Before - 1)
	for _, value := range []*float64{&m.Before, &m.After} {
		if *value < 1.01*s.least {
			*value = 0
		}
	}
	return m
}

// within keeps the end of a sloping segment within the range of its points.
func (s *series) within(in level.Segment, end float64) float64 {
	return min(max(end, slices.Min(s.own[in.Start:in.End])), slices.Max(s.own[in.Start:in.End]))
}

func exceeds(m result.Move, threshold float64) bool {
	const rounding = 1e-9
	return math.Abs(m.Change) > threshold+rounding
}

// step returns the jump to the i-th segment, and whether that is a step beyond the threshold. Half of it must
// show in the measured values too. Otherwise the row only stayed as it was while most of its peers changed.
func (s *series) step(i int, threshold float64) (result.Move, bool) {
	a, b := s.fit[i-1], s.fit[i]
	m := s.move(a.End-1, b.Start, s.within(a, a.Last()), s.within(b, b.First))
	return m, b.Sudden && exceeds(m, threshold) && (s.removed(b)-s.removed(a))/(b.First-a.Last()) > -0.5
}

func (s *series) steps(threshold float64) (steps []result.Move) {
	for i := 1; i < len(s.fit); i++ {
		if m, isStep := s.step(i, threshold); isStep {
			steps = append(steps, m)
		}
	}
	return steps
}

// hasStep reports whether a part of the model has a step at a commit.
func (t *track) hasStep(commit int, threshold float64) bool {
	if t.stepped[threshold] == nil {
		t.stepped[threshold] = map[int]bool{}
		for _, s := range slice.Where(t.series, func(s *series) bool { return s.Kind.IsPart() }) {
			for _, step := range s.steps(threshold) {
				t.stepped[threshold][step.To] = true
			}
		}
	}
	return t.stepped[threshold][commit]
}

// creep returns a series' drift since its last step, or nil if that is within the threshold. For a sum, a jump that comes
// from an operator's step counts as a step too, since that has been reported.
func (t *track) creep(s *series, threshold float64) *result.Move {
	since := len(s.fit) - 1
	for ; since > 0; since-- {
		a, b := s.fit[since-1], s.fit[since]
		jump := s.move(a.End-1, b.Start, a.Last(), b.First)
		if b.Sudden && (exceeds(jump, threshold) || (s.isTotal() || s.Kind.IsSum()) && t.hasStep(jump.To, threshold)) {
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
