package onnxruntime

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/parse/events"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// describeWork gives a row the shape and precision of its first execution, and its Work if that varies.
func (s *session) describeWork(row *events.Row, inferences []int) {
	const samplesInWork = 3 // a trace.Work is as large as three samples
	workAt := func(inference int) trace.Work {
		work := row.WorkAt(inference)
		return trace.Work{Shape: s.signatures.all[work.Link].shape, Calls: float64(work.Calls)}
	}
	if i := slices.IndexFunc(inferences, func(i int) bool { return row.WorkAt(i).Calls > 0 }); i >= 0 {
		first := s.signatures.all[row.WorkAt(inferences[i]).Link]
		row.Shape, row.Precision = first.shape, first.precision()
		s.Budget.AddText(len(row.Precision))
	}
	first := workAt(inferences[0])
	if !row.WorkVaries(inferences) || !slices.ContainsFunc(inferences, func(i int) bool { return workAt(i) != first }) ||
		!s.Budget.AddSamples(samplesInWork*len(inferences)) {
		return
	}
	row.Work = make([]trace.Work, len(inferences))
	for k, inference := range inferences {
		row.Work[k] = workAt(inference)
	}
}

// callsIn returns a row's mean number of calls without those in the inferences that were left out.
func callsIn(row *events.Row, inferences []int) float64 {
	calls := 0.0
	for _, inference := range inferences {
		calls += float64(row.WorkAt(inference).Calls)
	}
	return calls / float64(len(inferences))
}

// sizeRows returns the metrics that add up the sizes of the nodes' inputs, or nil if the profile has none.
func (s *session) sizeRows(operators []*events.Row, inferences []int) []*trace.Row {
	weights, activations := make([]float64, len(inferences)), make([]float64, len(inferences))
	packed, hasSizes := make([]float64, len(inferences)), false
	for _, row := range operators {
		matrix := -1.0 // the same in every inference that runs the node
		for k, inference := range inferences {
			sig := s.signatures.all[row.WorkAt(inference).Link]
			if sig.hasSizes && matrix < 0 {
				matrix = packedBytes(row.Type, sig)
			}
			if sig.hasSizes {
				packed[k] += matrix
			}
			weights[k] += sig.weights
			activations[k] += sig.activations
			hasSizes = hasSizes || sig.hasSizes
		}
	}
	if !hasSizes {
		return nil
	}
	rows := []*trace.Row{summary.SizeRow(trace.Weights, summary.Samples(weights...)), summary.SizeRow(trace.Activations, summary.Samples(activations...))}
	if slices.Max(packed) > 0 {
		rows = append(rows, summary.SizeRow(trace.PackedWeights, summary.Samples(packed...)))
	}
	return rows
}
