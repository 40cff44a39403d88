// Package tail keeps the end of what another program prints, to show it if that program fails.
package tail

import (
	"strings"
	"sync"

	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// How much of the output is kept and shown.
const (
	maxBytes     = 16 << 10
	maxLines     = 20
	maxLineRunes = 400
)

// Writer remembers only the end of what it was given.
type Writer struct {
	mu   sync.Mutex
	text []byte
}

func (t *Writer) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	if extra := len(t.text) - maxBytes; extra > 0 {
		t.text = t.text[:copy(t.text, t.text[extra:])]
	}
	return len(p), nil
}

// Lines returns the last lines that are not blank, each inert in a terminal or a workflow log.
func (t *Writer) Lines() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := safe.StripTerminalCodes(string(t.text))
	var lines []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = clip.Middle(line, maxLineRunes/2, maxLineRunes/2)
		if strings.TrimSpace(line) != "" {
			lines = append(lines, safe.Line(line))
		}
	}
	return lines[max(0, len(lines)-maxLines):]
}
