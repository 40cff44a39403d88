package measure

import (
	"strings"
	"sync"

	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// How much of a failed command's output is shown.
const (
	tailBytes     = 16 << 10
	tailLines     = 20
	tailLineRunes = 400
)

// tail is a writer that remembers only the end of what it was given.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	if extra := len(t.text) - tailBytes; extra > 0 {
		t.text = t.text[:copy(t.text, t.text[extra:])]
	}
	return len(p), nil
}

// lines returns the last lines that are not blank, each inert in a terminal or a workflow log.
func (t *tail) lines() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := safe.StripTerminalCodes(string(t.text))
	var lines []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = clip.Middle(line, tailLineRunes/2, tailLineRunes/2)
		if strings.TrimSpace(line) != "" {
			lines = append(lines, safe.Line(line))
		}
	}
	return lines[max(0, len(lines)-tailLines):]
}
