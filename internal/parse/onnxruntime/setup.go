package onnxruntime

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// SetupEvent is the name of the metadata event that `optrace-gate record` puts at the start of a profile.
const SetupEvent = "optrace_gate_setup"

// Setup is the args of a SetupEvent: what the recorder knows and the profiler does not write.
type Setup struct {
	Facts map[string]string `json:"facts"`
	// Recording is equal in the traces of one model file, so that recording it again can replace them.
	Recording string   `json:"recording"`
	Passes    []Pass   `json:"passes"`
	Warnings  []string `json:"warnings,omitempty"`
}

// Pass is a number of consecutive inferences on one input.
type Pass struct {
	Inferences int     `json:"inferences"`
	PeakMemory float64 `json:"peak_memory"` // in bytes; 0 if unknown
}

func (r *reader) readSetup() error {
	if len(r.session.runs) > 0 { // profiles were joined, and this event starts the next one
		r.endSession()
	}
	r.budget.AddText(len(r.Args))
	if err := json.Unmarshal(r.Args, &r.session.setup); err != nil {
		return r.Fail("the event "+SetupEvent+" cannot be read: "+diag.Quote(err.Error()), source.RecordAgain)
	}
	return nil
}

// describe adds the facts, the warnings and the peak memory to a run that still has its warmup.
func (s Setup) describe(run *trace.Run) {
	for key, value := range s.Facts {
		run.SetFact(key, value)
	}
	run.Warnings = append(run.Warnings, s.Warnings...)
	// The passes can be longer than the run, since a profile that is cut short lacks its last inferences.
	var peaks []float64
	for _, pass := range s.Passes {
		peaks = append(peaks, slices.Repeat([]float64{pass.PeakMemory}, max(0, min(pass.Inferences, run.Inferences-len(peaks))))...)
	}
	if len(peaks) == run.Inferences && slices.Min(peaks) > 0 {
		run.Rows = append(run.Rows, summary.SizeRow(trace.PeakMemory, summary.Samples(peaks...)))
	}
}
