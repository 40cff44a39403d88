package progress

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/number"
)

// Bytes counts the bytes that have been read from files, before decompression. It is safe for
// concurrent use, and a nil *Bytes counts nothing.
type Bytes struct {
	done, total atomic.Int64
}

// Expect adds a file's size to the total. The size of a pipe is unknown.
func (b *Bytes) Expect(size int64) {
	if b != nil {
		b.total.Add(size)
	}
}

// Reader returns a reader that counts what is read from r.
func (b *Bytes) Reader(r io.Reader) io.Reader {
	if b == nil {
		return r
	}
	return countingReader{r, &b.done}
}

// Counts returns the bytes that have been read, and those that are expected in all.
func (b *Bytes) Counts() (done, total int64) { return b.done.Load(), b.total.Load() }

// Reading shows the count from the end of the delay until stop is called. It prints no plain lines.
func (d Display) Reading(count *Bytes, delay time.Duration) (stop func()) {
	if d.Width == 0 {
		return func() {}
	}
	return d.redraw(delay, 200*time.Millisecond, count.line)
}

func (b *Bytes) line() string {
	megabytes := func(n int64) string { return number.Int(int(n / 1e6)) }
	done, total := b.Counts()
	if total == 0 || done > total {
		return fmt.Sprintf("reading: %s MB", megabytes(done))
	}
	return fmt.Sprintf("reading: %s of %s MB (%s)", megabytes(done), megabytes(total), number.Percent(float64(done)/float64(total)))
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
