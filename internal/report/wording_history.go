package report

import (
	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// EventSentence says what moved, by how much, and what is behind it. It does not name the commits.
func EventSentence(e result.Event) Phrase {
	s := e.Series
	subject := ifElse(s.Kind == trace.Total, plainf("the whole model"), seriesName(s))
	if s.Case != "" {
		subject = concat(plainf("in "), code(s.Case, maxTitleLength), plainf(", "), subject)
	}
	moved := plainf(" %s %s (%s)", ifElse(e.Creep, "gradually got", "got"), sizeOfMove(e.Move, s.Unit), number.Pair(e.Before, "→", e.After, shortUnit(s.Unit)))
	return concat(subject.capitalised(), join("; ", concat(moved, eventCause(e)), seriesList("new: ", e.Added, 0), seriesList("gone: ", e.Removed, 0), otherCases(e.AlsoIn)), plainf("."))
}

// sizeOfMove is "12% slower" or, for a time that at least doubled or halved, "3.5× as slow".
func sizeOfMove(m result.Move, unit string) string {
	worse, factor := m.Change > 0, max(m.After/m.Before, m.Before/m.After)
	switch {
	case min(m.Before, m.After) == 0:
		return ifElse(worse, "worse", "better")
	case unit != trace.Microseconds && unit != trace.Cycles:
		return number.RoughPercent(m.Change) + ifElse(worse, " worse", " better")
	case factor >= 2:
		return number.Times(factor) + ifElse(worse, " as slow", " as fast")
	}
	return number.RoughPercent(m.Change) + ifElse(worse, " slower", " faster")
}

func eventCause(e result.Event) Phrase {
	switch {
	case e.Widespread:
		return plainf(", across most of its operators")
	case e.Series.Kind == trace.Total || e.Series.IsDeviceTotal():
		return seriesList(", because of ", e.Behind, e.Others)
	}
	return seriesList(ifElse(e.Series.Kind == trace.Block, ", with ", ", and so did "), e.Behind, e.Others)
}

func otherCases(names []string) Phrase {
	const maxListed = 3
	return ifElse(len(names) == 0, nil, sentence("likewise in "+clip.List(slice.Map(names, result.Code), ", ", maxListed)))
}

// seriesList names the first few series after a lead-in, and counts the rest together with others.
func seriesList(leadIn string, series []*result.Series, others int) Phrase {
	const maxListed = 3
	if len(series) == 0 {
		return nil
	}
	listed := series[:min(len(series), maxListed)]
	others += len(series) - len(listed)
	return concat(plainf("%s", leadIn), join(", ", slice.Map(listed, seriesName)...), ifElse(others == 0, nil, plainf(" and %s more", number.Int(others))))
}

func seriesName(s *result.Series) Phrase {
	return concat(ifElse(s.Kind == trace.Block, plainf("block "), nil), code(s.Shown(), maxTitleLength))
}
