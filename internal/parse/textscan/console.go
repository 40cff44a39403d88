package textscan

import (
	"strings"
)

// terminalCodes are the colours and stray NULs in a captured console.
var terminalCodes = NewPattern(`\x1b\[[\d;]*[A-Za-z]|\x00`)

// ConsoleText returns a line of a log as the terminal showed it.
func ConsoleText(line []byte) string {
	text := string(line)
	if strings.ContainsAny(text, "\x1b\x00") {
		text = terminalCodes().ReplaceAllString(text, "")
	}
	return strings.ReplaceAll(text, "\u00a0", " ")
}
