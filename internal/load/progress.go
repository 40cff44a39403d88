package load

import (
	"io"
	"io/fs"
	"sync/atomic"
)

// Progress counts bytes as they lie on disk, for a display that polls it during Sides.
type Progress struct {
	done, total atomic.Int64
}

// Bytes returns how much was read, and how much there is. A pipe adds only to the first.
func (p *Progress) Bytes() (done, total int64) { return p.done.Load(), p.total.Load() }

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
