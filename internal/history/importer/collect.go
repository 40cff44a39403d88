package importer

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// collector holds a file's measurements until its end, and each text once.
type collector struct {
	commits    []Commit // in order of first appearance, like benchmarks
	benchmarks []*benchmark
	orders     [][]int32 // each suite's commits, oldest first
	empty      tally     // of measurements without a value
	notes      []string

	commitByID  map[string]int32
	bySuite     map[string]map[string]*benchmark
	conversions map[string]conversion
}

// benchmark is all that the file has under one name in one suite.
type benchmark struct {
	suite, name string
	series      []*series // one for each converted unit
	points      []point   // in the file's order
	order       []int32   // its commits, oldest first, if the file has no suites to give that
}

type series struct {
	name string // set by finish
	conversion
	direction
	turned bool // the file states both directions
}

// direction is the way in which a value gets better. If the file has not stated it, the unit decides.
type direction struct {
	better trace.Direction
	stated bool
}

type point struct {
	commit, record int32 // the record is the row or entry that holds the value
	value          float64
	series         *series
}

// tally counts the cases for one note, and keeps the first as an example.
type tally struct {
	count   int
	example string
}

func (t *tally) add(name, commit string) {
	if t.count++; t.count == 1 {
		if t.example = diag.Quote(name); commit != "" {
			t.example += " at " + diag.Quote(commit)
		}
	}
}

func newCollector() *collector {
	return &collector{commitByID: map[string]int32{}, bySuite: map[string]map[string]*benchmark{}, conversions: map[string]conversion{}}
}

func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// commit returns the index of a commit, which it adds if it is new.
func (c *collector) commit(id []byte) int32 {
	at, ok := c.commitByID[string(id)]
	if !ok {
		text := validText(string(id))
		if at, ok = c.commitByID[text]; !ok {
			at, c.commits = int32(len(c.commits)), append(c.commits, Commit{ID: text})
			c.commitByID[text] = at
		}
	}
	return at
}

// benchmark returns the benchmark of a name, which it adds if it is new.
func (c *collector) benchmark(suite string, name []byte) *benchmark {
	if b := c.bySuite[suite][string(name)]; b != nil {
		return b
	}
	if c.bySuite[suite] == nil {
		c.bySuite[suite] = map[string]*benchmark{}
	}
	text := validText(string(name))
	if c.bySuite[suite][text] == nil {
		b := &benchmark{suite: suite, name: text}
		c.bySuite[suite][text], c.benchmarks = b, append(c.benchmarks, b)
	}
	return c.bySuite[suite][text]
}

func (c *collector) add(b *benchmark, commit int32, record int, value float64, unit []byte, way direction) {
	to, ok := c.conversions[string(unit)]
	if !ok {
		to = conversionOf(string(unit))
		c.conversions[string(unit)] = to
	}
	i := slices.IndexFunc(b.series, func(s *series) bool { return strings.EqualFold(s.unit, to.unit) })
	if i < 0 {
		i, b.series = len(b.series), append(b.series, &series{conversion: to})
		if to.isRate {
			b.series[i].better = trace.Higher
		}
	}
	s := b.series[i]
	if way.stated {
		s.turned, s.direction = s.turned || s.stated && s.direction != way, way
	}
	b.points = append(b.points, point{commit, int32(record), value * to.scale, s})
}
