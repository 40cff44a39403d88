// Package baseline stores warm runs in a versioned JSON file that is meant to be committed. The file
// has one row per line, holds no path or date, and is identical for identical runs.
//
// Its types are separate from those of package trace, so that the file changes only on purpose. A
// reader refuses members that it does not know, so any new member needs a new Version.
//
// A file's version may come last, after a tool has sorted its members. One set of types therefore reads
// every version. Members that only some versions have sit behind a pointer, which stays nil if the file
// has none of them.
package baseline

import (
	"cmp"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Version is the newest version of the file, and the one that is written.
const Version = 2

// signature is the value of the file's "format" member.
const signature = "optrace-gate baseline"

// MaxSamples bounds the samples that are stored for each row of a run or a case, however long it was.
// The row's mean, standard deviation and extremes cover all there were.
const MaxSamples = 256

// storedRun is a session, or one of its cases. It has either cases or rows.
type storedRun struct {
	Version2        *runVersion2      `json:",embed"` //nolint:staticcheck // it does not know this option of json/v2
	Format          string            `json:"format"`
	Inferences      int               `json:"inferences,omitzero"`
	Warmup          int               `json:"warmup,omitzero"`
	Independent     bool              `json:"independent,omitzero"`
	AcceleratorOnly bool              `json:"accelerator_only,omitzero"`
	Basis           trace.Basis       `json:"basis,omitzero"`
	Partitions      int               `json:"partitions,omitzero"`
	ClockHz         float64           `json:"clock_hz,omitzero"`
	Facts           map[string]string `json:"facts,omitempty"`
	Warnings        []string          `json:"warnings,omitempty"`
	Dropped         numbers           `json:"dropped,omitzero"`
	Kept            []int             `json:"kept,omitempty"`
	Rows            []*trace.Row      `json:"rows,omitzero"` // each as a storedRow
}

// runVersion2 holds the members of a run that format 2 added.
type runVersion2 struct {
	Model      string        `json:"model,omitzero"`
	Phase      trace.Phase   `json:"phase,omitzero"`
	Input      string        `json:"input,omitzero"`
	Unsplit    bool          `json:"unsplit,omitzero"`
	Capture    bool          `json:"capture,omitzero"`
	Partial    bool          `json:"partial,omitzero"`
	StartsFrom int           `json:"starts_from,omitzero"` // the sample that the rows' starts begin at
	Inputs     *storedInputs `json:"inputs,omitzero"`
	Cases      []*trace.Run  `json:"cases,omitzero"` // each as a storedRun
}

// storedInputs holds the inputs' shapes for each sample.
type storedInputs struct {
	Shapes []string `json:"shapes"` // each only once
	// Order has an index into Shapes for each sample. It is left out if no shapes repeat.
	Order numbers `json:"order,omitzero"`
}

// storeRun leaves out the inputs, the cases and the rows, which go on lines of their own.
func storeRun(r *trace.Run) storedRun {
	return storedRun{
		Version2: &runVersion2{
			Model: r.Case.Model, Phase: r.Case.Phase, Input: r.Case.Input, Unsplit: r.Unsplit, Capture: r.Capture, Partial: r.Partial,
			StartsFrom: startsFrom(r),
		},
		Format: r.Format, Inferences: r.Inferences, Warmup: r.Warmup, Independent: r.Independent,
		AcceleratorOnly: r.AcceleratorOnly, Basis: r.Basis, Partitions: r.Partitions, ClockHz: r.ClockHz,
		Facts: r.Facts, Warnings: r.Warnings, Dropped: first(r.Dropped, MaxSamples), Kept: r.Kept,
	}
}

// run converts a run that has no fault.
func (s *storedRun) run(source string) trace.Run {
	added := cmp.Or(s.Version2, &runVersion2{})
	setStartsFrom(s.Rows, added.StartsFrom)
	return trace.Run{
		Source: source, Warm: true, Rows: s.Rows,
		Case:  trace.Case{Model: added.Model, Phase: added.Phase, Input: added.Input},
		Cases: added.Cases, Unsplit: added.Unsplit, Inputs: added.Inputs.inputs(), Capture: added.Capture, Partial: added.Partial,
		Format: s.Format, Inferences: s.Inferences, Warmup: s.Warmup, Independent: s.Independent,
		AcceleratorOnly: s.AcceleratorOnly, Basis: s.Basis, Partitions: s.Partitions, ClockHz: s.ClockHz,
		Facts: s.Facts, Warnings: s.Warnings, Dropped: s.Dropped, Kept: s.Kept,
	}
}

func storeInputs(inputs []string) storedInputs {
	var stored storedInputs
	index := map[string]int{}
	for _, shapes := range inputs {
		if _, seen := index[shapes]; !seen {
			index[shapes], stored.Shapes = len(index), append(stored.Shapes, shapes)
		}
		stored.Order = append(stored.Order, float64(index[shapes]))
	}
	if len(stored.Shapes) == len(inputs) {
		stored.Order = nil
	}
	return stored
}

func (s *storedInputs) inputs() []string {
	switch {
	case s == nil:
		return nil
	case s.Order == nil:
		return s.Shapes
	}
	inputs := make([]string, len(s.Order))
	for i, index := range s.Order {
		inputs[i] = s.Shapes[int(index)]
	}
	return inputs
}

// first returns at most n values, and nil for none.
func first(values []float64, n int) numbers {
	if len(values) == 0 {
		return nil
	}
	return values[:min(len(values), n)]
}
