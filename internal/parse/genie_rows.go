package parse

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// genieNamer names a row by its key alone, with as much of the event and the component in front
// as it takes to tell it from the file's others. A duration always has its event.
func genieNamer(calls []*genieCall) func(*genieCall, string) string {
	uses := map[[2]string]int{}
	for _, call := range calls {
		for key := range call.metrics {
			uses[[2]string{"", key}]++
			uses[[2]string{call.event, key}]++
		}
	}
	return func(call *genieCall, key string) string {
		switch {
		case uses[[2]string{"", key}] == 1 && key != genieDuration:
			return key
		case uses[[2]string{call.event, key}] == 1:
			return call.event + " " + key
		}
		return call.component + " " + call.event + " " + key
	}
}

func (c *genieCall) rows(name func(*genieCall, string) string, inferences int) []*trace.Row {
	keys := slices.Sorted(maps.Keys(c.metrics))
	rank := func(key string) uint { return uint(slices.Index(genieKnown, key)) } // unknown ones last
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	var rows []*trace.Row
	for _, key := range keys {
		m := c.metrics[key]
		row := &trace.Row{
			Scope: trace.Metric, Name: name(c, key), Key: c.component + " " + c.event + " " + key, Node: trace.Node{Type: c.event},
			Better: m.direction(), Gating: c.role(key), Once: !c.hasTokens() || len(m.samples) != inferences,
		}
		if m.unit == trace.Cycles {
			row.Cycles = samplesOf(m.samples...)
		} else {
			row.Value, row.Unit = samplesOf(m.samples...), m.unit
		}
		if row.Better != trace.Neither {
			row.Workload = c.workloadOf(key)
		}
		if law, count := c.dependence(key); c.metrics[count] != nil {
			row.Scaling = trace.Scaling{Law: law, Count: name(c, count)}
		}
		if other := c.restated(key); other != "" {
			row.Restates = name(c, other)
		}
		rows = append(rows, row)
	}
	return rows
}

func (c *genieCall) hasTokens() bool {
	return c.metrics[geniePromptTokens] != nil || c.metrics[genieAnswerTokens] != nil
}

// role lets loading and freeing only warn, as they happen once and depend on the file cache.
// So does the bare duration of any other call that processes no tokens.
func (c *genieCall) role(key string) trace.Gating {
	if strings.HasSuffix(c.event, "_create") || strings.HasSuffix(c.event, "_free") || key == genieDuration && !c.hasTokens() {
		return trace.Advisory
	}
	return trace.Gated
}

// workloadOf says which token counts a metric depends on. Prompts run in fixed blocks, so their
// rate depends on their length, while the rate of generation hardly depends on the answer's.
func (c *genieCall) workloadOf(key string) trace.Workload {
	switch {
	case key == genieFirstToken || key == geniePromptRate:
		return trace.Workload{PromptTokens: c.tokens(geniePromptTokens)}
	case key == genieGenerationTime:
		return trace.Workload{GeneratedTokens: c.tokens(genieAnswerTokens)}
	case c.metrics[key].direction() == trace.Higher:
		return trace.Workload{}
	}
	return c.workload()
}

// dependence says how a gated metric follows a token count, and which. The first token is the
// prompt's work, so the rate of generation counts one token more than it times.
func (c *genieCall) dependence(key string) (law trace.Law, count string) {
	switch {
	case key == genieFirstToken, key == genieDuration && c.metrics[genieAnswerTokens] == nil:
		return trace.GrowsWith, geniePromptTokens
	case key == genieGenerationRate:
		return trace.RateOver, genieAnswerTokens
	}
	return "", ""
}

func (c *genieCall) workload() trace.Workload {
	return trace.Workload{PromptTokens: c.tokens(geniePromptTokens), GeneratedTokens: c.tokens(genieAnswerTokens)}
}

// tokens summarises a token count over the calls.
func (c *genieCall) tokens(key string) trace.Amount {
	if c.metrics[key] == nil {
		return trace.Amount{}
	}
	counts := samplesOf(c.metrics[key].samples...).Describe()
	return trace.NewAmount(*counts.Min, *counts.Max, counts.Mean)
}

// restated returns the key of the metric that this one repeats, so that one change is reported
// once. The figures must bear that out: a metric that says something of its own is judged.
func (c *genieCall) restated(key string) string {
	var other string
	var expected float64
	switch {
	case key == geniePromptRate:
		other, key, expected = genieFirstToken, genieFirstToken, c.impliedTime(geniePromptTokens, geniePromptRate)
	case key == genieGenerationTime:
		other, expected = genieGenerationRate, c.impliedTime(genieAnswerTokens, genieGenerationRate)
	case key != genieDuration:
		return ""
	case c.metrics[genieInit] != nil:
		other, expected = genieInit, c.sum(genieInit)
	case c.metrics[genieGenerationRate] != nil:
		other, expected = genieGenerationRate, c.sum(genieFirstToken)+c.sum(genieGenerationTime)
	default:
		other, expected = geniePromptRate, c.impliedTime(geniePromptTokens, geniePromptRate)
	}
	const tolerance = 0.05 // Genie rounds the time per token to whole microseconds
	if c.metrics[other] == nil || math.Abs(c.sum(key)-expected) > tolerance*expected {
		return ""
	}
	return other
}

func (c *genieCall) sum(key string) (sum float64) {
	if m := c.metrics[key]; m != nil {
		for _, v := range m.samples {
			sum += v
		}
	}
	return sum
}

// impliedTime returns the microseconds that all the calls' tokens took at their rates, or 0.
func (c *genieCall) impliedTime(tokensKey, rateKey string) (sum float64) {
	tokens, rates := c.metrics[tokensKey], c.metrics[rateKey]
	if tokens == nil || rates == nil || len(tokens.samples) != len(rates.samples) {
		return 0
	}
	for i, rate := range rates.samples {
		sum += 1e6 * tokens.samples[i] / rate
	}
	return sum
}

// genieSlice is one call of a function of the runtime. Its duration includes its children's.
type genieSlice struct {
	Name  string   `json:"name"`
	Phase string   `json:"ph"`
	Dur   *float64 `json:"dur"`
	Args  struct {
		Depth int `json:"stackDepth"`
	} `json:"args"`
}

// genieFunctions makes a row for each function and depth, with a sample for each call, since
// call counts follow token counts. Slices overlap without nesting, so nothing is added up.
func genieFunctions(in *input, events []genieSlice, query *genieCall) ([]*trace.Row, error) {
	var rows []*trace.Row
	byName := map[string]*trace.Row{}
	for _, event := range events {
		if event.Phase != "X" {
			continue
		}
		if event.Dur == nil {
			return nil, in.lacks("trace event "+diag.Quote(event.Name), "dur")
		}
		name := fmt.Sprintf("%s (depth %d)", event.Name, event.Args.Depth)
		if byName[name] == nil {
			byName[name] = aside(name, trace.Series{})
			byName[name].Type = "function"
			rows = append(rows, byName[name])
		}
		byName[name].Value.Samples = append(byName[name].Value.Samples, *event.Dur)
	}
	// A function that is not called token by token may enclose the whole answer.
	few, workload := max(query.sum(genieAnswerTokens)/2, float64(query.count)), query.workload()
	for _, row := range rows {
		if float64(len(row.Value.Samples)) <= few {
			row.Workload = workload
		}
	}
	return rows, nil
}
