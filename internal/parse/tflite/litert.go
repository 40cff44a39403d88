package tflite

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// LiteRT's own profiler prints tables that look like TFLite's, and mean something else. They have no title. A
// node is named only by its index, and [times called] covers all inferences, including warmup. In the line of
// timings, count is the number of nodes and curr is the time of all inferences.

var liteRTLabel = lazy.Regexp(`\[(?:Builtin|Delegate)\]:\d+`)

func (n node) isFromLiteRT() bool { return liteRTLabel().FindString(n.label) == n.label }

// profiledInferences returns how many inferences a table of LiteRT's covers, or 0 if that is unknown. The nodes'
// counts decide, since the profiler may also have seen warmup that the log does not mention.
func profiledInferences(nodes []node, before preamble) float64 {
	counts := slice.Distinct(slice.Map(nodes, func(n node) float64 { return n.calls }))
	slices.Sort(counts)
	timed, all := float64(before.timedRuns), float64(before.timedRuns+before.warmupRuns)
	// A node with a lower count is in a branch, and one with a higher count is in a loop.
	least := slices.IndexFunc(counts, func(count float64) bool { return count >= timed })
	switch {
	case timed == 0 && len(counts) > 1:
		return 0
	case least < 0:
		return nodes[0].calls
	case before.warmupRuns > 0 && (slices.Contains(counts, all) || counts[least] > all+1):
		return all
	}
	return counts[least]
}

// perInference turns a report of LiteRT's into one of TFLite's, whose figures are for one inference.
func (r *report) perInference(inferences float64) {
	r.timings = &trace.Summary{Mean: r.timings.Mean / inferences, N: int(inferences)}
	for i := range r.nodes {
		r.nodes[i].calls /= inferences
	}
}

// nameByType names a row of LiteRT's by its type and its label: "SOFTMAX [Builtin]:7". An edit shifts the
// indices, so the rows of a type are matched by their order.
func (n node) nameByType(row *trace.Row) {
	row.Type = strings.TrimPrefix(n.typ, "Delegate/")
	row.Name = row.Type + " " + n.label
	row.Key = indexSuffix().ReplaceAllString(row.Name, "")
}

var (
	liteRTRuns   = lazy.Regexp(`\b(Warmup|Inference) \(avg\):\s+(\d+(?:\.\d+)?) ms \((\d+) runs\)`)
	liteRTInit   = lazy.Regexp(`\bModel initialization:\s+(\d+(?:\.\d+)?) ms`)
	liteRTMemory = lazy.Regexp(`\bOverall footprint:\s+(\d+(?:\.\d+)?) MB`)
)

// readLiteRTLine records a line of the results that LiteRT's benchmark_model prints above its tables.
func (p *preamble) readLiteRTLine(line string) {
	if !strings.Contains(line, " ms") && !strings.Contains(line, " MB") {
		return
	}
	if found := liteRTRuns().FindStringSubmatch(line); found != nil {
		runs := int(min(matchedNumber(found[3]), maxRuns))
		if found[1] == "Warmup" {
			p.warmupRuns = runs
		} else if p.timedRuns, p.hasResults = runs, true; p.hostCall == nil {
			p.hostCall = summary.HostCallRow(summary.Mean(1000*matchedNumber(found[2]), runs))
		}
	}
	if found := liteRTInit().FindStringSubmatch(line); found != nil {
		p.initTime = initTimeRow(1000 * matchedNumber(found[1]))
	}
	if found := liteRTMemory().FindStringSubmatch(line); found != nil {
		p.memory = memoryRow(matchedNumber(found[1]))
	}
}
