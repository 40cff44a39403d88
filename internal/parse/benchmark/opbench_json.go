package benchmark

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// OpbenchJSON is either kind of JSON from PyTorch's operator_benchmark.
var OpbenchJSON = source.Format{Name: "opbench-json", Sniff: sniffOpbenchJSON, Read: readOpbenchJSON}

// opbenchItem is an item of either kind of JSON. Each kind has its own struct, because the first kind has
// every config key as a member, and such a key may clash with a member of the second, like "model".
type opbenchItem interface {
	// measurement returns ok false for an item that is not a latency.
	measurement() (c opbenchCase, values []*float64, unit string, ok bool)
}

// opbenchResult is an item of --output-json.
type opbenchResult struct {
	Name    string   `json:"test_name"`
	Config  string   `json:"input_config"`
	Runtime string   `json:"runtime"`
	Mode    any      `json:"mode"` // the earlier name of runtime, or a config key
	Run     string   `json:"run"`
	Latency *float64 `json:"latency"`
	Unit    string   `json:"latency unit"`
}

// opbenchDashboardItem is an item of --output-json-for-dashboard.
type opbenchDashboardItem struct {
	Benchmark struct {
		Mode  string         `json:"mode"`
		Extra map[string]any `json:"extra_info"`
	} `json:"benchmark"`
	Model struct {
		Name string `json:"name"`
	} `json:"model"`
	Metric struct {
		Name   string     `json:"name"`
		Unit   string     `json:"unit"`
		Values []*float64 `json:"benchmark_values"`
	} `json:"metric"`
}

func sniffOpbenchJSON(in *source.Input) bool {
	return jsonscan.IsArray(in) && (jsonscan.HasKey(in, "latency unit") || jsonscan.HasKey(in, "benchmark_values") && jsonscan.HasKey(in, "metric"))
}

func readOpbenchJSON(in *source.Input) ([]*trace.Run, error) {
	if jsonscan.HasKey(in, "benchmark_values") {
		return readOpbenchItems[opbenchDashboardItem](in)
	}
	return readOpbenchItems[opbenchResult](in)
}

func readOpbenchItems[T opbenchItem](in *source.Input) ([]*trace.Run, error) {
	var items []T
	if err := jsonscan.Decode(in, &items); err != nil {
		return nil, err
	}
	run := newRun(nil)
	for i, item := range items {
		c, values, unit, ok := item.measurement()
		if !ok {
			continue
		}
		if c.name == "" {
			return nil, in.MissingField(fmt.Sprintf("item %d", i+1), "test_name")
		}
		owner := "case " + diag.Quote(c.name)
		times, err := summary.RequireNumbers(in, values, owner, "latency")
		if err != nil {
			return nil, err
		}
		time, err := summary.InMicroseconds(in, medians(times...), unit, owner)
		if err != nil {
			return nil, err
		}
		run.Rows = append(run.Rows, c.row(time))
	}
	return []*trace.Run{run}, nil
}

func (r opbenchResult) measurement() (c opbenchCase, values []*float64, unit string, ok bool) {
	c = opbenchCase{name: r.Name, mode: r.Runtime, backward: strings.EqualFold(r.Run, "Backward"), config: opbenchConfig(r.Config)}
	if r.Mode == "JIT" {
		c.mode = cmp.Or(c.mode, "JIT")
	}
	return c, []*float64{r.Latency}, r.Unit, true
}

func (r opbenchDashboardItem) measurement() (c opbenchCase, values []*float64, unit string, ok bool) {
	config, _ := r.Benchmark.Extra["input_config"].(string)
	c = opbenchCase{name: r.Model.Name, backward: r.Benchmark.Mode == "training", config: opbenchConfig(config)}
	switch compiled, stated := r.Benchmark.Extra["use_compile"]; {
	case compiled == true:
		c.mode = "Compile"
	case compiled == nil && stated: // what the tool writes for neither eager nor compiled
		c.mode = "JIT"
	}
	// An item that names no metric is damaged. It is kept, so that it causes an error.
	return c, r.Metric.Values, r.Metric.Unit, r.Metric.Name == "latency" || r.Metric.Name == ""
}
