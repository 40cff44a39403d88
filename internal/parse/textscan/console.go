package textscan

import (
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/safe"
)

const isoTimeExpr = `\d{4}-\d\d-\d\dT[\d:.]+Z`

// jobPrefix may repeat, as when a job runs a container.
var jobPrefix = lazy.Regexp(`^(?:(?:` + strings.Join([]string{
	`(?:[^\t]*\t[^\t]*\t\x{feff}?)?` + isoTimeExpr + `(?: [0-9a-f]{2}[OE]\+?)?`, // GitHub, where gh adds the job and step; GitLab adds a stream
	`\[` + isoTimeExpr + `\]|\d\d:\d\d:\d\d ?`,                                  // Jenkins
	`[\w.-]+ +\||#\d+ \d+\.\d+`,                                                 // docker compose and docker build
}, "|") + `)(?: |$))+`)

// WithoutJobPrefix removes what a CI service or a container tool puts before each line of a log.
func WithoutJobPrefix(line string) string { return line[len(jobPrefix().FindString(line)):] }

// ConsoleText returns a line of a log as the terminal showed it.
func ConsoleText(line []byte) string {
	return strings.ReplaceAll(safe.StripTerminalCodes(string(line)), "\u00a0", " ")
}
