package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/history/level"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// most is the share of a change that a block or an operator must hold to be its cause alone.
const most = 0.7

// moved is a step or the creep of one series.
type moved struct {
	*series
	result.Move
}

// added is the time that the move added, or its relative size for a row that is no part of a model's time.
func (m moved) added(ofModel bool) float64 {
	if ofModel && m.Kind != trace.Metric {
		return math.Abs(m.After - m.Before)
	}
	return math.Abs(m.Change)
}

// rank orders the series that can lead an event: the totals, the parts of the model, and then other metrics.
func (s *series) rank() int {
	return slices.Index([]bool{s.IsDeviceTotal(), s.Kind == trace.Total, s.Kind != trace.Metric, s.isTotal(), true}, true)
}

// events groups the steps and the creep of a case by their cause. Rows that moved the same way at one commit have
// one cause, and so do those that crept together.
func (t *track) events() (events []result.Event) {
	ofModel := t.series[0].Kind == trace.Total
	var steps, creeps []moved
	for _, s := range slice.Where(t.series, func(s *series) bool { return s.gating != trace.Informative }) {
		for _, m := range s.Steps {
			steps = append(steps, moved{s, m})
		}
		if s.Creep != nil {
			creeps = append(creeps, moved{s, *s.Creep})
		}
	}
	for _, moves := range [][]moved{steps, creeps} {
		slices.SortStableFunc(moves, func(a, b moved) int {
			return cmp.Or(a.rank()-b.rank(), cmp.Compare(b.added(ofModel), a.added(ofModel)))
		})
	}
	for _, group := range groupSteps(steps) {
		events = append(events, t.explain(group, false))
	}
	for _, group := range groupCreeps(creeps) {
		events = append(events, t.explain(group, true))
	}
	return events
}

// groupCreeps puts each creep with a more important one that goes the same way. Unless that is a total's, both must
// also begin at about the same commit.
func groupCreeps(creeps []moved) (groups [][]moved) {
	for _, m := range creeps {
		i := slices.IndexFunc(groups, func(group []moved) bool {
			lead := group[0]
			return lead.Change > 0 == (m.Change > 0) && (lead.isTotal() || m.Block == lead.Name || 3*max(m.From-lead.From, lead.From-m.From) <= lead.To-lead.From)
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], m)
	}
	return groups
}

// acrossCases makes one event of those that name the same cause at one commit in several cases. The first one stays.
func acrossCases(events []result.Event) []result.Event {
	type cause struct {
		commit       int
		creep, worse bool
		name         string
	}
	return slice.Map(slice.GroupBy(events, func(e result.Event) cause {
		named := e.Series
		if len(e.Behind) > 0 && (named.Kind == trace.Total || named.IsDeviceTotal()) {
			named = e.Behind[0]
		}
		return cause{e.To, e.Creep, e.Change > 0, named.Name}
	}), func(same []result.Event) result.Event {
		same[0].AlsoIn = slice.Map(same[1:], func(e result.Event) string { return e.Series.Case })
		return same[0]
	})
}

// groupSteps puts each step with a more important one at the same commit. Noise can shift a step by a commit or two,
// so it also joins one nearby if its own points allow that.
func groupSteps(steps []moved) (groups [][]moved) {
	type key struct {
		commit int
		worse  bool
	}
	index := map[key]int{}
	for _, m := range steps {
		group := len(groups)
		for _, shift := range []int{2, -2, 1, -1, 0} {
			if i, exists := index[key{m.To + shift, m.Change > 0}]; exists && (shift == 0 || m.couldBeAt(m.To+shift)) {
				group = i
			}
		}
		if group == len(groups) {
			index[key{m.To, m.Change > 0}], groups = group, append(groups, nil)
		}
		groups[group] = append(groups[group], m)
	}
	return groups
}

// couldBeAt reports whether half of the points between a step and another commit could also be at the other level.
func (m moved) couldBeAt(commit int) bool {
	const deviations = 3
	found, _ := m.pointAt(m.To)
	other, _ := m.pointAt(commit)
	otherLevel := m.After
	if other > found {
		otherLevel = m.Before
	}
	limit := deviations * level.Noise(m.own)
	between := m.own[min(found, other):max(found, other)]
	return 2*len(slice.Where(between, func(v float64) bool { return math.Abs(v-m.sign()*math.Log(otherLevel)) <= limit })) >= len(between)
}

// explain makes an event of moves that have one cause, the most important first.
func (t *track) explain(group []moved, creep bool) result.Event {
	lead := group[0]
	if lead.Kind == trace.Block { // the innermost block or the operator that holds most of it says more
		for _, m := range group {
			if m.rank() == lead.rank() && m.OnDevice == lead.OnDevice && m.added(true) >= most*group[0].added(true) && m.Block == lead.Name {
				lead = m
			}
		}
	}
	e := result.Event{Move: lead.Move, Creep: creep, Series: &lead.Series}
	if !creep {
		e.Added, e.Removed = t.cameAndWent(lead)
	}
	if lead.Kind == trace.Total || lead.IsDeviceTotal() {
		t.blame(&e, lead)
		return e
	}
	for _, m := range group {
		if m.series != lead.series && m.Kind != trace.Block && m.Name != meanName {
			e.Behind = append(e.Behind, &m.Series)
		}
	}
	return e
}

// partsOf returns the series that add up to a total or lie beside a part, and their blocks.
func (t *track) partsOf(s *series) (parts, blocks []*series) {
	for _, scope := range []trace.Scope{trace.Launched, trace.Operator, trace.Kernel} {
		if len(parts) == 0 && (scope != trace.Launched || s.OnDevice) {
			parts = slice.Where(t.series, func(part *series) bool { return part.Kind == scope })
		}
	}
	return parts, slice.Where(t.series, func(block *series) bool { return block.Kind == trace.Block && block.OnDevice == s.OnDevice })
}

// cameAndWent lists the parts that only one of the two commits of a model's step has.
func (t *track) cameAndWent(m moved) (added, removed []*result.Series) {
	parts, _ := t.partsOf(m.series)
	only := func(commit, other int) []*result.Series {
		found := slice.Where(parts, func(s *series) bool {
			_, here := s.pointAt(commit)
			_, there := s.pointAt(other)
			return here && !there && t.series[0].Kind == trace.Total
		})
		slice.SortLargestFirst(found, func(s *series) (int, float64) { return 0, s.levelNear(commit, 0) })
		return slice.Map(found, func(s *series) *result.Series { return &s.Series })
	}
	return only(m.To, m.From), only(m.From, m.To)
}

// blame finds the block or the operators behind a total's move. They need not have steps of their own.
func (t *track) blame(e *result.Event, total moved) {
	const maxNamed, minShare = 3, 0.1
	parts, blocks := t.partsOf(total.series)
	parts = slice.Where(parts, func(s *series) bool { return s.levelNear(total.From, 0)+s.levelNear(total.To, 0) > 0 })
	shares := map[*series]float64{}
	for _, s := range slices.Concat(parts, blocks) {
		if s.Unit == total.Unit {
			shares[s] = (s.levelNear(total.To, +1) - s.levelNear(total.From, -1)) / (total.After - total.Before)
		}
	}
	slice.SortLargestFirst(parts, func(s *series) (int, float64) { return 0, shares[s] })
	slice.SortLargestFirst(blocks, func(s *series) (int, float64) { return 0, -s.levelNear(total.To, 0) })
	// A block that holds most of the change only because it is most of the model explains nothing.
	block := slices.IndexFunc(blocks, func(s *series) bool {
		return shares[s] >= most && s.levelNear(total.From, -1) < most*shares[s]*total.Before
	})
	explained := 0.0
	for _, s := range parts[:min(len(parts), maxNamed)] {
		if shares[s] >= minShare && explained < 1-minShare {
			explained += shares[s]
			if !slices.Contains(e.Added, &s.Series) && !slices.Contains(e.Removed, &s.Series) {
				e.Behind = append(e.Behind, &s.Series)
			}
		}
	}
	along := slice.Where(parts, func(s *series) bool { return shares[s]*total.Before > s.levelNear(total.From, -1)/2 })
	switch {
	case len(parts) == 0 || shares[parts[0]] >= most && len(along) <= len(parts)/2:
	case block >= 0:
		e.Behind = []*result.Series{&blocks[block].Series}
	case len(along) > max(1, len(parts)/2):
		e.Behind, e.Widespread = nil, len(e.Added) <= len(parts)/4
	case explained < most && len(e.Behind) > 0:
		e.Others = max(0, len(along)-len(e.Behind))
	}
}

// levelNear returns the series' level at a commit, or 0 if it was not measured there. If its own fit has no cut
// nearby, it is the median of a few points, which lie after the commit for a direction of 1 and before it for -1.
func (s *series) levelNear(commit, direction int) float64 {
	const reach = 4
	point, has := s.pointAt(commit)
	if !has {
		return 0
	}
	in := s.fit.SegmentAt(point)
	if direction == 0 || in.Slope != 0 {
		return math.Exp(s.sign() * in.At(point))
	}
	far := min(max(point+direction*reach, in.Start), in.End-1)
	return math.Exp(s.sign() * stat.Median(s.own[min(point, far):max(point, far)+1]))
}
