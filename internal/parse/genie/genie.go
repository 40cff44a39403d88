// Package genie reads the profile of Genie, Qualcomm's runtime for language models.
//
// Events are grouped by component and type, each of their figures becomes a metric, and the optional
// trace of function calls adds a metric for each function.
package genie

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Profile is Genie's profile JSON.
var Profile = source.Format{Name: "genie", Sniff: sniff, Read: read}

// The documented members of an event.
const (
	keyDuration        = "duration"
	keyInitTime        = "init-time"
	keyPromptTokens    = "num-prompt-tokens"
	keyFirstToken      = "time-to-first-token"
	keyPromptRate      = "prompt-processing-rate"
	keyGeneratedTokens = "num-generated-tokens"
	keyGenerationRate  = "token-generation-rate"
	keyGenerationTime  = "token-generation-time"
)

type profile struct {
	Components []struct {
		Name   string           `json:"name"`
		Type   string           `json:"type"`
		Events []map[string]any `json:"events"`
	} `json:"components"`
	TraceEvents []functionCall `json:"traceEvents"`
}

// callGroup holds all the events of one type on one component.
type callGroup struct {
	component string // its type, or its name where the file has several of that type
	event     string
	count     int
	metrics   map[string]*metric
}

type metric struct {
	unit    string
	samples []float64
}

func sniff(in *source.Input) bool { return jsonscan.HasValue(in, "artifact_type", "GENIE_PROFILE") }

// read makes only metrics. There is no total, because a query's duration depends on the length of its
// answer. The run is marked warm because a file usually holds one query, which warmup would remove.
func read(in *source.Input) ([]*trace.Run, error) {
	var file profile
	if err := jsonscan.Decode(in, &file); err != nil {
		return nil, err
	}
	run := &trace.Run{Warm: true}
	calls, err := file.calls(in, run)
	if err != nil {
		return nil, err
	}
	var query *callGroup
	for _, call := range calls {
		if call.metrics[keyPromptRate] != nil || call.metrics[keyGenerationRate] != nil {
			if call.count > run.Inferences {
				query, run.Inferences = call, call.count
			}
		}
	}
	if query == nil {
		return nil, in.Fail(0, "the profile holds no query or embedding call that was measured",
			"check that the call succeeded, and let a query generate at least two tokens")
	}
	name := rowNamer(calls)
	for _, call := range calls {
		run.Rows = append(run.Rows, call.rows(name, run.Inferences)...)
	}
	functions, err := functionRows(in, file.TraceEvents, query)
	run.Rows = append(run.Rows, functions...)
	return []*trace.Run{run}, cmp.Or(err, in.CheckSize(len(run.Rows), 1))
}

// calls groups the events. Calls and figures that were not measured are left out with a warning.
func (f *profile) calls(in *source.Input, run *trace.Run) ([]*callGroup, error) {
	ofType := map[string]int{}
	for _, component := range f.Components {
		ofType[component.Type]++
	}
	var calls []*callGroup
	failed, zeros := 0, map[string]bool{}
	for _, component := range f.Components {
		label, byEvent := cmp.Or(component.Type, component.Name), map[string]*callGroup{}
		if ofType[component.Type] > 1 {
			label = component.Name
		}
		for _, members := range component.Events {
			event, _ := members["type"].(string)
			metrics := metricsOf(members)
			if measuredNothing(event, metrics) {
				failed++
				continue
			}
			if err := checkEvent(in, event, members, metrics); err != nil {
				return nil, err
			}
			if byEvent[event] == nil {
				byEvent[event] = &callGroup{component: label, event: event, metrics: map[string]*metric{}}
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

// metricsOf returns an event's duration and its {value, unit} members, with times in microseconds. It
// leaves out values that are not measurements, such as the -1 or "N/A" of newer metrics.
func metricsOf(members map[string]any) map[string]metric {
	metrics := map[string]metric{}
	for key, member := range members {
		object, _ := member.(map[string]any)
		if key == keyDuration && object == nil {
			object = map[string]any{"value": member, "unit": trace.Microseconds}
		}
		value, isNumber := object["value"].(float64)
		unit, _ := object["unit"].(string)
		if factor, ok := units.MicrosecondsIn(unit); ok {
			value, unit = value*factor, trace.Microseconds
		}
		if isNumber && value >= 0 {
			metrics[key] = metric{unit, []float64{value}}
		}
	}
	return metrics
}

// checkEvent refuses a call whose documented metrics are missing or damaged.
func checkEvent(in *source.Input, event string, members map[string]any, metrics map[string]metric) error {
	for _, key := range append([]string{keyDuration}, knownKeys...) {
		_, written := members[key]
		switch m, usable := metrics[key]; {
		case !usable && (written || slices.Contains(requiredKeys[event], key)):
			return in.MissingField("event "+diag.Quote(event), key)
		case usable && !strings.HasPrefix(key, "num-") && m.direction() == trace.Neither:
			return in.Fail(0, fmt.Sprintf("%s has the unit %s", key, diag.Quote(m.unit)), "a time must be in ns, us, ms or s, and a rate in toks/sec")
		}
	}
	return nil
}

// knownKeys lists the documented metrics in the order of their rows.
var knownKeys = []string{
	keyInitTime, keyPromptTokens, keyFirstToken, keyPromptRate, keyGeneratedTokens, keyGenerationRate, keyGenerationTime,
}

// requiredKeys lists the metrics that each type of event must have.
var requiredKeys = map[string][]string{
	"GenieDialog_query":       {keyPromptTokens, keyGeneratedTokens, keyGenerationRate},
	"GenieEmbedding_generate": {keyPromptTokens, keyPromptRate},
}

// measuredNothing reports whether a query or an embedding call has no usable figures. The first token
// comes from processing the prompt, so generation is timed only if there are at least two.
func measuredNothing(event string, metrics map[string]metric) bool {
	atMost := func(key string, limit float64) bool {
		m, ok := metrics[key]
		return ok && m.samples[0] <= limit
	}
	_, timed := metrics[keyDuration]
	aborted := requiredKeys[event] != nil && timed && len(metrics) == 1
	return aborted || atMost(keyGeneratedTokens, 1) || atMost(keyGenerationRate, 0) ||
		strings.HasPrefix(event, "GenieEmbedding") && atMost(keyPromptRate, 0)
}

// add appends one event's metrics. A time or a rate of 0 is left out, and its key is noted in zeros.
func (c *callGroup) add(metrics map[string]metric, zeros map[string]bool) {
	c.count++
	for key, m := range metrics {
		if m.samples[0] == 0 && m.direction() != trace.Neither {
			zeros[key] = true
			continue
		}
		if c.metrics[key] == nil {
			c.metrics[key] = &metric{unit: m.unit}
		}
		c.metrics[key].samples = append(c.metrics[key].samples, m.samples...)
	}
}

func (m metric) direction() trace.Direction {
	switch {
	case m.unit == trace.Microseconds || m.unit == trace.Cycles:
		return trace.Lower
	case strings.HasPrefix(m.unit, "toks/") || strings.HasSuffix(m.unit, "/sec") || strings.HasSuffix(m.unit, "/s"):
		return trace.Higher
	}
	return trace.Neither
}
