// Package safe makes untrusted text inert, so that it cannot control a terminal or issue commands
// in a workflow log.
package safe

import (
	"regexp"
	"strings"
	"sync"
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

// terminalCode is compiled on first use, as most runs never need it.
var terminalCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[\d;]*[A-Za-z]`) })

// StripTerminalCodes removes what a terminal would not have shown of captured output: the escape
// sequences for colours and the cursor, which Line would leave as stray characters, and zero bytes.
// The result is still untrusted.
func StripTerminalCodes(text string) string {
	// ONNX Runtime on Windows logs in UTF-16, which has a zero byte after each letter. A decoder cannot
	// be used: those lines have no byte-order mark, and share the pipe with the command's 8-bit output.
	text = strings.ReplaceAll(text, "\x00", "")
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return terminalCode().ReplaceAllString(text, "")
}
