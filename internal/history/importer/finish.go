package importer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// finish returns the commits that have values, oldest first, and completes the notes.
func (c *collector) finish() []Commit {
	c.note(c.empty, "skipped %s without a value, such as %s", "measurement")
	counts := c.dropRepeats()
	c.nameSeries()
	for i, count := range counts {
		c.commits[i].Values = make([]Value, 0, count)
	}
	for _, b := range c.benchmarks {
		if len(c.bySuite) == 1 {
			b.suite = ""
		}
		for _, p := range b.points {
			values := &c.commits[p.commit].Values
			*values = append(*values, Value{b.suite, p.series.name, p.series.unit, p.value, p.series.better})
		}
		c.orders = append(c.orders, b.order)
	}
	order, contradicted := mergeOrders(c.preferredOrder(), c.orders)
	if contradicted {
		c.notes = append(c.notes, "the series disagree about the order of some commits, so the one that was measured or listed first comes first")
	}
	return slice.Map(slice.Where(order, func(i int32) bool { return counts[i] > 0 }), func(i int32) Commit { return c.commits[i] })
}

// note adds a note about a tally that is not empty. The format takes the count and the example.
func (c *collector) note(t tally, format, noun string) {
	if t.count > 0 {
		c.notes = append(c.notes, fmt.Sprintf(format, number.Count(t.count, noun), t.example))
	}
}

// dropRepeats keeps a benchmark's first record for each commit, and in that the first value of each unit. It
// returns how many values each commit has left.
func (c *collector) dropRepeats() []int {
	var repeats tally
	counts := make([]int, len(c.commits))
	firsts := make([]struct {
		of    *benchmark
		index int // in its points
	}, len(c.commits))
	for _, b := range c.benchmarks {
		kept := b.points[:0]
		for _, p := range b.points {
			if first := &firsts[p.commit]; first.of != b {
				first.of, first.index = b, len(kept)
			} else if kept[first.index].record != p.record || slices.ContainsFunc(kept[first.index:], func(q point) bool { return q.series == p.series }) {
				repeats.add(b.name, c.commits[p.commit].ID)
				continue
			}
			kept = append(kept, p)
			counts[p.commit]++
		}
		b.points = kept
		b.series = slices.DeleteFunc(b.series, func(s *series) bool {
			return !slices.ContainsFunc(kept, func(p point) bool { return p.series == s })
		})
	}
	c.note(repeats, "skipped %s, such as %s; the first for a commit and name is kept", "repeated measurement")
	return counts
}

// nameSeries adds the unit to the name of a benchmark that has several, so that no series mixes units.
func (c *collector) nameSeries() {
	var split, turned, inverted tally
	for _, b := range c.benchmarks {
		if len(b.series) > 1 {
			split.add(b.name, "")
		}
		for _, s := range b.series {
			if s.name = b.name; len(b.series) > 1 {
				for c.bySuite[b.suite][s.name] != nil { // the longer name may be taken too
					s.name += " (" + cmp.Or(s.unit, "no unit") + ")"
				}
				c.bySuite[b.suite][s.name] = b
			}
			if s.turned {
				turned.add(s.name, "")
			}
			if s.isRate && s.better == trace.Lower {
				inverted.add(s.name, "")
			}
		}
	}
	c.note(split, "the units of %s, such as %s, cannot be converted into one; each unit is a series, with the unit in its name", "benchmark")
	c.note(turned, "the better direction changes for %s, such as %s; the last one is used", "benchmark")
	c.note(inverted, "the file says that lower is better for %s, such as %s; if that is wrong, correct its `tool` or `better`", "rate")
}

// preferredOrder lists the commits by when they were measured if that is known for all, or else as they first appear.
func (c *collector) preferredOrder() []int32 {
	order := make([]int32, len(c.commits))
	for i := range order {
		order[i] = int32(i)
	}
	if !slices.ContainsFunc(c.commits, func(commit Commit) bool { return commit.Measured.IsZero() }) {
		slices.SortStableFunc(order, func(a, b int32) int { return c.commits[a].Measured.Compare(c.commits[b].Measured) })
	}
	return order
}
