package events

import (
	"bytes"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
)

// Template is the text of an event's args, with a hole for each value that may differ the next time.
// Comparing with it is ten times as fast as scanning for the end of the args, and finds those values
// without reading any key.
type Template struct {
	text  []byte
	holes [MaxHoles]hole // in order of position
	count uint8
}

// MaxHoles is how many values a Template can pick.
const MaxHoles = 6

type hole struct {
	index    uint8 // in the values given to Set
	from, to uint16
}

// Size returns the bytes that the template's text takes.
func (t *Template) Size() int { return cap(t.text) }

// Set makes the template from args. Each value is a part of args, as PickArgs gives it, or nil.
func (t *Template) Set(args []byte, values *[MaxHoles][]byte) {
	t.text, t.count = t.text[:0], 0
	if len(args) > math.MaxUint16 || !bytes.HasPrefix(args, []byte("{")) {
		return
	}
	t.text = append(t.text, args...)
	for i, value := range values {
		if len(value) > 0 {
			from := cap(args) - cap(value)
			t.holes[t.count] = hole{uint8(i), uint16(from), uint16(from + len(value))}
			t.count++
		}
	}
	slices.SortFunc(t.holes[:t.count], func(a, b hole) int { return int(a.from) - int(b.from) })
}

// Match is how an event's args fit a Template.
type Match struct {
	Template *Template // nil if they fit none
	Changed  uint      // has bit i set if value i differs from the template's
	// Values are in the order given to Set. They are only valid if one of them has changed.
	Values [MaxHoles][]byte
}

// match returns the length of the args at the start of text, or 0 if they do not fit the template.
func (t *Template) match(text []byte, c *jsonscan.Cursor, m *Match) int {
	if m.Changed = 0; bytes.HasPrefix(text, t.text) {
		return len(t.text)
	}
	clear(m.Values[:])
	c.Reset(text)
	done, restFits := 0, false // done counts bytes of the template
	for _, h := range t.holes[:t.count] {
		was := t.text[h.from:h.to]
		if restFits {
			m.Values[h.index] = c.Rest()[int(h.from)-done : int(h.to)-done]
			continue
		}
		if !c.Consume(t.text[done:h.from]) {
			return 0
		}
		value := c.Value()
		if m.Values[h.index], done = value, int(h.to); !bytes.Equal(value, was) {
			m.Changed |= 1 << h.index
			restFits = bytes.HasPrefix(c.Rest(), t.text[done:])
		}
	}
	if !restFits {
		return 0
	}
	return len(text) - len(c.Rest()) + len(t.text) - done
}
