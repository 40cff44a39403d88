package parse

import (
	"bytes"
	"strings"
)

// isJSON reports whether the head opens a JSON object, or an array of other than bare values.
// A log whose lines begin "[INFO]" or "[12:00]" does not.
func (in *input) isJSON() bool {
	text := skipFiller(in.head)
	if in.binary || len(text) == 0 || text[0] != '{' && text[0] != '[' {
		return false
	}
	next := skipFiller(text[1:])
	return len(next) == 0 || strings.IndexByte(`"{}[]`, next[0]) >= 0
}

// isJSONArray reports whether the head opens a JSON array.
func (in *input) isJSONArray() bool { return in.isJSON() && skipFiller(in.head)[0] == '[' }

// hasKey reports whether the head is JSON with a member of this name, at any depth.
func (in *input) hasKey(key string) bool { return in.hasMember(key, "") }

// hasValue is hasKey for a member that holds one of the given strings.
func (in *input) hasValue(key string, values ...string) bool {
	for _, value := range values {
		if in.hasMember(key, `"`+value+`"`) {
			return true
		}
	}
	return false
}

// hasMember is hasKey for a member whose JSON text begins with prefix.
func (in *input) hasMember(key, prefix string) bool {
	quoted := []byte(`"` + key + `"`)
	for rest, found := in.head, in.isJSON(); found; {
		_, rest, found = bytes.Cut(rest, quoted)
		var isKey bool
		rest, isKey = bytes.CutPrefix(skipFiller(rest), []byte(":"))
		if rest = skipFiller(rest); isKey && bytes.HasPrefix(rest, []byte(prefix)) {
			return true
		}
	}
	return false
}

const jsonSpace = " \t\r\n"

// skipFiller returns text without its leading white space and comments.
func skipFiller(text []byte) []byte {
	for {
		text = bytes.TrimLeft(text, jsonSpace)
		switch {
		case bytes.HasPrefix(text, []byte("//")):
			_, text, _ = bytes.Cut(text, []byte("\n"))
		case bytes.HasPrefix(text, []byte("/*")):
			_, text, _ = bytes.Cut(text[2:], []byte("*/"))
		default:
			return text
		}
	}
}
