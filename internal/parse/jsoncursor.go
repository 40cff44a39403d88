package parse

import (
	"bytes"
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// cursor walks the not-quite-JSON that profilers write, in memory and without allocating:
//
//	for c.open('{'); c.next(); {
//		key, value := c.key(), c.value()
//	}
//
// It accepts comments, trailing commas, bare words such as NaN, and any byte in a string.
// After a fault every method returns at once, so a caller checks once, at the end.
//
// A strict decoder behind a repairing reader would do the same at a fifth of the speed.
type cursor struct {
	text []byte
	position
	// loose lets a string hold raw quotes, or end in a backslash. That takes guessing, so it is
	// only for a second try at text that failed without it.
	loose   bool
	fault   fault
	closers [maxDepth]byte // the bracket that ends each open array or object
}

type position struct {
	at    int
	depth int
	fresh bool // just after an opening bracket, where no comma is due
}

// fault is why a cursor stopped; the zero value is none.
type fault struct {
	at    int
	want  string // what should stand there
	short bool   // the text ended first
	deep  bool   // it nests past maxDepth
}

func (c *cursor) ok() bool { return c.fault.want == "" }

// expected stops the cursor at its position.
func (c *cursor) expected(want string) {
	if c.ok() {
		c.fault = fault{at: c.at, want: want, short: c.at >= len(c.text), deep: c.depth == maxDepth}
	}
	c.at = len(c.text)
}

// ranOut stops the cursor for want of more text.
func (c *cursor) ranOut() {
	c.at = len(c.text)
	c.expected("more")
}

// explain gives the cause and the cure of the fault.
func (c *cursor) explain() (cause, cure string) {
	switch {
	case c.fault.short:
		return "the JSON is cut short", "check that the profiler finished and that the whole file was copied"
	case c.fault.deep:
		return fmt.Sprintf("the JSON nests deeper than the limit of %d levels", maxDepth), checkFile
	}
	found, _, _ := bytes.Cut(c.text[c.fault.at:], []byte("\n"))
	return fmt.Sprintf("the JSON is broken: found %s where %s should be", diag.Quote(bytes.TrimSuffix(found, []byte("\r"))), c.fault.want), recordAgain
}

// attempt runs read and, if that fails, runs it again loosely. A second failure leaves the
// first one's fault, unless more text might help.
func (c *cursor) attempt(read func(), complete bool) {
	start := c.position
	if read(); c.ok() || c.fault.short && !complete {
		return
	}
	first := c.fault
	c.position, c.fault, c.loose = start, fault{}, true
	read()
	if c.loose = false; !c.ok() && (complete || !c.fault.short) {
		c.fault = first
	}
}

// peek moves past white space and comments, and returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	text, i := c.text, c.at
	for ; i < len(text); i++ {
		switch b := text[i]; {
		case b > ' ' && b != '/':
			c.at = i
			return b
		case b != ' ' && b != '\n' && b != '\r' && b != '\t':
			return c.peekPastComment(i)
		}
	}
	c.at = i
	return 0
}

func (c *cursor) peekPastComment(i int) byte {
	rest := skipFiller(c.text[i:])
	if len(rest) == 0 || string(rest) == "/" {
		c.at = len(c.text)
		return 0
	}
	c.at = len(c.text) - len(rest)
	return rest[0]
}

// open enters an object or array, which must begin with the given bracket.
func (c *cursor) open(bracket byte) {
	if c.peek() != bracket || c.depth == maxDepth {
		c.expected(`"` + string(bracket) + `"`)
		return
	}
	c.closers[c.depth] = bracket + 2 // true of both kinds in ASCII
	c.at, c.depth, c.fresh = c.at+1, c.depth+1, true
}

// next moves to the next member or element, or past the closing bracket if there is none.
func (c *cursor) next() bool {
	if !c.ok() {
		return false
	}
	b, closer := c.peek(), c.closers[c.depth-1]
	if b == ',' && !c.fresh {
		c.at++
		b = c.peek()
	} else if b != closer && !c.fresh {
		c.expected(`"," or "` + string(closer) + `"`)
	}
	c.fresh = false
	switch {
	case c.at == len(c.text):
		c.ranOut()
		return false
	case b == closer:
		c.at, c.depth = c.at+1, c.depth-1
		return false
	}
	return true
}

func (c *cursor) inObject() bool { return c.depth > 0 && c.closers[c.depth-1] == '}' }

// key reads a member's name and its colon. The name is as written, without its quotes.
func (c *cursor) key() []byte {
	if c.peek() != '"' {
		c.expected("a name in double quotes")
		return nil
	}
	start, end := c.at+1, stringEnd(c.text, c.at+1)
	if c.at = min(end+1, len(c.text)); c.peek() != ':' {
		c.expected(`":"`)
		return nil
	}
	c.at++
	return c.text[start:end]
}

// value reads any value and returns its text, a string with its quotes.
func (c *cursor) value() []byte {
	b := c.peek()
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
	if !c.ok() {
		return nil
	}
	return c.text[start:c.at]
}

// skipNested moves past a value, token by token.
func (c *cursor) skipNested() {
	b := c.peek()
	if b != '{' && b != '[' {
		c.value()
		return
	}
	for c.open(b); c.next(); c.skipNested() {
		if b == '{' {
			c.key()
		}
	}
}

var inWord = func() (set [256]bool) {
	for _, b := range "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+-._#()" {
		set[b] = true
	}
	return set
}()

// skipWord moves past a number, true, false, null, or a word such as NaN, N/A or -nan(ind).
// A member's word may be empty: PyTorch has written `"Process Group Name": ,`.
func (c *cursor) skipWord() {
	text, i := c.text, c.at
	for i < len(text) && (inWord[text[i]] || text[i] == '/' && !opensComment(text[i:])) {
		i++
	}
	switch {
	case i == len(text): // the rest of a number may be missing
		c.ranOut()
	case i == c.at && (!c.inObject() || text[i] != ',' && text[i] != '}'):
		c.expected("a value")
	default:
		c.at = i
	}
}

func opensComment(text []byte) bool {
	return len(text) > 1 && text[0] == '/' && (text[1] == '/' || text[1] == '*')
}

// pickFrom sets values[i] to the text of an object's member keys[i], or to nil, and reports
// whether the object could be read.
func (c *cursor) pickFrom(object []byte, keys []string, values [][]byte) bool {
	c.reset(object)
	c.attempt(func() {
		clear(values)
		for c.open('{'); c.next(); {
			key, value := c.key(), c.value()
			for i := range keys {
				if string(key) == keys[i] {
					values[i] = value
				}
			}
		}
	}, true)
	return c.ok()
}

// reset starts the cursor on a new text.
func (c *cursor) reset(text []byte) {
	c.text, c.position, c.fault = text, position{}, fault{}
}
