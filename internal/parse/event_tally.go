package parse

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// maxStarts bounds the start times kept of a run. They only draw a timeline, so those of the
// first inferences will do.
const maxStarts = 250_000

// tally sums the events of one run into a sample for each row and inference.
type tally struct {
	room *room
	rows []*tallied
}

// tallied is a row in the making. Its slices are by inference, in nanoseconds.
type tallied struct {
	trace.Row
	sums   []float64
	starts []float64 // +Inf where there is none
	calls  int
	first  int64 // when it first ran, by the file's clock
}

func (t *tally) newRow(row trace.Row) *tallied {
	t.rows = append(t.rows, &tallied{Row: row, first: math.MaxInt64})
	return t.rows[len(t.rows)-1]
}

// add counts one execution, which began at the given time.
func (t *tally) add(row *tallied, inference int, began, dur int64) {
	if more := inference + 1 - len(row.sums); more > 0 {
		if !t.room.sample(more) {
			return
		}
		row.sums = append(row.sums, make([]float64, more)...)
	}
	row.sums[inference] += float64(dur)
	row.calls, row.first = row.calls+1, min(row.first, began)
}

// place notes how far into an inference the row ran.
func (t *tally) place(row *tallied, inference int, offset int64) {
	if inference >= t.placed() {
		return
	}
	for len(row.starts) <= inference {
		row.starts = append(row.starts, math.Inf(1))
	}
	row.starts[inference] = min(row.starts[inference], float64(max(offset, 0)))
}

// placed is how many inferences have their start times kept.
func (t *tally) placed() int { return max(1, maxStarts/max(1, len(t.rows))) }

// finish returns the rows over the listed inferences: operators, then kernels, each in the order
// that they first ran. It returns nil if they are past the limit.
func (t *tally) finish(inferences []int) []*trace.Row {
	grown := 0
	for _, row := range t.rows {
		grown += max(0, len(inferences)-len(row.sums))
	}
	if len(inferences) == 0 || !t.room.sample(grown) {
		return nil
	}
	slices.SortStableFunc(t.rows, func(a, b *tallied) int {
		return cmp.Or(-cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.first, b.first))
	})
	placed := inferences
	if i := slices.IndexFunc(inferences, func(i int) bool { return i >= t.placed() }); i >= 0 {
		placed = inferences[:i]
	}
	var rows []*trace.Row
	for _, row := range t.rows {
		if !slices.ContainsFunc(inferences, func(i int) bool { return i < len(row.sums) }) {
			continue
		}
		row.Unit, row.Value.Samples = trace.Microseconds, microsecondsAt(row.sums, inferences)
		if row.starts != nil {
			row.Starts = microsecondsAt(row.starts, placed)
		}
		row.Calls = float64(row.calls) / float64(len(inferences))
		row.sums, row.starts = nil, nil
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

// spanTotal returns the total whose samples are the durations of the spans.
func spanTotal(name string, spans []span) *trace.Row {
	samples := make([]float64, len(spans))
	for i, s := range spans {
		samples[i] = float64(s.dur) / 1000
	}
	return timed(trace.Total, name, samplesOf(samples...))
}

// launchers are the first few operators that launch a kernel.
type launchers []string

const shownLaunchers = 3

func (l *launchers) add(name string) {
	if len(*l) <= shownLaunchers && !slices.Contains(*l, name) {
		*l = append(*l, name)
	}
}

// attrs returns them for a row's Attrs.
func (l launchers) attrs() map[string]string {
	if len(l) == 0 {
		return nil
	}
	text := strings.Join(l[:min(len(l), shownLaunchers)], ", ")
	if len(l) > shownLaunchers {
		text += " and others"
	}
	return map[string]string{"launched by": text}
}
