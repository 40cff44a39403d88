package tflite

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const (
	startLabel    = "STARTING!"
	wallTimeLabel = "Inference timings in us"
	maxRuns       = source.MaxSamples
)

var (
	statisticPattern = lazy.Regexp(`\b([a-z]+)=(\d+(?:\.\d+)?(?:e[-+]?\d+)?)`)
	initTimePattern  = lazy.Regexp(`Init: (\d+)`)
	// memoryPattern matches how far the process's peak has grown. Older versions have the first label.
	memoryPattern = lazy.Regexp(`(?:Peak memory footprint|Memory footprint delta from the start of the tool) \(MB\): init=\S+ overall=(\d+(?:\.\d+)?)\s*$`)
)

// preamble is what the benchmark prints before its tables: the time of the whole call, which is longer than
// its operators, the time of loading, and the peak memory.
type preamble struct {
	startLine                  int        // where a benchmark said that it starts; 0 if it did not
	hasResults                 bool       // a benchmark has ended, so its tables must follow
	hostCall, initTime, memory *trace.Row // nil until they are found
	statistics                 string     // the latest line of statistics of whole calls
	warmupRuns, timedRuns      int        // 0 unless LiteRT gives them
}

func (p *preamble) readLine(line string) {
	if strings.Contains(line, "count=") && strings.Contains(line, "curr=") {
		p.statistics = line
	}
	if p.hasResults && strings.Contains(line, "footprint") {
		if found := memoryPattern().FindStringSubmatch(line); found != nil {
			p.memory = memoryRow(matchedNumber(found[1]))
		}
	}
	if p.readLiteRTLine(line); !strings.Contains(line, wallTimeLabel) {
		return
	}
	p.hasResults = true
	if sum, ok := parseStatistics(p.statistics); ok {
		p.hostCall = summary.HostCallRow(trace.Series{Summary: sum})
	}
	if found := initTimePattern().FindStringSubmatch(line); found != nil {
		p.initTime = initTimeRow(matchedNumber(found[1]))
	}
}

func (p *preamble) rows() []*trace.Row {
	return slices.DeleteFunc([]*trace.Row{p.hostCall, p.initTime, p.memory}, func(row *trace.Row) bool { return row == nil })
}

func initTimeRow(microseconds float64) *trace.Row {
	return summary.InfoRow("init time", summary.Figure(microseconds))
}

func memoryRow(mebibytes float64) *trace.Row {
	return summary.PeakMemoryRow(math.Round(mebibytes * (1 << 20)))
}

// matchedNumber converts text that a pattern has matched as a number. validate.Run refuses an overflow.
func matchedNumber(text string) float64 {
	value, _ := strconv.ParseFloat(text, 64)
	return value
}

// parseStatistics reads "count=50 first=9 curr=8 min=7 max=9 avg=8.1 std=1". Where the samples are
// all the same, or there is one, the line stops after curr.
func parseStatistics(line string) (*trace.Summary, bool) {
	values := map[string]*float64{}
	for _, found := range statisticPattern().FindAllStringSubmatch(line, -1) {
		values[found[1]] = new(matchedNumber(found[2]))
	}
	count, mean := values["count"], values["avg"]
	if values["first"] == nil {
		mean = cmp.Or(mean, values["curr"])
	}
	if count == nil || mean == nil || *count < 1 || *count > maxRuns {
		return nil, false
	}
	sum := &trace.Summary{Mean: *mean, N: int(*count), Min: values["min"], Median: values["median"], Max: values["max"]}
	if deviation := values["std"]; deviation != nil {
		sum.StdDev = summary.SampleStdDev(*deviation**deviation, sum.N)
	}
	return sum, true
}
