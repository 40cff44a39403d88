package baseline

import (
	"bytes"
	"fmt"
	"io"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// The limits allow several runs of 100,000 operators, and keep a small archive from filling the memory.
const (
	maxRowBytes = 4 << 20
	maxWeight   = 1 << 30

	// A baseline's weight is an upper bound on the memory that reading it takes: its bytes, plus these
	// amounts.
	rowWeight    = 750
	numberWeight = 12
	textWeight   = 200 // an attribute, a fact, a warning or a sample's inputs
)

// meter counts the lines and the weight of what a decoder reads.
type meter struct {
	r       io.Reader
	lines   int
	pending int // bytes since the last row
	weight  int
}

func (m *meter) Read(p []byte) (int, error) {
	const chunk = 64 << 10 // so that pending is never far ahead of the decoder
	if m.pending > maxRowBytes {
		return 0, &diag.Error{
			Cause: fmt.Sprintf("a row of the baseline is longer than the limit of %d MiB", maxRowBytes>>20),
			Cure:  "check that this is the file that optrace-gate wrote",
		}
	}
	n, err := m.r.Read(p[:min(len(p), chunk)])
	m.pending += n
	m.lines += bytes.Count(p[:n], []byte("\n"))
	return n, err
}

// charge accounts for a row or a run that was read.
func (m *meter) charge(numbers, texts int) error {
	m.weight += m.pending + rowWeight + numbers*numberWeight + texts*textWeight
	if m.pending = 0; m.weight > maxWeight {
		return &diag.Error{
			Cause: fmt.Sprintf("the baseline is over the limit of %d GiB of memory", maxWeight>>30),
			Cure:  "keep fewer runs in it, with --window",
		}
	}
	return nil
}
