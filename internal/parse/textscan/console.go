package textscan

import (
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/safe"
)

var jobTime = lazy.Regexp(`^\d{4}-\d\d-\d\dT[\d:.]+Z ?`)

// WithoutJobTime removes the time that a CI service puts before each line of a job's log.
func WithoutJobTime(line string) string { return line[len(jobTime().FindString(line)):] }

// ConsoleText returns a line of a log as the terminal showed it.
func ConsoleText(line []byte) string {
	return strings.ReplaceAll(safe.StripTerminalCodes(string(line)), "\u00a0", " ")
}
