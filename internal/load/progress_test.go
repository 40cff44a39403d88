package load

import (
	"bytes"
	"io"
	"testing"
	"time"
)

func TestProgressWaitsAndIsWiped(t *testing.T) {
	var quick bytes.Buffer
	new(Progress).Show(&quick, time.Hour)()
	if quick.Len() > 0 {
		t.Errorf("a quick read showed %q", &quick)
	}

	screen, stderr := io.Pipe()
	stop := new(Progress).Show(stderr, 0)
	first := make([]byte, len("\rreading: 0 MB"))
	_, _ = io.ReadFull(screen, first)
	go func() {
		stop()
		stderr.Close()
	}()
	if rest, _ := io.ReadAll(screen); string(first) != "\rreading: 0 MB" || !bytes.HasSuffix(rest, []byte("  \r")) {
		t.Errorf("a slow read showed %q", append(first, rest...))
	}
	var p Progress
	p.done.Store(250e6)
	p.total.Store(1000e6)
	if got := p.line(); got != "reading: 250 of 1000 MB (25%)" {
		t.Errorf("got %q", got)
	}
}
