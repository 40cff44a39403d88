package jsonscan

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// skipString moves past the string at the cursor.
func (c *Cursor) skipString() {
	if c.loose && c.depth > 0 {
		c.skipLooseString()
	} else if c.at = stringEnd(c.text, c.at+1) + 1; c.at > len(c.text) {
		c.MarkCutShort()
	}
}

// skipLooseString ends a string at the first quote that is followed by plausible JSON. ONNX Runtime,
// PyTorch and trtexec all write names without escaping them.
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
			c.MarkExpected("one string") // going on would take the next member into the string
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

// Digits returns the text of a whole number without quotes, and without the ".0" that a script may have
// added when it rewrote the file.
func Digits(value []byte) []byte { return bytes.TrimSuffix(Unquote(value), []byte(".0")) }

// String returns the decoded text of a value, or "" for null.
func String(value []byte) string {
	if string(value) == "null" {
		return ""
	}
	return Unescape(Unquote(value))
}

// Unescape decodes the text between a JSON string's quotes.
func Unescape(text []byte) string { return string(AppendUnescaped(nil, text)) }

// AppendUnescaped is Unescape that appends to out. A string that is not valid JSON, such as "C:\models
// ew", comes from a writer that escapes nothing, so it is taken literally.
func AppendUnescaped(out, text []byte) []byte {
	if bytes.IndexByte(text, '\\') >= 0 {
		var decoded string
		if json.Unmarshal([]byte(`"`+string(text)+`"`), &decoded, jsontext.AllowInvalidUTF8(true)) == nil {
			return append(out, decoded...)
		}
	}
	return append(out, text...)
}
