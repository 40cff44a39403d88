package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/classify"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Format 1 stores a basis, a workload and a scaling as text, and has no place for measures or for
// most roles. This file converts between that and the model. Its texts are frozen.

var basisTexts = map[trace.Basis]string{
	trace.ColdInference:    "one cold instrumented inference",
	trace.FastestInference: "the fastest inference alone",
}

func basisText(basis trace.Basis) string { return cmp.Or(basisTexts[basis], string(basis)) }

// basisOf keeps any other text as a basis of its own, so such runs are compared only with their like.
func basisOf(text string) trace.Basis {
	for basis, stored := range basisTexts {
		if stored == text {
			return basis
		}
	}
	return trace.Basis(text)
}

// workloadText writes a workload as in "3 to 9 prompt tokens (5.5 on average) + 5 generated tokens".
// It does not use Workload.String, whose wording is free to change.
func workloadText(w trace.Workload) string {
	var parts []string
	for i, a := range []trace.Amount{w.PromptTokens, w.GeneratedTokens} {
		switch what := [2]string{"prompt", "generated"}[i]; {
		case a.Known && a.Min == a.Max:
			parts = append(parts, fmt.Sprintf("%.0f %s tokens", a.Mean, what))
		case a.Known:
			parts = append(parts, fmt.Sprintf("%.0f to %.0f %s tokens (%.1f on average)", a.Min, a.Max, what, a.Mean))
		}
	}
	return strings.Join(parts, " + ")
}

// workloadOf is the inverse of workloadText.
func workloadOf(text string) (w trace.Workload, known bool) {
	for part := range strings.SplitSeq(text, " + ") {
		var low, high, mean float64
		var what string
		if _, err := fmt.Sscanf(part, "%f to %f %s tokens (%f on average)", &low, &high, &what, &mean); err != nil {
			_, _ = fmt.Sscanf(part, "%f %s tokens", &mean, &what) // a failure shows in the check below
			low, high = mean, mean
		}
		switch what {
		case "prompt":
			w.PromptTokens = trace.NewAmount(low, high, mean)
		case "generated":
			w.GeneratedTokens = trace.NewAmount(low, high, mean)
		}
	}
	return w, workloadText(w) == text
}

// scalingOf takes the scaling out of a row's stored attributes, and returns it with the others.
func scalingOf(attributes map[string]string) (trace.Scaling, map[string]string) {
	for _, law := range []trace.ScalingKind{trace.GrowsWith, trace.RateOver} {
		if count, ok := attributes[string(law)]; ok {
			others := maps.Clone(attributes)
			if delete(others, string(law)); len(others) == 0 {
				others = nil
			}
			return trace.Scaling{Kind: law, Count: count}, others
		}
	}
	return trace.Scaling{}, attributes
}

// restoreRoles gives a stored run the roles and measures that its reader gave it.
func restoreRoles(run *trace.Run) {
	if total := run.Total(); total != nil {
		total.SetRole(trace.Summed, total.Name == "sum of layers")
		if total.Unit == trace.Microseconds && strings.HasSuffix(total.Name, "Accelerator (execute) time") {
			total.Measure = trace.DeviceTime
		}
	}
	classify.Run(run)
}
