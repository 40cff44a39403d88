// Package aihub reads the result of a profile job on Qualcomm AI Hub.
package aihub

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Profile is the JSON that an AI Hub profile job gives for download.
var Profile = source.Format{Name: "aihub", Sniff: sniff, Read: read}

type profile struct {
	Summary struct {
		Times     []*float64        `json:"all_inference_times"` // warmup included
		Fastest   jsonscan.Optional `json:"estimated_inference_time"`
		Memory    jsonscan.Optional `json:"estimated_inference_peak_memory"`
		FirstLoad jsonscan.Optional `json:"first_load_time"`
		WarmLoad  jsonscan.Optional `json:"warm_load_time"`
		Compile   jsonscan.Optional `json:"compile_time"`
	} `json:"execution_summary"`
	Layers []layer `json:"execution_detail"`
}

type layer struct {
	Name   string   `json:"name"`
	Type   string   `json:"type"`
	Unit   string   `json:"compute_unit"`
	Time   *float64 `json:"execution_time"`
	Cycles *float64 `json:"execution_cycles"`
}

func sniff(in *source.Input) bool { return jsonscan.HasKey(in, "execution_summary") }

func read(in *source.Input) ([]*trace.Run, error) {
	var file profile
	if err := jsonscan.Decode(in, &file); err != nil {
		return nil, err
	}
	run, err := file.runWithTotal(in)
	if err != nil {
		return nil, err
	}
	if err := file.addLayers(in, run); err != nil {
		return nil, err
	}
	summary.AddInfo(run, "compile time", file.Summary.Compile, trace.Microseconds)
	summary.AddInfo(run, "first load time", file.Summary.FirstLoad, trace.Microseconds)
	summary.AddInfo(run, "warm load time", file.Summary.WarmLoad, trace.Microseconds)
	if bytes := float64(file.Summary.Memory); bytes > 0 {
		run.Rows = append(run.Rows, summary.PeakMemoryRow(bytes))
	}
	return []*trace.Run{run}, nil
}

// runWithTotal returns a run with only its total: every inference's time or, failing that, the fastest.
func (f *profile) runWithTotal(in *source.Input) (*trace.Run, error) {
	const name = "inference time"
	run := &trace.Run{Warm: true, Basis: trace.FastestInference}
	total := summary.TimeRow(trace.Total, name, trace.Series{})
	if fastest := f.Summary.Fastest; len(f.Summary.Times) == 0 && fastest > 0 {
		total.Value = summary.Figure(float64(fastest))
	} else {
		times, err := summary.RequireNumbers(in, f.Summary.Times, "execution_summary", "all_inference_times")
		if err != nil {
			return nil, err
		}
		run, total.Value = &trace.Run{Inferences: len(times)}, summary.Samples(times...)
	}
	if total.Value.Mean() == 0 {
		return nil, in.Fail(0, "the inference time is 0, so the model was not measured", "check that the profile job succeeded")
	}
	run.Rows = []*trace.Row{total}
	return run, nil
}

// addLayers adds the layers. The service times them once, separately from the inferences.
func (f *profile) addLayers(in *source.Input, run *trace.Run) error {
	measured := func(v *float64) bool { return v != nil && *v != 0 }
	// Some runtimes report only cycles. They write 0 for every time, and a piece of the name as the type.
	hasTimes := slices.ContainsFunc(f.Layers, func(l layer) bool { return measured(l.Time) })
	hasCycles := slices.ContainsFunc(f.Layers, func(l layer) bool { return measured(l.Cycles) })
	if !hasTimes && !hasCycles {
		run.Warnings = append(run.Warnings, "the profile has no times or cycles for layers, so only the whole model is judged")
		return nil
	}
	for i, layer := range f.Layers {
		row := &trace.Row{Scope: trace.Operator, Name: layer.Name, Node: trace.Node{Provider: layer.Unit, Device: summary.DeviceNamed(layer.Unit)}, Once: true}
		if hasTimes && layer.Time != nil {
			row.Type, row.Unit, row.Value = layer.Type, trace.Microseconds, summary.Figure(*layer.Time)
		}
		// A layer with a time and 0 cycles ran on hardware that does not count cycles.
		if hasCycles && (measured(layer.Cycles) || !measured(layer.Time) && (layer.Cycles != nil || !hasTimes && layer.Time != nil)) {
			row.Cycles = summary.Figure(*cmp.Or(layer.Cycles, layer.Time))
		}
		switch {
		case layer.Name == "":
			return in.MissingField(fmt.Sprintf("layer %d", i+1), "name")
		case row.Value.Empty() && row.Cycles.Empty():
			return in.MissingField("layer "+diag.Quote(layer.Name), "execution_time")
		}
		run.Rows = append(run.Rows, row)
	}
	return nil
}
