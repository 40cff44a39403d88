// Package safe makes untrusted text inert, so that it cannot control a terminal or issue commands
// in a workflow log.
package safe

import (
	"strings"
	"unicode"
)

// Line returns text as one inert line. Control characters and those that reorder text become
// U+FFFD, or a space if they were white space. The two forms of workflow command are broken up:
// "##[" anywhere, and "::" at the start.
func Line(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case ' ' <= r && r <= '~': // the common case, and much faster than the Unicode tables
		case r == '\t' || r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
	text = strings.ReplaceAll(text, "##[", "## [")
	if strings.HasPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), "::") {
		text = strings.Replace(text, "::", ": :", 1)
	}
	return text
}
