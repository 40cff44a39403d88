package genie

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// rowNamer returns a function that gives each metric the shortest name that is unique in the file: its
// key, then with the event in front, then with the component too. A duration always has its event.
func rowNamer(calls []*callGroup) func(*callGroup, string) string {
	uses := map[[2]string]int{}
	for _, call := range calls {
		for key := range call.metrics {
			uses[[2]string{"", key}]++
			uses[[2]string{call.event, key}]++
		}
	}
	return func(call *callGroup, key string) string {
		switch {
		case uses[[2]string{"", key}] == 1 && key != keyDuration:
			return key
		case uses[[2]string{call.event, key}] == 1:
			return call.event + " " + key
		}
		return call.component + " " + call.event + " " + key
	}
}

func (c *callGroup) rows(name func(*callGroup, string) string, inferences int) []*trace.Row {
	keys := slices.Sorted(maps.Keys(c.metrics))
	rank := func(key string) uint { return uint(slices.Index(knownKeys, key)) } // unknown ones last
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	var rows []*trace.Row
	for _, key := range keys {
		m := c.metrics[key]
		row := &trace.Row{
			Scope: trace.Metric, Name: name(c, key), Key: c.component + " " + c.event + " " + key, Node: trace.Node{Type: c.event},
			Better: m.direction(), Gating: c.gating(key), Once: !c.hasTokens() || len(m.samples) != inferences,
		}
		if m.unit == trace.Cycles {
			row.Cycles = summary.Samples(m.samples...)
		} else {
			row.Value, row.Unit = summary.Samples(m.samples...), m.unit
		}
		if row.Better != trace.Neither {
			row.Workload = c.workloadOf(key)
		}
		if law, count := c.scaling(key); c.metrics[count] != nil {
			row.Scaling = trace.Scaling{Kind: law, Count: name(c, count)}
		}
		if other := c.duplicateOf(key); other != "" {
			row.Restates = name(c, other)
		}
		rows = append(rows, row)
	}
	return rows
}

func (c *callGroup) hasTokens() bool {
	return c.metrics[keyPromptTokens] != nil || c.metrics[keyGeneratedTokens] != nil
}

// gating makes loading and freeing advisory, as they happen once and depend on the file cache. The same
// goes for the duration of any other call that processes no tokens.
func (c *callGroup) gating(key string) trace.Gating {
	if strings.HasSuffix(c.event, "_create") || strings.HasSuffix(c.event, "_free") || key == keyDuration && !c.hasTokens() {
		return trace.Advisory
	}
	return trace.Gated
}

// workloadOf returns the token counts that a metric depends on. Prompts are processed in fixed blocks, so
// their rate depends on their length. The rate of generation hardly depends on the answer's length.
func (c *callGroup) workloadOf(key string) trace.Workload {
	switch {
	case key == keyFirstToken || key == keyPromptRate:
		return trace.Workload{PromptTokens: c.tokens(keyPromptTokens)}
	case key == keyGenerationTime:
		return trace.Workload{GeneratedTokens: c.tokens(keyGeneratedTokens)}
	case c.metrics[key].direction() == trace.Higher:
		return trace.Workload{}
	}
	return c.workload()
}

// scaling returns how a gated metric follows a token count, and the key of that count. The first token
// comes from processing the prompt, so the rate of generation counts one token more than it times.
func (c *callGroup) scaling(key string) (law trace.ScalingKind, count string) {
	switch {
	case key == keyFirstToken, key == keyDuration && c.metrics[keyGeneratedTokens] == nil:
		return trace.GrowsWith, keyPromptTokens
	case key == keyGenerationRate:
		return trace.RateOver, keyGeneratedTokens
	}
	return "", ""
}

func (c *callGroup) workload() trace.Workload {
	return trace.Workload{PromptTokens: c.tokens(keyPromptTokens), GeneratedTokens: c.tokens(keyGeneratedTokens)}
}

// tokens summarises a token count over the calls.
func (c *callGroup) tokens(key string) trace.Amount {
	if c.metrics[key] == nil {
		return trace.Amount{}
	}
	counts := summary.Samples(c.metrics[key].samples...).Describe()
	return trace.NewAmount(*counts.Min, *counts.Max, counts.Mean)
}

// duplicateOf returns the key of the metric that holds the same quantity as this one, so that a change is
// reported once. It returns "" unless the figures agree, and the metric is then judged by itself.
func (c *callGroup) duplicateOf(key string) string {
	var other string
	var expected float64
	switch {
	case key == keyPromptRate:
		other, key, expected = keyFirstToken, keyFirstToken, c.impliedTime(keyPromptTokens, keyPromptRate)
	case key == keyGenerationTime:
		other, expected = keyGenerationRate, c.impliedTime(keyGeneratedTokens, keyGenerationRate)
	case key != keyDuration:
		return ""
	case c.metrics[keyInitTime] != nil:
		other, expected = keyInitTime, c.sum(keyInitTime)
	case c.metrics[keyGenerationRate] != nil:
		other, expected = keyGenerationRate, c.sum(keyFirstToken)+c.sum(keyGenerationTime)
	default:
		other, expected = keyPromptRate, c.impliedTime(keyPromptTokens, keyPromptRate)
	}
	const tolerance = 0.05 // Genie rounds the time per token to whole microseconds
	if c.metrics[other] == nil || math.Abs(c.sum(key)-expected) > tolerance*expected {
		return ""
	}
	return other
}

func (c *callGroup) sum(key string) (sum float64) {
	if m := c.metrics[key]; m != nil {
		for _, v := range m.samples {
			sum += v
		}
	}
	return sum
}

// impliedTime returns the total microseconds that the calls' token counts and rates imply, or 0.
func (c *callGroup) impliedTime(tokensKey, rateKey string) (sum float64) {
	tokens, rates := c.metrics[tokensKey], c.metrics[rateKey]
	if tokens == nil || rates == nil || len(tokens.samples) != len(rates.samples) {
		return 0
	}
	for i, rate := range rates.samples {
		sum += 1e6 * tokens.samples[i] / rate
	}
	return sum
}
