package jsonscan

import (
	"bytes"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
)

// IsJSON reports whether the head starts a JSON object, or an array of objects, arrays or strings. It is
// false for a log whose lines begin with "[INFO]" or "[12:00]".
func IsJSON(in *source.Input) bool {
	text := skipFiller(in.Head)
	if in.Binary || len(text) == 0 || text[0] != '{' && text[0] != '[' {
		return false
	}
	next := skipFiller(text[1:])
	return len(next) == 0 || strings.IndexByte(`"{}[]`, next[0]) >= 0
}

// IsArray reports whether the head opens a JSON array.
func IsArray(in *source.Input) bool { return IsJSON(in) && skipFiller(in.Head)[0] == '[' }

// HasKey reports whether the head is JSON with a member of this name, at any depth.
func HasKey(in *source.Input, key string) bool { return HasMember(in, key, "") }

// HasValue is HasKey for a member that holds one of the given strings.
func HasValue(in *source.Input, key string, values ...string) bool {
	for _, value := range values {
		if HasMember(in, key, `"`+value+`"`) {
			return true
		}
	}
	return false
}

// HasMember is HasKey for a member whose JSON text begins with prefix.
func HasMember(in *source.Input, key, prefix string) bool {
	quoted := []byte(`"` + key + `"`)
	for rest, found := in.Head, IsJSON(in); found; {
		_, rest, found = bytes.Cut(rest, quoted)
		var isKey bool
		rest, isKey = bytes.CutPrefix(skipFiller(rest), []byte(":"))
		if rest = skipFiller(rest); isKey && bytes.HasPrefix(rest, []byte(prefix)) {
			return true
		}
	}
	return false
}

const whitespace = " \t\r\n"

// zeroWidthSpace is white space between tokens, as in JavaScript. It is what a byte-order mark becomes
// inside a text: where files were joined, or a tool added a second mark.
const zeroWidthSpace = "\uFEFF"

// skipFiller returns text without its leading white space and comments.
func skipFiller(text []byte) []byte {
	for {
		text = bytes.TrimLeft(text, whitespace)
		switch {
		case bytes.HasPrefix(text, []byte(zeroWidthSpace)):
			text = text[len(zeroWidthSpace):]
		case bytes.HasPrefix(text, []byte("//")):
			text = text[len(textscan.FirstLine(text)):]
		case bytes.HasPrefix(text, []byte("/*")):
			_, text, _ = bytes.Cut(text[2:], []byte("*/"))
		default:
			return text
		}
	}
}
