package events

import "github.com/optrace-gate/optrace-gate/internal/parse/source"

// Stack works out the self time of one thread's nested spans: each span's duration, less that of
// the spans directly inside it. For each span, parents first, call Parent and then Add. Call Close
// at the end. T is whatever the reader wants to keep with a span.
type Stack[T any] struct {
	Budget *Budget
	// Done receives each span with its self time, once all the spans inside it are known.
	Done func(span Span, data T, self int64)

	open []openSpan[T]
}

type openSpan[T any] struct {
	span Span
	data T
	self int64
}

// Parent closes the open spans that do not enclose the next one, as judged by encloses. It returns
// the data of the innermost span that is still open, and false if there is none.
func (s *Stack[T]) Parent(encloses func(outer Span, data T) bool) (data T, ok bool) {
	for len(s.open) > 0 {
		top := s.open[len(s.open)-1]
		if encloses(top.span, top.data) {
			return top.data, true
		}
		s.open = s.open[:len(s.open)-1]
		s.Done(top.span, top.data, max(top.self, 0))
	}
	return data, false
}

// Add subtracts the span's duration from its parent's self time. A span that may have children
// stays open, and any other goes to Done at once.
func (s *Stack[T]) Add(span Span, data T, mayHaveChildren bool) {
	if n := len(s.open); n > 0 {
		s.open[n-1].self -= span.Dur
	}
	if mayHaveChildren && s.Budget.check(len(s.open), source.MaxNesting, "spans inside one another") {
		s.open = append(s.open, openSpan[T]{span, data, span.Dur})
	} else {
		s.Done(span, data, span.Dur)
	}
}

// Close passes the spans that are still open to Done.
func (s *Stack[T]) Close() { s.Parent(func(Span, T) bool { return false }) }
