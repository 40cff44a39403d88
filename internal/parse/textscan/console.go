package textscan

import (
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// ConsoleText returns a line of a log as the terminal showed it.
func ConsoleText(line []byte) string {
	return strings.ReplaceAll(safe.StripTerminalCodes(string(line)), "\u00a0", " ")
}
