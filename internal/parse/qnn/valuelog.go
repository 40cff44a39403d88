package qnn

import (
	"encoding/binary"
	"math"
)

// valueLog is a sequence of numbers that is written once and then read in order. It saves memory: a whole
// number takes two or three bytes, and growing never copies. A []float64 for each row would, at its peak,
// take several times the size of the samples.
type valueLog struct {
	chunks [][]byte
	length int
}

// fractionTag precedes the eight bytes of a number that is not whole. Whole numbers are stored doubled,
// so none starts with an odd byte.
const fractionTag = 1

func (l *valueLog) append(v float64) {
	last := len(l.chunks) - 1
	if last < 0 || cap(l.chunks[last])-len(l.chunks[last]) < binary.MaxVarintLen64 {
		l.chunks = append(l.chunks, make([]byte, 0, 1<<min(10+len(l.chunks), 18)))
		last++
	}
	if whole := int64(v); v < 1<<53 && whole >= 0 && float64(whole) == v {
		l.chunks[last] = binary.AppendUvarint(l.chunks[last], uint64(whole)<<1)
	} else {
		l.chunks[last] = binary.LittleEndian.AppendUint64(append(l.chunks[last], fractionTag), math.Float64bits(v))
	}
	l.length++
}

// valueReader reads a valueLog from its start.
type valueReader struct {
	chunk []byte
	rest  [][]byte
}

func (l *valueLog) reader() *valueReader { return &valueReader{rest: l.chunks} }

// read fills values with the next numbers, of which there must be enough.
func (r *valueReader) read(values []float64) {
	chunk := r.chunk
	for i := range values {
		if len(chunk) == 0 {
			chunk, r.rest = r.rest[0], r.rest[1:]
		}
		if chunk[0] == fractionTag {
			values[i], chunk = math.Float64frombits(binary.LittleEndian.Uint64(chunk[1:])), chunk[9:]
			continue
		}
		whole, size := binary.Uvarint(chunk)
		values[i], chunk = float64(int64(whole>>1)), chunk[size:]
	}
	r.chunk = chunk
}
