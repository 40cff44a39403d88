package qnn

import "math"

// valueLog is a sequence of numbers that is written once and then read in order. It saves memory: a whole
// number takes four bytes, and growing never copies. A []float64 for each row would, at its peak, take
// several times the size of the samples. Varints would be smaller still, but their branches are
// unpredictable and cost a tenth of the time to read a file.
type valueLog struct {
	chunks [][]uint32
	length int
}

// escape precedes the two words of a number that is not whole, or does not fit into one.
const escape = math.MaxUint32

func (l *valueLog) append(values ...float64) {
	const maxWords = 3 // for each value
	last := len(l.chunks) - 1
	if last < 0 || cap(l.chunks[last])-len(l.chunks[last]) < maxWords*len(values) {
		l.chunks = append(l.chunks, make([]uint32, 0, max(4*maxWords*len(values), 1<<min(8+len(l.chunks), 16))))
		last++
	}
	chunk := l.chunks[last]
	for _, v := range values {
		if whole := int64(v); uint64(whole) < escape && float64(whole) == v {
			chunk = append(chunk, uint32(whole))
		} else {
			bits := math.Float64bits(v)
			chunk = append(chunk, escape, uint32(bits), uint32(bits>>32))
		}
	}
	l.chunks[last] = chunk
	l.length += len(values)
}

// valueReader reads a valueLog from its start.
type valueReader struct {
	chunk []uint32
	rest  [][]uint32
}

func (l *valueLog) reader() *valueReader { return &valueReader{rest: l.chunks} }

// read fills values with the next numbers, of which there must be enough.
func (r *valueReader) read(values []float64) {
	chunk := r.chunk
	for i := range values {
		if len(chunk) == 0 {
			chunk, r.rest = r.rest[0], r.rest[1:]
		}
		if chunk[0] == escape {
			values[i], chunk = math.Float64frombits(uint64(chunk[1])|uint64(chunk[2])<<32), chunk[3:]
		} else {
			values[i], chunk = float64(chunk[0]), chunk[1:]
		}
	}
	r.chunk = chunk
}
