package parse

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The members of a Genie event that we know.
const (
	genieDuration       = "duration"
	genieInit           = "init-time"
	geniePromptTokens   = "num-prompt-tokens"
	genieFirstToken     = "time-to-first-token"
	geniePromptRate     = "prompt-processing-rate"
	genieAnswerTokens   = "num-generated-tokens"
	genieGenerationRate = "token-generation-rate"
	genieGenerationTime = "token-generation-time"
)

type genieFile struct {
	Components []struct {
		Name   string           `json:"name"`
		Type   string           `json:"type"`
		Events []map[string]any `json:"events"`
	} `json:"components"`
	TraceEvents []genieSlice `json:"traceEvents"`
}

// genieCall is all the events of one type on one component.
type genieCall struct {
	component string // its type, or its name where the file has several of that type
	event     string
	count     int
	metrics   map[string]*genieMetric
}

type genieMetric struct {
	unit    string
	samples []float64
}

func sniffGenie(in *input) bool { return in.hasValue("artifact_type", "GENIE_PROFILE") }

// readGenie makes metrics only. There is no total: a query lasts as long as its answer.
// The run is warm because a file usually holds one query, which warmup would remove.
func readGenie(in *input) ([]*trace.Run, error) {
	var file genieFile
	if err := in.decodeJSON(&file); err != nil {
		return nil, err
	}
	run := &trace.Run{Warm: true}
	calls, err := file.calls(in, run)
	if err != nil {
		return nil, err
	}
	var query *genieCall
	for _, call := range calls {
		if call.metrics[geniePromptRate] != nil || call.metrics[genieGenerationRate] != nil {
			if call.count > run.Inferences {
				query, run.Inferences = call, call.count
			}
		}
	}
	if query == nil {
		return nil, in.fail(0, "the profile holds no query or embedding call that was measured",
			"check that the call succeeded, and let a query generate at least two tokens")
	}
	name := genieNamer(calls)
	for _, call := range calls {
		run.Rows = append(run.Rows, call.rows(name, run.Inferences)...)
	}
	functions, err := genieFunctions(in, file.TraceEvents, query)
	run.Rows = append(run.Rows, functions...)
	return []*trace.Run{run}, cmp.Or(err, in.checkSize(len(run.Rows), 1))
}

// calls groups the events, and leaves out with a warning what was not measured.
func (f *genieFile) calls(in *input, run *trace.Run) ([]*genieCall, error) {
	ofType := map[string]int{}
	for _, component := range f.Components {
		ofType[component.Type]++
	}
	var calls []*genieCall
	failed, zeros := 0, map[string]bool{}
	for _, component := range f.Components {
		label, byEvent := cmp.Or(component.Type, component.Name), map[string]*genieCall{}
		if ofType[component.Type] > 1 {
			label = component.Name
		}
		for _, members := range component.Events {
			event, _ := members["type"].(string)
			metrics := genieMetrics(members)
			if genieFailed(event, metrics) {
				failed++
				continue
			}
			if err := checkGenieEvent(in, event, members, metrics); err != nil {
				return nil, err
			}
			if byEvent[event] == nil {
				byEvent[event] = &genieCall{component: label, event: event, metrics: map[string]*genieMetric{}}
				calls = append(calls, byEvent[event])
			}
			byEvent[event].add(metrics, zeros)
		}
	}
	if failed > 0 {
		run.Warnings = append(run.Warnings, fmt.Sprintf("%d of the calls generated at most one token or have a rate of 0, and were left out as not measured", failed))
	}
	for _, key := range slices.Sorted(maps.Keys(zeros)) {
		run.Warnings = append(run.Warnings, diag.Quote(key)+" was left out where it is 0, which means not measured")
	}
	return calls, nil
}

// genieMetrics returns an event's duration and its {value, unit} members, times in microseconds.
// It leaves out what is no measurement, such as a newer metric's -1 or "N/A".
func genieMetrics(members map[string]any) map[string]genieMetric {
	metrics := map[string]genieMetric{}
	for key, member := range members {
		object, _ := member.(map[string]any)
		if key == genieDuration && object == nil {
			object = map[string]any{"value": member, "unit": trace.Microseconds}
		}
		value, isNumber := object["value"].(float64)
		unit, _ := object["unit"].(string)
		if factor, ok := microsecondsIn(unit); ok {
			value, unit = value*factor, trace.Microseconds
		}
		if isNumber && value >= 0 {
			metrics[key] = genieMetric{unit, []float64{value}}
		}
	}
	return metrics
}

// checkGenieEvent refuses a call whose documented metrics are missing or damaged.
func checkGenieEvent(in *input, event string, members map[string]any, metrics map[string]genieMetric) error {
	for _, key := range append([]string{genieDuration}, genieKnown...) {
		_, written := members[key]
		switch m, usable := metrics[key]; {
		case !usable && (written || slices.Contains(genieRequired[event], key)):
			return in.lacks("event "+diag.Quote(event), key)
		case usable && !strings.HasPrefix(key, "num-") && m.direction() == trace.Neither:
			return in.fail(0, fmt.Sprintf("%s has the unit %s", key, diag.Quote(m.unit)), "a time must be in ns, us, ms or s, and a rate in toks/sec")
		}
	}
	return nil
}

// genieKnown lists the documented metrics in the order of their rows.
var genieKnown = []string{
	genieInit, geniePromptTokens, genieFirstToken, geniePromptRate, genieAnswerTokens, genieGenerationRate, genieGenerationTime,
}

// genieRequired lists what an event cannot be judged without.
var genieRequired = map[string][]string{
	"GenieDialog_query":       {geniePromptTokens, genieAnswerTokens, genieGenerationRate},
	"GenieEmbedding_generate": {geniePromptTokens, geniePromptRate},
}

// genieFailed reports whether a query or an embedding call measured nothing. The first token is
// the prompt's work, so generation is timed only from the second.
func genieFailed(event string, metrics map[string]genieMetric) bool {
	atMost := func(key string, limit float64) bool {
		m, ok := metrics[key]
		return ok && m.samples[0] <= limit
	}
	_, timed := metrics[genieDuration]
	aborted := genieRequired[event] != nil && timed && len(metrics) == 1
	return aborted || atMost(genieAnswerTokens, 1) || atMost(genieGenerationRate, 0) ||
		strings.HasPrefix(event, "GenieEmbedding") && atMost(geniePromptRate, 0)
}

// add takes one event's metrics, but for times and rates of 0, whose keys it notes in zeros.
func (c *genieCall) add(metrics map[string]genieMetric, zeros map[string]bool) {
	c.count++
	for key, m := range metrics {
		if m.samples[0] == 0 && m.direction() != trace.Neither {
			zeros[key] = true
			continue
		}
		if c.metrics[key] == nil {
			c.metrics[key] = &genieMetric{unit: m.unit}
		}
		c.metrics[key].samples = append(c.metrics[key].samples, m.samples...)
	}
}

func (m genieMetric) direction() trace.Direction {
	switch {
	case m.unit == trace.Microseconds || m.unit == trace.Cycles:
		return trace.Lower
	case strings.HasPrefix(m.unit, "toks/") || strings.HasSuffix(m.unit, "/sec") || strings.HasSuffix(m.unit, "/s"):
		return trace.Higher
	}
	return trace.Neither
}
