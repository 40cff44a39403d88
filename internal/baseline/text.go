package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Format 1 stores a basis, a workload and a scaling as text. This file turns that text into the
// model's types, so it is the only code that depends on the wording.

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

// workloadOf is the inverse of trace.Workload.String.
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
	return w, w.String() == text
}

// scalingOf takes the scaling out of a row's stored attributes, and returns it with the others.
func scalingOf(attributes map[string]string) (trace.Scaling, map[string]string) {
	for _, law := range []trace.Law{trace.GrowsWith, trace.RateOver} {
		if count, ok := attributes[string(law)]; ok {
			others := maps.Clone(attributes)
			if delete(others, string(law)); len(others) == 0 {
				others = nil
			}
			return trace.Scaling{Law: law, Count: count}, others
		}
	}
	return trace.Scaling{}, attributes
}
