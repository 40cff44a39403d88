package benchmark

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// MusaJSON is the JSON of torch_musa's operator benchmark.
var MusaJSON = source.Format{Name: "musa-json", Sniff: sniffMusaJSON, Read: readMusaJSON}

type musaFile struct {
	Stack  any        `json:"musa_stack"`
	Groups []struct { // {} when all of a group's cases were filtered out
		Op    string     `json:"op"`
		Mode  string     `json:"mode"`
		Cases []musaCase `json:"test_cases"`
	} `json:"benchmark_result"`
}

type musaCase struct {
	Name     string         `json:"test_name"`
	Unit     string         `json:"unit"`
	Backward *bool          `json:"backward"`
	Times    []any          `json:"time_metric"` // [mean, variance, [min, p25, median, p75, max]]
	Config   jsontext.Value `json:"test_config"`
}

// musaFigures are a case's mean, variance, minimum, three quartiles and maximum.
type musaFigures [7]float64

func sniffMusaJSON(in *source.Input) bool {
	return jsonscan.HasKey(in, "benchmark_result") || jsonscan.HasKey(in, "musa_stack")
}

func readMusaJSON(in *source.Input) ([]*trace.Run, error) {
	var file musaFile
	if err := jsonscan.Decode(in, &file); err != nil {
		return nil, err
	}
	run := newRun(nil)
	stack, _ := file.Stack.(map[string]any)
	run.SetFact(trace.FactSoftware, strings.Join(musaVersions("", stack), ", "))
	for _, group := range file.Groups {
		for _, c := range group.Cases {
			owner := "case " + diag.Quote(c.Name)
			figures, ok := c.figures()
			switch {
			case c.Name == "":
				return nil, in.MissingField("a case of "+diag.Quote(group.Op), "test_name")
			case c.Backward == nil:
				return nil, in.MissingField(owner, "backward")
			case !ok:
				return nil, in.MissingField(owner, "time_metric")
			}
			time, err := summary.InMicroseconds(in, figures.series(), cmp.Or(c.Unit, trace.Microseconds), owner)
			if err != nil {
				return nil, err
			}
			described := opbenchCase{op: group.Op, name: c.Name, mode: group.Mode, backward: *c.Backward, config: opbenchConfig(musaCompact(c.Config))}
			run.Rows = append(run.Rows, described.row(time))
		}
	}
	return []*trace.Run{run}, nil
}

func musaCompact(config jsontext.Value) string {
	return strings.Join(strings.Fields(string(config)), "")
}

func (c *musaCase) figures() (figures musaFigures, ok bool) {
	if len(c.Times) != 3 {
		return figures, false
	}
	quartiles, _ := c.Times[2].([]any)
	all := slices.Concat(c.Times[:2], quartiles)
	if len(all) != len(figures) {
		return figures, false
	}
	for i, value := range all {
		if figures[i], ok = value.(float64); !ok {
			break
		}
	}
	return figures, ok
}

func (f musaFigures) series() trace.Series {
	sum := &trace.Summary{Mean: f[0], Median: &f[4]}
	// A single batch gives five equal quantiles. Its spread is then unknown, rather than zero.
	if f[2] != f[6] {
		sum.Min, sum.Q1, sum.Q3, sum.Max = &f[2], &f[3], &f[5], &f[6]
		if n := musaBatches(f[4]); n > 1 {
			sum.N = n
		}
	}
	sum.StdDev = summary.SampleStdDev(f[1], sum.N)
	return trace.Series{Summary: sum}
}

// musaBatches works out the sample count, which the tool does not save. Each sample is a batch of 100,
// 200, 400... calls. The tool stops after the first batch that takes over a second or has over a million
// calls.
func musaBatches(medianMicroseconds float64) int {
	n := 1
	for calls := 100.0; calls*medianMicroseconds <= 1e6 && calls <= 1e6; calls *= 2 {
		n++
	}
	return n
}

// musaVersions lists the versions in a free-form description of the stack, as "mudnn 2.5.0".
func musaVersions(name string, node map[string]any) []string {
	var versions []string
	for _, key := range slices.Sorted(maps.Keys(node)) {
		switch value := node[key].(type) {
		case map[string]any:
			versions = append(versions, musaVersions(strings.TrimSuffix(key, "_info"), value)...)
		case string, float64:
			switch {
			case name == "":
				versions = append(versions, fmt.Sprint(key, " ", value))
			case strings.HasSuffix(key, "version"):
				versions = append(versions, fmt.Sprint(name, " ", value))
			}
		}
	}
	return versions
}
