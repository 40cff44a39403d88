package events

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// maxStarts bounds the start times that a run keeps. Any inference may turn out to be the median one,
// which the timeline opens on, so the limit is as high as ONNX Runtime's own on events. Beyond it, only
// the first inferences keep theirs.
const maxStarts = 1_000_000

// Tally sums the events of one run into a sample for each row and inference.
type Tally struct {
	Budget *Budget
	Rows   []*Row
	bars   barLog
}

// Row is a row that is still being summed. Its slices are indexed by inference, and are in nanoseconds.
type Row struct {
	trace.Row
	Parent     *Row // the row that it ran inside, if the reader says
	Sums       []float64
	work       workLog
	starts     []float64 // +Inf where there is none
	calls      int
	firstStart int64 // when it first ran, by the file's clock
}

// NewRow adds a row that is described by row and has no samples yet.
func (t *Tally) NewRow(row trace.Row) *Row {
	t.Rows = append(t.Rows, &Row{Row: row, firstStart: math.MaxInt64})
	return t.Rows[len(t.Rows)-1]
}

// Add counts one execution of the row, which began at the given time.
func (t *Tally) Add(row *Row, inference int, began, dur int64) {
	if more := inference + 1 - len(row.Sums); more > 0 {
		if !t.Budget.AddSamples(more) {
			return
		}
		row.Sums = append(row.Sums, make([]float64, more)...)
	}
	row.Sums[inference] += float64(dur)
	row.calls, row.firstStart = row.calls+1, min(row.firstStart, began)
}

// NoteStart records the earliest offset within an inference at which the row ran.
func (t *Tally) NoteStart(row *Row, inference int, offset int64) {
	if inference >= t.inferencesWithStarts() {
		return
	}
	for len(row.starts) <= inference {
		row.starts = append(row.starts, math.Inf(1))
	}
	row.starts[inference] = min(row.starts[inference], float64(max(offset, 0)))
}

// inferencesWithStarts returns how many inferences keep their start times.
func (t *Tally) inferencesWithStarts() int { return max(1, maxStarts/max(1, len(t.Rows))) }

// Finish returns the rows, with a sample for each of the listed inferences. Operators come before
// kernels, each in the order of their first execution. It returns nil if the samples exceed the limit.
func (t *Tally) Finish(inferences []int) []*trace.Row {
	grown := 0
	for _, row := range t.Rows {
		grown += max(0, len(inferences)-len(row.Sums))
	}
	if len(inferences) == 0 || !t.Budget.AddSamples(grown) {
		return nil
	}
	slices.SortStableFunc(t.Rows, func(a, b *Row) int {
		return cmp.Or(-cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.firstStart, b.firstStart))
	})
	placed := inferences
	if i := slices.IndexFunc(inferences, func(i int) bool { return i >= t.inferencesWithStarts() }); i >= 0 {
		placed = inferences[:i]
	}
	t.bars.handOut(placed)
	var rows []*trace.Row
	for _, row := range t.Rows {
		if !slices.ContainsFunc(inferences, func(i int) bool { return i < len(row.Sums) }) {
			continue
		}
		row.Unit, row.Value.Samples = trace.Microseconds, microsecondsAt(row.Sums, inferences)
		if row.starts != nil {
			row.Starts = microsecondsAt(row.starts, placed)
		}
		row.Calls = float64(row.calls) / float64(len(inferences))
		row.Sums, row.starts = nil, nil
		rows = append(rows, &row.Row)
	}
	return rows
}

// microsecondsAt converts the nanoseconds at the indices, with 0 where there are none.
func microsecondsAt(nanoseconds []float64, indices []int) []float64 {
	out := make([]float64, len(indices))
	for k, i := range indices {
		if i < len(nanoseconds) && !math.IsInf(nanoseconds[i], 1) {
			out[k] = nanoseconds[i] / 1000
		}
	}
	return out
}

// TotalOf returns the total whose samples are the durations of the spans.
func TotalOf(name string, spans []Span) *trace.Row {
	samples := make([]float64, len(spans))
	for i, s := range spans {
		samples[i] = float64(s.Dur) / 1000
	}
	return &trace.Row{Scope: trace.Total, Name: name, Unit: trace.Microseconds, Value: trace.Series{Samples: samples}}
}
