package jsonscan

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// skipString moves past the string at the cursor.
func (c *Cursor) skipString() {
	if c.loose && c.depth > 0 {
		c.skipLooseString()
	} else if c.at = stringEnd(c.text, c.at+1) + 1; c.at > len(c.text) {
		c.MarkCutShort()
	}
}

// skipLooseString ends a string at the first quote after which the JSON can go on.
// ONNX Runtime, PyTorch and trtexec all write names without escaping them.
func (c *Cursor) skipLooseString() {
	for i := c.at + 1; i < len(c.text); i++ {
		if c.text[i] != '"' {
			continue
		}
		rest := bytes.TrimLeft(c.text[i+1:], whitespace)
		if c.canFollowValue(rest) {
			c.at = i + 1
			return
		}
		if c.text[i-1] != '\\' && bytes.HasPrefix(rest, []byte(":")) {
			c.MarkExpected("one string") // this would swallow a member
			return
		}
	}
	c.MarkCutShort()
}

// canFollowValue reports whether rest can follow a value. At the end of the text, anything can.
func (c *Cursor) canFollowValue(rest []byte) bool {
	rest, comma := bytes.CutPrefix(rest, []byte(","))
	rest = bytes.TrimLeft(rest, whitespace)
	switch {
	case len(rest) == 0 || rest[0] == c.closers[c.depth-1] || opensComment(rest):
		return true
	case !comma || !c.inObject():
		return comma
	case rest[0] != '"':
		return false
	}
	_, rest, _ = bytes.Cut(rest[1:], []byte(`"`))
	rest = bytes.TrimLeft(rest, whitespace)
	return len(rest) == 0 || rest[0] == ':'
}

// Unquote returns a value's text without its quotes, if it has any, and with its escapes intact.
func Unquote(value []byte) []byte {
	if len(value) >= 2 && value[0] == '"' {
		return value[1 : len(value)-1]
	}
	return value
}

// String returns what a value says, with null as empty.
func String(value []byte) string {
	if string(value) == "null" {
		return ""
	}
	return Unescape(Unquote(value))
}

// Unescape returns what the inside of a JSON string says.
func Unescape(text []byte) string { return string(AppendUnescaped(nil, text)) }

// AppendUnescaped appends the inside of a JSON string. One bad escape shows that the writer
// escaped nothing, as in "C:\models\new", so such a string is taken as it stands.
func AppendUnescaped(out, text []byte) []byte {
	start := len(out)
	for rest := text; ; {
		before, after, found := bytes.Cut(rest, []byte(`\`))
		if out = append(out, before...); !found {
			return out
		}
		r, size := decodeEscape(after)
		if size == 0 {
			return append(out[:start], text...)
		}
		out, rest = utf8.AppendRune(out, r), after[size:]
	}
}

// decodeEscape decodes what follows a backslash. The size is 0 if that is no escape.
func decodeEscape(text []byte) (r rune, size int) {
	if len(text) == 0 {
		return 0, 0
	}
	if i := strings.IndexByte(`"\/bfnrt`, text[0]); i >= 0 {
		return rune("\"\\/\b\f\n\r\t"[i]), 1
	}
	r, ok := codeUnit(text)
	if !ok {
		return 0, 0
	}
	if second, paired := bytes.CutPrefix(text[5:], []byte(`\`)); paired {
		low, _ := codeUnit(second)
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, 11
		}
	}
	return r, 5
}

// codeUnit reads "u00b5".
func codeUnit(text []byte) (rune, bool) {
	if len(text) < 5 || text[0] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(text[1:5]), 16, 16)
	return rune(unit), err == nil
}
