package measure

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

// Progress shows how far the rounds have got: one line that is redrawn on a terminal, and a plain
// line for each step anywhere else. Failures to write are ignored, as the verdict matters more.
type Progress struct {
	Out   io.Writer
	Width int // the terminal's, or 0 for plain lines
}

// Extending says why rounds are added.
func (p Progress) Extending(unsure int) {
	fmt.Fprintf(p.Out, "%s unsure: adding %d rounds\n", result.Count(unsure, "row"), block)
}

// during shows that a step is doing something until the function that it returns is called.
func (p Progress) during(step Step, doing string) (done func()) {
	text := fmt.Sprintf("round %d of %d: %s", step.Round, step.Rounds, doing)
	if p.Width == 0 {
		fmt.Fprintln(p.Out, text)
		return func() {}
	}
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		p.redraw(text, stop)
	}()
	return func() {
		close(stop)
		<-stopped
	}
}

// redraw keeps the line's clock going, once a second so as not to disturb what is being measured,
// and then wipes the line. It uses no escape sequence, which old Windows consoles would print.
func (p Progress) redraw(text string, stop <-chan struct{}) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	widest := 0
	for start := time.Now(); ; {
		line := fmt.Sprintf("%s (%s)", text, time.Since(start).Round(time.Second))
		line = line[:min(len(line), p.Width-1)] // a line that wraps cannot be redrawn
		widest = max(widest, len(line))
		fmt.Fprintf(p.Out, "\r%-*s", widest, line)
		select {
		case <-ticker.C:
		case <-stop:
			fmt.Fprintf(p.Out, "\r%s\r", strings.Repeat(" ", widest))
			return
		}
	}
}
