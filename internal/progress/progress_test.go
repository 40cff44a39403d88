package progress

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"
)

func TestStep(t *testing.T) {
	for width, want := range map[int]struct{ first, last string }{
		0:  {"round 2 of 6: current\n", "current\n"},
		80: {"\rround 2 of 6: current (", "\r" + strings.Repeat(" ", 26) + "\r"},
		8:  {"\rround 2\r", "\r       \r"},
	} {
		var out strings.Builder
		Display{Out: &out, Width: width}.Step("round 2 of 6: current")()
		if got := out.String(); !strings.HasPrefix(got, want.first) || !strings.HasSuffix(got, want.last) {
			t.Errorf("width %d: got %q, want %q … %q", width, got, want.first, want.last)
		}
	}
}
func TestReadingIsShownAfterADelayAndErased(t *testing.T) {
	var quick bytes.Buffer
	Display{Out: &quick, Width: 80}.Reading(new(Bytes), time.Hour)()
	Display{Out: &quick}.Reading(new(Bytes), 0)()
	if quick.Len() > 0 {
		t.Errorf("a quick read, or one without a terminal, showed %q", &quick)
	}

	screen, stderr := io.Pipe()
	stop := Display{Out: stderr, Width: 80}.Reading(new(Bytes), time.Nanosecond)
	first := make([]byte, len("\rreading: 0 MB"))
	_, _ = io.ReadFull(screen, first)
	go func() {
		stop()
		stderr.Close()
	}()
	if rest, _ := io.ReadAll(screen); string(first) != "\rreading: 0 MB" || !bytes.HasSuffix(rest, []byte("  \r")) {
		t.Errorf("a slow read showed %q", append(first, rest...))
	}
	var p Bytes
	p.done.Store(250e6)
	p.total.Store(1000e6)
	if got := p.line(); got != "reading: 250 of 1,000 MB (25.0%)" {
		t.Errorf("got %q", got)
	}
}
