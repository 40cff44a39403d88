package report

import (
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
	words := ifElse(s.Unit == trace.Microseconds || s.Unit == trace.Cycles, [2]string{"slower", "faster"}, [2]string{"worse", "better"})
	moved := plainf(" %s %s %s (%s)", ifElse(e.Creep, "gradually got", "got"), number.RoughPercent(e.Change),
		ifElse(e.Change > 0, words[0], words[1]), number.Pair(e.Before, "→", e.After, shortUnit(s.Unit)))
	return concat(subject.capitalised(), join("; ", concat(moved, eventCause(e)), seriesList("new: ", e.Added, 0), seriesList("gone: ", e.Removed, 0)), plainf("."))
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
