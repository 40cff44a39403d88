package parse

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// opbenchRecord is an item of --output-json or, with its last three members, of
// --output-json-for-dashboard. The first form also has every config key as a member, so those
// whose names a config might use are of any type.
type opbenchRecord struct {
	Name    string   `json:"test_name"`
	Config  string   `json:"input_config"`
	Runtime string   `json:"runtime"`
	Mode    any      `json:"mode"` // the earlier name of runtime
	Run     string   `json:"run"`
	Latency *float64 `json:"latency"`
	Unit    string   `json:"latency unit"`

	Benchmark struct {
		Mode  string         `json:"mode"`
		Extra map[string]any `json:"extra_info"`
	} `json:"benchmark"`
	Model struct {
		Name string `json:"name"`
	} `json:"model"`
	Metric *struct {
		Name   string     `json:"name"`
		Unit   string     `json:"unit"`
		Values []*float64 `json:"benchmark_values"`
	} `json:"metric"`
}

func sniffOpbenchJSON(in *input) bool {
	return in.isJSONArray() && (in.hasKey("latency unit") || in.hasKey("benchmark_values") && in.hasKey("metric"))
}

func readOpbenchJSON(in *input) ([]*trace.Run, error) {
	var records []opbenchRecord
	if err := in.decodeJSON(&records); err != nil {
		return nil, err
	}
	run := benchmarks(nil)
	for i, record := range records {
		if record.Metric != nil && record.Metric.Name != "latency" {
			continue
		}
		c, values, unit := record.measurement()
		if c.name == "" {
			return nil, in.lacks(fmt.Sprintf("item %d", i+1), "test_name")
		}
		owner := "case " + trace.Quote(c.name)
		times, err := in.required(values, owner, "latency")
		if err != nil {
			return nil, err
		}
		time, err := in.inMicroseconds(medians(times...), unit, owner)
		if err != nil {
			return nil, err
		}
		run.Rows = append(run.Rows, c.row(time))
	}
	return []*trace.Run{run}, nil
}

func (r *opbenchRecord) measurement() (c opbenchCase, values []*float64, unit string) {
	if r.Metric == nil {
		c = opbenchCase{name: r.Name, mode: r.Runtime, backward: strings.EqualFold(r.Run, "Backward"), config: opbenchConfig(r.Config)}
		if r.Mode == "JIT" {
			c.mode = cmp.Or(c.mode, "JIT")
		}
		return c, []*float64{r.Latency}, r.Unit
	}
	config, _ := r.Benchmark.Extra["input_config"].(string)
	c = opbenchCase{name: r.Model.Name, backward: r.Benchmark.Mode == "training", config: opbenchConfig(config)}
	switch compiled, stated := r.Benchmark.Extra["use_compile"]; {
	case compiled == true:
		c.mode = "Compile"
	case compiled == nil && stated: // what the tool writes for neither eager nor compiled
		c.mode = "JIT"
	}
	return c, r.Metric.Values, r.Metric.Unit
}
