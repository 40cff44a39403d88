package github

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// GitHub's limits for one step.
const (
	maxAnnotations     = 10 // of each severity
	maxAnnotationBytes = 4000
	maxTitleBytes      = 250
	maxSummaryBytes    = 1 << 20
)

// Severity is the kind of an annotation.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Notice  Severity = "notice"
)

// Runner implements the Actions runner's protocol: workflow commands in the log, and the files that
// the runner names in the environment.
// Outside a job, it writes no files and its annotations are plain lines.
type Runner struct {
	log         io.Writer
	inJob       bool
	outputPath  string
	summaryPath string
	annotated   map[Severity]int
}

// NewRunner returns a Runner that writes its commands to log. The runner reads both of a step's
// streams, so log can be standard error, which leaves standard output to the report.
func NewRunner(getenv func(string) string, log io.Writer) *Runner {
	return &Runner{
		log:         log,
		inJob:       getenv("GITHUB_ACTIONS") == "true",
		outputPath:  getenv("GITHUB_OUTPUT"),
		summaryPath: getenv("GITHUB_STEP_SUMMARY"),
		annotated:   map[Severity]int{},
	}
}

var (
	dataEscaper     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotate shows one line of untrusted text on the run's page. Beyond GitHub's limit on
// annotations, it prints a plain line instead.
func (r *Runner) Annotate(severity Severity, title, message string) {
	message = clip.End(safe.Line(message), maxAnnotationBytes)
	if !r.inJob || r.annotated[severity] >= maxAnnotations {
		fmt.Fprintf(r.log, "optrace-gate: %s: %s\n", severity, message)
		return
	}
	r.annotated[severity]++
	title = clip.End(safe.Line(title), maxTitleBytes)
	fmt.Fprintf(r.log, "::%s title=%s::%s\n", severity, propertyEscaper.Replace(title), dataEscaper.Replace(message))
}

// Output is one output of a step.
type Output struct{ Name, Value string }

// SetOutputs sets the step's outputs.
func (r *Runner) SetOutputs(outputs ...Output) error {
	if r.outputPath == "" {
		return nil
	}
	var text strings.Builder
	for _, output := range outputs {
		if strings.ContainsAny(output.Value, "\r\n") {
			// A random delimiter cannot occur in the value, where it would start further outputs.
			fmt.Fprintf(&text, "%s<<%[2]s\n%[3]s\n%[2]s\n", output.Name, rand.Text(), output.Value)
		} else {
			fmt.Fprintf(&text, "%s=%s\n", output.Name, output.Value)
		}
	}
	return appendTo(r.outputPath, text.String())
}

// AddSummary appends to the step's summary. render is told how many bytes are left, since GitHub
// drops an oversized summary whole and one step may run the gate several times.
func (r *Runner) AddSummary(render func(limit int) string) error {
	if r.summaryPath == "" {
		return nil
	}
	room, gap := maxSummaryBytes, ""
	if info, err := os.Stat(r.summaryPath); err == nil && info.Size() > 0 {
		gap = "\n\n"
		room -= int(info.Size()) + len(gap)
	}
	if room > 0 {
		if text := render(room); text != "" && len(text) <= room {
			return appendTo(r.summaryPath, gap+text)
		}
	}
	return &diag.Error{Cause: "the step's summary is full", Cure: "run the gate in a step of its own"}
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
