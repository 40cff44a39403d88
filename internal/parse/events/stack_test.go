package events

import (
	"maps"
	"testing"
)

func TestStackGivesSelfTimes(t *testing.T) {
	got := map[string]int64{}
	stack := Stack[string]{Budget: &Budget{}, Done: func(_ Span, name string, self int64) { got[name] = self }}
	for _, c := range []struct {
		name, parent string
		start, dur   int64
	}{
		{"outer", "", 0, 100},
		{"middle", "outer", 10, 50},
		{"inner", "middle", 20, 30},
		{"sibling", "outer", 60, 15},
		{"next", "", 100, 5},
		{"overruns", "next", 101, 9},
	} {
		span := Span{Start: c.start, Dur: c.dur}
		if parent, _ := stack.Parent(func(outer Span, _ string) bool { return span.Start < outer.End() }); parent != c.parent {
			t.Errorf("%s is inside %q, want %q", c.name, parent, c.parent)
		}
		stack.Add(span, c.name, true)
	}
	stack.Close()
	if want := map[string]int64{"outer": 35, "middle": 20, "inner": 30, "sibling": 15, "next": 0, "overruns": 9}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
