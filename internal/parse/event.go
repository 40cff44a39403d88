package parse

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// event is one record of the Trace Event Format. Its fields are the text of the file, without
// quotes, and are valid until the next event: most events need few of them decoded.
type event struct {
	name, cat, phase []byte
	pid, tid         []byte
	ts, dur, tdur    []byte
	args, other      []byte
}

// eventFile streams a bare array of events, or an object that has them in traceEvents.
type eventFile struct {
	*stream
	event
	// member, if set, is shown the name of each member beside traceEvents before its value.
	// It reports whether it has read the value.
	member func(key string) bool
	// likelyArgs, if set, is an object that the next event may have for its args.
	// Comparing it is ten times as fast as finding where they end.
	likelyArgs []byte

	wrapped bool // the events are in an object
	ending  ending
	leads   [12]lead // of the last event, by position
	inner   cursor   // for args
}

// ending says how much of the end of a file is missing.
type ending int

const (
	closed        ending = iota
	afterEvents          // only what follows the list of events
	betweenEvents        // the list's bracket, and perhaps events
	insideEvent
)

func (in *input) events() *eventFile { return &eventFile{stream: in.stream()} }

// hasEvents reports whether the head looks like the Trace Event Format.
func (in *input) hasEvents() bool {
	return in.hasKey("traceEvents") || in.isJSONArray() && in.hasMember("ph", `"`)
}

// read calls each for every event of one JSON document. A file that ends among its events is no
// error here, since what that means depends on the format: see f.ending.
func (f *eventFile) read(each func() error) error {
	var err error
	if f.wrapped = f.look() == '{'; f.wrapped {
		err = f.readObject(each)
	} else {
		err = f.readList(each)
	}
	if err != nil || f.ending == insideEvent {
		return err
	}
	return f.err()
}

// readAll is read for a file that holds one document and loses too much if cut inside it.
func (f *eventFile) readAll(each func() error) error {
	if err := f.read(each); err != nil {
		return err
	}
	if !f.atEnd() {
		f.expected("the end of the file")
	}
	if f.ending != closed {
		f.in.warn(unclosedWarning)
	}
	return f.err()
}

func (f *eventFile) readObject(each func() error) error {
	found := false
	unclosed, err := f.items('{', func(key []byte) error {
		if string(key) == "traceEvents" {
			found = true
			return f.readList(each)
		}
		if f.member == nil || !f.member(string(key)) {
			f.skip()
		}
		return nil
	})
	switch {
	case unclosed && !found:
		f.ranOut()
	case unclosed:
		f.ending = max(f.ending, afterEvents)
	case err == nil && f.ok() && !found:
		return f.in.fail(0, "the file has no list of events in traceEvents", checkFile)
	}
	return err
}

func (f *eventFile) readList(each func() error) error {
	scan := f.scan
	unclosed, err := f.items('[', func([]byte) error {
		if !f.step(scan) {
			if f.fault.short {
				f.ending = insideEvent
			}
			return nil
		}
		if err := each(); err != nil {
			return err
		}
		return f.in.err
	})
	if unclosed {
		f.ending = betweenEvents
	}
	return err
}

// lead is the text in front of a member's value, such as `, "dur" : `, and the field that it fills.
type lead struct {
	text  []byte
	field *[]byte
}

// scan reads the event at the cursor. Events are nearly always laid out like the one before, so
// it tries that one's leads first, and reads a member's name only where they differ.
func (f *eventFile) scan() {
	c := &f.cursor
	f.event = event{}
	c.open('{')
	for i := 0; c.ok(); i++ {
		l := &f.leads[min(i, len(f.leads)-1)]
		if start := c.at; l.field != nil && bytes.HasPrefix(c.text[start:], l.text) {
			c.at, c.fresh = start+len(l.text), false
		} else if c.next() {
			l.field = f.fieldFor(c.key())
			if c.peek(); c.at == len(c.text) {
				l.field = nil
				c.ranOut()
				return
			}
			l.text = append(l.text[:0], c.text[start:c.at]...)
		} else {
			return
		}
		switch rest := c.text[c.at:]; {
		case l.field != &f.args:
			*l.field = unquoted(c.value())
		case len(f.likelyArgs) > 0 && bytes.HasPrefix(rest, f.likelyArgs):
			f.args, c.at = rest[:len(f.likelyArgs)], c.at+len(f.likelyArgs)
		default:
			f.args = c.value()
		}
	}
}

func (e *event) fieldFor(key []byte) *[]byte {
	switch string(key) {
	case "name":
		return &e.name
	case "cat":
		return &e.cat
	case "ph":
		return &e.phase
	case "pid":
		return &e.pid
	case "tid":
		return &e.tid
	case "ts":
		return &e.ts
	case "dur":
		return &e.dur
	case "tdur":
		return &e.tdur
	case "args":
		return &e.args
	}
	return &e.other
}

// pickArgs sets values[i] to the text of the event's argument keys[i], or to nil.
func (f *eventFile) pickArgs(keys []string, values [][]byte) error {
	if !bytes.HasPrefix(f.args, []byte("{")) {
		clear(values)
		return nil
	}
	if f.inner.pickFrom(f.args, keys, values) {
		return nil
	}
	cause, cure := f.inner.explain()
	return f.fail("in the args of "+diag.Quote(f.name)+", "+cause, cure)
}

// span returns the start and duration of the event. Thread time stands in for a missing duration.
func (f *eventFile) span() (s span, err error) {
	if s.start, err = f.start(); err != nil {
		return s, err
	}
	text := f.dur
	if text == nil {
		text = f.tdur
	}
	var ok bool
	if s.dur, ok = thousandths(text); !ok || s.dur < 0 {
		return s, f.badTime("dur", text)
	}
	return s, nil
}

func (f *eventFile) start() (int64, error) {
	start, ok := thousandths(f.ts)
	if !ok {
		return 0, f.badTime("ts", f.ts)
	}
	return start, nil
}

func (f *eventFile) badTime(field string, text []byte) error {
	if text == nil {
		return f.fail(fmt.Sprintf("event %s has no %q", diag.Quote(f.name), field), recordAgain)
	}
	return f.fail(fmt.Sprintf("event %s has the %q %s, which cannot be a time in microseconds", diag.Quote(f.name), field, diag.Quote(text)), recordAgain)
}

// maxTimestamp, in microseconds, is the year 2112. Two of them in nanoseconds add up within an int64.
const maxTimestamp = 4.5e15

// thousandths parses microseconds into whole nanoseconds. A float64 cannot hold a timestamp to the
// nanosecond, and would misjudge which events nest.
func thousandths(text []byte) (int64, bool) {
	var n int64
	i := 0
	for ; i < len(text) && text[i]-'0' <= 9 && n <= maxTimestamp; i++ {
		n = 10*n + int64(text[i]-'0')
	}
	if i > 0 && n <= maxTimestamp {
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
	v, err := strconv.ParseFloat(string(text), 64) // a sign or an exponent
	return int64(math.Round(v * 1000)), err == nil && math.Abs(v) <= maxTimestamp
}
