package amd

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// AI Analyzer's columns have either the labels on its screen or the names in its SDK. The header is one
// row, or a row of groups above a row of sub-columns. Names are matched whole, since "L3 Throughput Min
// Read" is not a minimum time and "Start Cycle" is not a count of cycles.

// analyzerColumns holds the index of each column, or -1 for one that the table lacks.
type analyzerColumns struct {
	name, opType, timeline, inference, report int
	units                                     [2]analyzerTimes // indexed by inTime and inCycles
	unitless                                  [3]int           // average, min and max, where the header names no unit
	metrics                                   []analyzerMetric
}

// The two units of the table, as indices.
const (
	inTime = iota
	inCycles
)

var analyzerUnits = [2]string{trace.Microseconds, trace.Cycles}

// analyzerTimes holds the columns that are in one unit.
type analyzerTimes struct {
	shown, start, end int    // of the inference that was on the screen
	overall           [3]int // average, min and max over all inferences
}

type analyzerMetric struct {
	column     int
	name, unit string
	better     trace.Direction
}

var analyzerStatistics = [3][]string{{"average", "avg"}, {"min"}, {"max"}}

func findAnalyzerColumns(full table.Header) analyzerColumns {
	h := table.Header{Names: full.Names}
	for _, key := range full.Keys {
		h.Keys = append(h.Keys, strings.TrimPrefix(key, "executiontime"))
	}
	c := analyzerColumns{
		name: h.Column("name", "layer", "layername"), opType: h.Column("type", "operator", "optype", "layertype", "operatortype"),
		timeline: h.Column("timeline", "partition"), inference: h.Column("inferenceid", "iteration"), report: h.Column("reportid"),
	}
	c.units[inTime] = analyzerTimes{shown: h.Column("us"), start: h.Column("starttimeus"), end: h.Column("endtimeus")}
	c.units[inCycles] = analyzerTimes{shown: h.Column("cycles"), start: h.Column("startcycle"), end: h.Column("endcycle")}
	for i, words := range analyzerStatistics {
		c.unitless[i] = h.Column(words...)
		for u, unit := range analyzerUnits {
			var keys []string
			for _, word := range words {
				keys = append(keys, word+unit, unit+word, word+"executiontime"+unit)
			}
			c.units[u].overall[i] = h.Column(keys...)
		}
	}
	for i, key := range full.Keys {
		if metric, ok := analyzerMetricFor(key); ok {
			metric.column = i
			c.metrics = append(c.metrics, metric)
		}
	}
	slices.SortStableFunc(c.metrics, func(a, b analyzerMetric) int { return strings.Compare(a.name, b.name) })
	return c
}

func (c analyzerColumns) usable() bool {
	return c.name >= 0 && (c.unitless[0] >= 0 || c.units[inTime].timed() || c.units[inCycles].timed())
}

// timed reports whether the columns give a layer's time in their unit.
func (u analyzerTimes) timed() bool {
	return u.shown >= 0 || u.overall[0] >= 0 || min(u.start, u.end) >= 0
}

var (
	analyzerMinThroughput = lazy.Regexp(`^l3throughputmin(read|write)(?:mbs)*(?:(backpressure|starvation)stall(?:pct)?)?$`)
	analyzerChannel       = lazy.Regexp(`^l3throughput(?:mbs)?column(\d+)ch(\d+)(read|write)(?:mbs)?$`)
	analyzerGMAC          = lazy.Regexp(`^(?:computeperformance)?(?:gmacs?(?:perlayer)?|perlayer(?:gmacs?)?)$`)
)

func analyzerMetricFor(key string) (analyzerMetric, bool) {
	title := func(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
	switch {
	case strings.Contains(key, "efficiency"):
		return analyzerMetric{name: "Efficiency", unit: "%", better: trace.Higher}, true
	case textscan.ContainsAny(key, "operationspercycle", "opspercycle"):
		return analyzerMetric{name: "Operations Per Cycle", unit: "ops/cycle", better: trace.Higher}, true
	case strings.Contains(key, "variability"):
		return analyzerMetric{name: "µC Variability", unit: "%"}, true
	case analyzerGMAC().MatchString(key):
		return analyzerMetric{name: "GMAC", unit: "GMAC"}, true
	}
	if m := analyzerMinThroughput().FindStringSubmatch(key); m != nil && m[2] != "" {
		return analyzerMetric{name: "L3 " + title(m[1]) + " " + title(m[2]) + " Stall", unit: "%"}, true
	} else if m != nil {
		return analyzerMetric{name: "L3 Throughput Min " + title(m[1]), unit: "MB/s", better: trace.Higher}, true
	}
	if m := analyzerChannel().FindStringSubmatch(key); m != nil {
		return analyzerMetric{name: "L3 Throughput Column" + m[1] + " Ch" + m[2] + " " + title(m[3]), unit: "MB/s", better: trace.Higher}, true
	}
	return analyzerMetric{}, false
}

// isAnalyzerHeader looks for a column that only AI Analyzer has. "Execution Time" does not count if the
// header also has columns that are typical of a plain table.
func isAnalyzerHeader(h table.Header) bool {
	plain := h.Column("iteration", "unit", "count", "stddev", "variance") >= 0 || len(h.StructureColumns()) > 0
	return !plain && h.Has("us", "cycles") || slices.ContainsFunc(h.Keys, func(key string) bool {
		return textscan.ContainsAny(key, "pctnpu", "startcycle", "gmac", "ucvariability", "l3throughputmin") || strings.HasPrefix(key, "executiontime") && !plain
	})
}

// analyzerUngrouped are the columns that belong to no group, so the name of the group to their left is
// not put in front of them.
var analyzerUngrouped = []string{"name", "layer", "layername", "type", "operator", "optype", "timeline", "partition",
	"inferenceid", "reportid", "starttimeus", "endtimeus", "startcycle", "endcycle", "comment"}

// joinAnalyzerHeader merges up to two rows of sub-columns into the header. The first row of data is left
// for the next call of Next.
func joinAnalyzerHeader(t *table.Table) {
	for range 2 {
		if !t.Next() {
			return
		}
		isLeaf := func(text string) bool {
			return slices.Contains([]string{"us", "cycles", "average", "avg", "averageus", "averagecycles", "perlayer", "ch0read"}, textscan.Key(text))
		}
		if t.HasNumber() || !slices.ContainsFunc(t.Texts(), isLeaf) {
			t.Unread()
			return
		}
		group := ""
		t.JoinHeader(func(above, below string) string {
			if above != "" {
				group = above
			}
			switch {
			case below == "" || below == above:
				return above
			case slices.Contains(analyzerUngrouped, textscan.Key(below)):
				return below
			}
			return group + " " + below
		})
	}
}
