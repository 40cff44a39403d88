// Package jsonscan reads the almost-JSON that profilers write: with comments, trailing commas, NaN
// and unescaped quotes.
//
// For detection, HasKey and its relatives search the head of a file. A small file is decoded whole by
// Decode, which repairs it and hands it to a strict decoder. A large file is read with a Stream,
// which moves a Cursor over a window of the file and allocates nothing.
package jsonscan

import (
	"bytes"
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
)

// Cursor walks the not-quite-JSON that profilers write, in memory and without allocating:
//
//	for c.Open('{'); c.Next(); {
//		key, value := c.Key(), c.Value()
//	}
//
// It accepts comments, trailing commas, bare words such as NaN, and any byte in a string.
// After a fault every method returns at once, so a caller checks once, at the end.
//
// A strict decoder behind a repairing reader would do the same at a fifth of the speed.
type Cursor struct {
	text []byte
	position
	// loose lets a string hold unescaped quotes, or end in a backslash. That involves guessing, so it is
	// used only for a second try at text that failed without it.
	loose   bool
	fault   fault
	closers [source.MaxJSONDepth]byte // the bracket that ends each open array or object
}

type position struct {
	at         int
	depth      int
	justOpened bool // the last token was an opening bracket, so no comma is expected
}

// fault is why a cursor stopped; the zero value is none.
type fault struct {
	at    int
	want  string // what was expected there
	short bool   // the text ended first
	deep  bool   // it nests past MaxJSONDepth
}

// OK reports whether the cursor has no fault.
func (c *Cursor) OK() bool { return c.fault.want == "" }

// MarkExpected stops the cursor with a fault: want was expected at its position.
func (c *Cursor) MarkExpected(want string) {
	if c.OK() {
		c.fault = fault{at: c.at, want: want, short: c.at >= len(c.text), deep: c.depth == source.MaxJSONDepth}
	}
	c.at = len(c.text)
}

// MarkCutShort stops the cursor with the fault that the text ended too early.
func (c *Cursor) MarkCutShort() {
	c.at = len(c.text)
	c.MarkExpected("more")
}

// Explain gives the cause and the cure of the fault.
func (c *Cursor) Explain() (cause, cure string) {
	switch {
	case c.fault.short:
		return "the JSON is cut short", "check that the profiler finished and that the whole file was copied"
	case c.fault.deep:
		return fmt.Sprintf("the JSON nests deeper than the limit of %d levels", source.MaxJSONDepth), source.CheckFile
	}
	found := textscan.FirstLine(c.text[c.fault.at:])
	return fmt.Sprintf("the JSON is broken: found %s where %s should be", diag.Quote(found), c.fault.want), source.RecordAgain
}

// readOrRetryLoosely runs read and, if that fails, runs it again in loose mode. If both fail, the first
// fault is kept, unless the text is not complete and the second try ran out of it.
func (c *Cursor) readOrRetryLoosely(read func(), complete bool) {
	start := c.position
	if read(); c.OK() || c.fault.short && !complete {
		return
	}
	first := c.fault
	c.position, c.fault, c.loose = start, fault{}, true
	read()
	if c.loose = false; !c.OK() && (complete || !c.fault.short) {
		c.fault = first
	}
}

// Peek moves past white space and comments, and returns the next byte, or 0 at the end.
func (c *Cursor) Peek() byte {
	text, i := c.text, c.at
	for ; i < len(text); i++ {
		switch b := text[i]; {
		case b > ' ' && b != '/' && b != zeroWidthSpace[0]:
			c.at = i
			return b
		case b != ' ' && b != '\n' && b != '\r' && b != '\t':
			return c.peekPastComment(i)
		}
	}
	c.at = i
	return 0
}

func (c *Cursor) peekPastComment(i int) byte {
	rest := skipFiller(c.text[i:])
	if len(rest) == 0 || string(rest) == "/" {
		c.at = len(c.text)
		return 0
	}
	c.at = len(c.text) - len(rest)
	return rest[0]
}

// Open enters an object or array, which must begin with the given bracket.
func (c *Cursor) Open(bracket byte) {
	if c.Peek() != bracket || c.depth == source.MaxJSONDepth {
		c.MarkExpected(`"` + string(bracket) + `"`)
		return
	}
	c.closers[c.depth] = bracket + 2 // in ASCII, ']' is '['+2 and '}' is '{'+2
	c.at, c.depth, c.justOpened = c.at+1, c.depth+1, true
}

// Next moves to the next member or element, or past the closing bracket if there is none.
func (c *Cursor) Next() bool {
	if !c.OK() {
		return false
	}
	b, closer := c.Peek(), c.closers[c.depth-1]
	if b == ',' && !c.justOpened {
		c.at++
		b = c.Peek()
	} else if b != closer && !c.justOpened {
		c.MarkExpected(`"," or "` + string(closer) + `"`)
	}
	c.justOpened = false
	switch {
	case c.at == len(c.text):
		c.MarkCutShort()
		return false
	case b == closer:
		c.at, c.depth = c.at+1, c.depth-1
		return false
	}
	return true
}

func (c *Cursor) inObject() bool { return c.depth > 0 && c.closers[c.depth-1] == '}' }

// Key reads a member's name and its colon. The name is as written, without its quotes.
func (c *Cursor) Key() []byte {
	if c.Peek() != '"' {
		c.MarkExpected("a name in double quotes")
		return nil
	}
	start, end := c.at+1, stringEnd(c.text, c.at+1)
	if c.at = min(end+1, len(c.text)); c.Peek() != ':' {
		c.MarkExpected(`":"`)
		return nil
	}
	c.at++
	return c.text[start:end]
}

// Value reads any value and returns its text. A string keeps its quotes.
func (c *Cursor) Value() []byte {
	b := c.Peek()
	start := c.at
	switch b {
	case '"':
		c.skipString()
	case '{', '[':
		if c.loose || !c.skipPlain() {
			c.skipNested()
		}
	default:
		c.skipWord()
	}
	if !c.OK() {
		return nil
	}
	return c.text[start:c.at]
}

// skipNested moves past a value, token by token.
func (c *Cursor) skipNested() {
	b := c.Peek()
	if b != '{' && b != '[' {
		c.Value()
		return
	}
	for c.Open(b); c.Next(); c.skipNested() {
		if b == '{' {
			c.Key()
		}
	}
}

var isWordByte = func() (set [256]bool) {
	for _, b := range "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+-._#()" {
		set[b] = true
	}
	return set
}()

// skipWord moves past a number, true, false, null, or a word such as NaN, N/A or -nan(ind).
// A member's word may be empty: PyTorch has written `"Process Group Name": ,`.
func (c *Cursor) skipWord() {
	text, i := c.text, c.at
	for i < len(text) && (isWordByte[text[i]] || text[i] == '/' && !opensComment(text[i:])) {
		i++
	}
	switch {
	case i == len(text): // the rest of a number may be missing
		c.MarkCutShort()
	case i == c.at && (!c.inObject() || text[i] != ',' && text[i] != '}'):
		c.MarkExpected("a value")
	default:
		c.at = i
	}
}

func opensComment(text []byte) bool {
	return len(text) > 1 && text[0] == '/' && (text[1] == '/' || text[1] == '*')
}

// Pick sets values[i] to the text of an object's member keys[i], or to nil, and reports
// whether the object could be read.
func (c *Cursor) Pick(object []byte, keys []string, values [][]byte) bool {
	c.Reset(object)
	c.readOrRetryLoosely(func() {
		clear(values)
		for c.Open('{'); c.Next(); {
			key, value := c.Key(), c.Value()
			for i := range keys {
				if string(key) == keys[i] {
					values[i] = value
				}
			}
		}
	}, true)
	return c.OK()
}

// Reset starts the cursor on a new text.
func (c *Cursor) Reset(text []byte) {
	c.text, c.position, c.fault = text, position{}, fault{}
}

// NewCursor returns a cursor at the start of text.
func NewCursor(text []byte) *Cursor { return &Cursor{text: text} }

// Rest returns the text from the cursor on.
func (c *Cursor) Rest() []byte { return c.text[c.at:] }

// Consume moves past prefix if the text continues with it. It lets a caller skip tokens that it has
// already parsed once, so prefix must leave the nesting depth as it is.
func (c *Cursor) Consume(prefix []byte) bool {
	if !bytes.HasPrefix(c.text[c.at:], prefix) {
		return false
	}
	c.at, c.justOpened = c.at+len(prefix), false
	return true
}

// CutShort reports whether the cursor stopped because the text ended too early.
func (c *Cursor) CutShort() bool { return c.fault.short }
