package trace

import "slices"

// Case says which workload a run measured. Runs of different cases are judged apart. Package cases
// fills it in; readers leave it empty.
type Case struct {
	// Model is what the user's files call the model or session. It is set only in the runs of a
	// saved baseline, which has no file names to take it from.
	Model string
	Phase Phase
	// Input lists the shapes of the model's inputs, as in "1x1, 1x6x*x32". A * is a dimension that
	// differs between the inferences. It is empty if the trace has no shapes.
	Input string
}

// Phase is a stage in the work of a language model. It is empty for any other model.
type Phase string

// The phases.
const (
	Prefill Phase = "prefill" // the prompt is read, and fills the cache
	Decode  Phase = "decode"  // one token is generated, and the cache grows by one
)

// Parts returns a run for each case of a session: its Cases, or else the run itself.
func (r *Run) Parts() []*Run {
	if len(r.Cases) > 0 {
		return r.Cases
	}
	return []*Run{r}
}

// PartsOf returns the Parts of all the sessions, in order.
func PartsOf(sessions []*Run) (parts []*Run) {
	for _, session := range sessions {
		parts = append(parts, session.Parts()...)
	}
	return parts
}

// Work is what a row did in one inference. It is zero if the row did not run.
type Work struct {
	Shape string
	Calls float64
}

// The names of the metrics that hold a model's sizes, in SizeUnit.
const (
	Weights       = "weights"
	PackedWeights = "packed weights" // those that the runtime leaves out of Weights
	Activations   = "activations"
	PeakMemory    = "peak memory"
)

// SizeUnit is the unit of every size. Readers convert every other one.
const SizeUnit = "bytes"

// IsWeights reports whether the row holds the size of some of the model's weights.
func (r *Row) IsWeights() bool {
	return r.Scope == Metric && (r.Name == Weights || r.Name == PackedWeights)
}

// WeightBytes is the size of all the weights that an inference used at most, or 0 if that is unknown.
func (r *Run) WeightBytes() (bytes float64) {
	for _, row := range r.Rows {
		if row.IsWeights() {
			bytes += slices.Max(append([]float64{row.Value.Mean()}, row.Value.Samples...))
		}
	}
	return bytes
}
