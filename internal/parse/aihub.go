package parse

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

type aihubFile struct {
	Summary struct {
		Times     []*float64 `json:"all_inference_times"` // warmup included
		Fastest   detail     `json:"estimated_inference_time"`
		Memory    detail     `json:"estimated_inference_peak_memory"`
		FirstLoad detail     `json:"first_load_time"`
		WarmLoad  detail     `json:"warm_load_time"`
		Compile   detail     `json:"compile_time"`
	} `json:"execution_summary"`
	Layers []aihubLayer `json:"execution_detail"`
}

type aihubLayer struct {
	Name   string   `json:"name"`
	Type   string   `json:"type"`
	Unit   string   `json:"compute_unit"`
	Time   *float64 `json:"execution_time"`
	Cycles *float64 `json:"execution_cycles"`
}

func sniffAIHub(in *input) bool { return in.hasKey("execution_summary") }

func readAIHub(in *input) ([]*trace.Run, error) {
	var file aihubFile
	if err := in.decodeJSON(&file); err != nil {
		return nil, err
	}
	run, err := file.wholeModel(in)
	if err != nil {
		return nil, err
	}
	if err := file.addLayers(in, run); err != nil {
		return nil, err
	}
	addAside(run, "compile time", file.Summary.Compile, trace.Microseconds)
	addAside(run, "first load time", file.Summary.FirstLoad, trace.Microseconds)
	addAside(run, "warm load time", file.Summary.WarmLoad, trace.Microseconds)
	addAside(run, "peak memory", file.Summary.Memory, "bytes")
	return []*trace.Run{run}, nil
}

// wholeModel returns the run with its total.
func (f *aihubFile) wholeModel(in *input) (*trace.Run, error) {
	const name = "inference time"
	run := &trace.Run{Warm: true, Basis: trace.FastestInference}
	total := timed(trace.Total, name, trace.Series{})
	if fastest := f.Summary.Fastest; len(f.Summary.Times) == 0 && fastest > 0 {
		total.Value = figure(float64(fastest))
	} else {
		times, err := in.required(f.Summary.Times, "execution_summary", "all_inference_times")
		if err != nil {
			return nil, err
		}
		run, total.Value = &trace.Run{Inferences: len(times)}, samplesOf(times...)
	}
	if total.Value.Describe().Mean == 0 {
		return nil, in.fail(0, "the inference time is 0, so the model was not measured", "check that the profile job succeeded")
	}
	run.Rows = []*trace.Row{total}
	return run, nil
}

// addLayers adds the layers, which the service times once, apart from the inferences.
func (f *aihubFile) addLayers(in *input, run *trace.Run) error {
	measured := func(v *float64) bool { return v != nil && *v != 0 }
	// Some runtimes fill in only cycles and write 0 for every time, with a piece of the name as the type.
	hasTimes := slices.ContainsFunc(f.Layers, func(l aihubLayer) bool { return measured(l.Time) })
	hasCycles := slices.ContainsFunc(f.Layers, func(l aihubLayer) bool { return measured(l.Cycles) })
	if !hasTimes && !hasCycles {
		run.Warnings = append(run.Warnings, "the profile has no times or cycles for layers, so only the whole model is judged")
		return nil
	}
	for i, layer := range f.Layers {
		row := &trace.Row{Scope: trace.Operator, Name: layer.Name, Node: trace.Node{Provider: layer.Unit, Device: deviceNamed(layer.Unit)}, Once: true}
		if hasTimes && layer.Time != nil {
			row.Type, row.Unit, row.Value = layer.Type, trace.Microseconds, figure(*layer.Time)
		}
		// A layer that took time in no cycles ran where cycles are not counted.
		if hasCycles && (measured(layer.Cycles) || !measured(layer.Time) && (layer.Cycles != nil || !hasTimes && layer.Time != nil)) {
			row.Cycles = figure(*cmp.Or(layer.Cycles, layer.Time))
		}
		switch {
		case layer.Name == "":
			return in.lacks(fmt.Sprintf("layer %d", i+1), "name")
		case row.Value.Empty() && row.Cycles.Empty():
			return in.lacks("layer "+diag.Quote(layer.Name), "execution_time")
		}
		run.Rows = append(run.Rows, row)
	}
	return nil
}
