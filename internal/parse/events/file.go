// Package events reads the Trace Event Format (Chrome's trace JSON), which several profilers write.
//
// A File streams the events. The reader keeps those that it needs as Spans, thread by thread, and
// adds them to a Tally, which makes a row for each name with a sample for each inference. A Budget
// stops the input when too much is kept.
package events

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

// Event is one record of the Trace Event Format. Its fields are the file's raw text without quotes, since
// most of them are never needed. They are valid until the next event is read.
type Event struct {
	Name, Cat, Phase []byte
	PID, TID         []byte
	ts, Dur, tdur    []byte
	Args, other      []byte
}

// File streams a bare array of events, or an object that has them in traceEvents.
type File struct {
	*jsonscan.Stream
	Event
	// OnMember, if set, is called with the name of each top-level member other than traceEvents, with the
	// cursor in front of its value. It reports whether it has consumed the value.
	OnMember func(key string) bool
	// LikelyArgs, if set, is the template that the next event's args probably fit. Match says if they did.
	LikelyArgs *Template
	Match      Match
	// Origin is added to every start, in nanoseconds. It lets a document follow another whose clock began anew.
	Origin int64

	Wrapped    bool // the events are in an object
	Ending     Ending
	prefixes   [12]memberPrefix // those of the last event, in order
	argsCursor jsonscan.Cursor  // reused by PickArgs and for templates
}

// Ending says how much of the end of a file is missing.
type Ending int

// The endings, from the least missing to the most.
const (
	Complete         Ending = iota
	CutAfterEvents          // only what follows the list of events is missing
	CutBetweenEvents        // the list's closing bracket is missing, and perhaps events too
	CutInsideEvent
)

// Open returns the events of the input, none of which has been read yet.
func Open(in *source.Input) *File { return &File{Stream: jsonscan.NewStream(in)} }

// InHead reports whether the head looks like the Trace Event Format.
func InHead(in *source.Input) bool {
	return jsonscan.HasKey(in, "traceEvents") || jsonscan.IsArray(in) && jsonscan.HasMember(in, "ph", `"`)
}

// ReadDocument calls each for every event of one JSON document. It does not fail on a file that ends
// among its events, since the format must decide what that means: see Ending.
func (f *File) ReadDocument(each func() error) error {
	var err error
	if f.Wrapped = f.Lookahead() == '{'; f.Wrapped {
		err = f.readObject(each)
	} else {
		err = f.readList(each)
	}
	if err != nil || f.Ending == CutInsideEvent {
		return err
	}
	return f.Err()
}

// ReadAll is ReadDocument for a file that must hold exactly one document. It warns if the end is missing.
func (f *File) ReadAll(each func() error) error {
	if err := f.ReadDocument(each); err != nil {
		return err
	}
	if !f.AtEnd() {
		f.MarkExpected("the end of the file")
	}
	if f.Ending != Complete {
		f.In.Warn(jsonscan.UnclosedWarning)
	}
	return f.Err()
}

func (f *File) readObject(each func() error) error {
	found := false
	unclosed, err := f.Items('{', func(key []byte) error {
		if string(key) == "traceEvents" {
			found = true
			return f.readList(each)
		}
		if f.OnMember == nil || !f.OnMember(string(key)) {
			f.Skip()
		}
		return nil
	})
	switch {
	case unclosed && !found:
		f.MarkCutShort()
	case unclosed:
		f.Ending = max(f.Ending, CutAfterEvents)
	case err == nil && f.OK() && !found:
		return f.In.Fail(0, "the file has no list of events in traceEvents", source.CheckFile)
	}
	return err
}

func (f *File) readList(each func() error) error {
	scan := f.scan
	unclosed, err := f.Items('[', func([]byte) error {
		if !f.Step(scan) {
			if f.CutShort() {
				f.Ending = CutInsideEvent
			}
			return nil
		}
		f.PID = jsonscan.Digits(f.PID) // readers compare it as text
		if err := each(); err != nil {
			return err
		}
		return f.In.Err
	})
	if unclosed {
		f.Ending = CutBetweenEvents
	}
	return err
}

// memberPrefix is the text in front of a member's value, such as `, "dur" : `, and the field that it fills.
type memberPrefix struct {
	text  []byte
	field *[]byte
}

// scan reads the event at the cursor. Events are nearly always laid out alike, so it first tries the
// member prefixes of the previous event, and parses a member's name only where that fails.
func (f *File) scan() {
	c := &f.Cursor
	f.Event, f.Match.Template = Event{}, nil
	c.Open('{')
	for i := 0; c.OK(); i++ {
		l := &f.prefixes[min(i, len(f.prefixes)-1)]
		if l.field == nil || !c.Consume(l.text) {
			before := c.Rest()
			if !c.Next() {
				return
			}
			l.field = f.fieldFor(c.Key())
			if c.Peek(); len(c.Rest()) == 0 {
				l.field = nil
				c.MarkCutShort()
				return
			}
			l.text = append(l.text[:0], before[:len(before)-len(c.Rest())]...)
		}
		if l.field == &f.Args {
			f.scanArgs()
		} else {
			*l.field = jsonscan.Unquote(c.Value())
		}
	}
}

func (f *File) scanArgs() {
	if t, rest := f.LikelyArgs, f.Rest(); t != nil {
		if n := t.match(rest, &f.argsCursor, &f.Match); n > 0 && f.Consume(rest[:n]) {
			f.Args, f.Match.Template = rest[:n], t
			return
		}
	}
	f.Args, f.Match.Template = f.Value(), nil
}

func (e *Event) fieldFor(key []byte) *[]byte {
	switch string(key) {
	case "name":
		return &e.Name
	case "cat":
		return &e.Cat
	case "ph":
		return &e.Phase
	case "pid":
		return &e.PID
	case "tid":
		return &e.TID
	case "ts":
		return &e.ts
	case "dur":
		return &e.Dur
	case "tdur":
		return &e.tdur
	case "args":
		return &e.Args
	}
	return &e.other
}

// PickArgs sets values[i] to the text of the event's argument keys[i], or to nil.
func (f *File) PickArgs(keys []string, values [][]byte) error {
	if !bytes.HasPrefix(f.Args, []byte("{")) {
		clear(values)
		return nil
	}
	if f.argsCursor.Pick(f.Args, keys, values) {
		return nil
	}
	cause, cure := f.argsCursor.Explain()
	return f.Fail("in the args of "+diag.Quote(f.Name)+", "+cause, cure)
}

// Span returns the event's start and duration. Thread time (tdur) is used if there is no duration.
func (f *File) Span() (s Span, err error) {
	if s.Start, err = f.Start(); err != nil {
		return s, err
	}
	text := f.Dur
	if text == nil {
		text = f.tdur
	}
	var ok bool
	if s.Dur, ok = ParseThousandths(text); !ok || s.Dur < 0 {
		return s, f.badTime("dur", text)
	}
	return s, nil
}

// Start returns the event's ts in nanoseconds.
func (f *File) Start() (int64, error) {
	start, ok := ParseThousandths(f.ts)
	if !ok {
		return 0, f.badTime("ts", f.ts)
	}
	return f.Origin + start, nil
}

func (f *File) badTime(field string, text []byte) error {
	if text == nil {
		return f.Fail(fmt.Sprintf("event %s has no %q", diag.Quote(f.Name), field), source.RecordAgain)
	}
	return f.Fail(fmt.Sprintf("event %s has the %q %s, which cannot be a time in microseconds", diag.Quote(f.Name), field, diag.Quote(text)), source.RecordAgain)
}

// MaxTimestamp is the year 2112 in microseconds. The sum of two such times in nanoseconds fits an int64.
const MaxTimestamp = 4.5e15

// ParseThousandths parses a decimal number into whole thousandths, such as microseconds into nanoseconds.
// A float64 cannot hold a timestamp to the nanosecond, and would get the nesting wrong.
func ParseThousandths(text []byte) (int64, bool) {
	var n int64
	i := 0
	for ; i < len(text) && text[i]-'0' <= 9 && n <= MaxTimestamp; i++ {
		n = 10*n + int64(text[i]-'0')
	}
	if i > 0 && n <= MaxTimestamp {
		n *= 1000
		if i < len(text) && text[i] == '.' {
			tenths := int64(0) // of a nanosecond
			for place := int64(1000); i+1 < len(text) && text[i+1]-'0' <= 9; i, place = i+1, place/10 {
				tenths += place * int64(text[i+1]-'0')
			}
			n, i = n+(tenths+5)/10, i+1
		}
		if i == len(text) {
			return n, true
		}
	}
	v, err := strconv.ParseFloat(string(text), 64) // it has a sign or an exponent, or is invalid
	return int64(math.Round(v * 1000)), err == nil && math.Abs(v) <= MaxTimestamp
}
