package load

import (
	"fmt"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"
)

// Progress counts, during Sides, the bytes that were read as they lie on disk. A pipe has no total.
type Progress struct {
	done, total atomic.Int64
}

// Show keeps a line on a terminal up to date after the delay, until stop wipes it.
func (p *Progress) Show(terminal io.Writer, delay time.Duration) (stop func()) {
	const interval, width = 200 * time.Millisecond, 40
	done := make(chan struct{})
	var shower sync.WaitGroup
	shower.Go(func() {
		for shown := false; ; shown, delay = true, interval {
			select {
			case <-time.After(delay):
				fmt.Fprintf(terminal, "\r%-*s", width, p.line())
			case <-done:
				if shown {
					fmt.Fprintf(terminal, "\r%*s\r", width, "")
				}
				return
			}
		}
	})
	return func() {
		close(done)
		shower.Wait()
	}
}

func (p *Progress) line() string {
	done, total := p.done.Load(), p.total.Load()
	if total == 0 || done > total {
		return fmt.Sprintf("reading: %d MB", done/1e6)
	}
	return fmt.Sprintf("reading: %d of %d MB (%d%%)", done/1e6, total/1e6, 100*done/total)
}

func (p *Progress) expect(info fs.FileInfo) {
	if p != nil && info != nil {
		p.total.Add(info.Size())
	}
}

func (p *Progress) watch(r io.Reader) io.Reader {
	if p == nil {
		return r
	}
	return countingReader{r, &p.done}
}

type countingReader struct {
	io.Reader
	count *atomic.Int64
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count.Add(int64(n))
	return n, err
}
