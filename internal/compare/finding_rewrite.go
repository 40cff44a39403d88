package compare

import (
	"fmt"

	"github.com/optrace-gate/optrace-gate/internal/compare/graphdiff"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var rewriteCheck = check{
	kind:   result.Rewritten,
	title:  "the graph was rewritten",
	levels: map[severity]result.Level{minor: result.Note},
	find:   findRewrite,
}

// findRewrite says once what kind of rewrite it was. It warns only if that made the model slower.
func findRewrite(c *comparison, outcomes []outcome) []finding {
	switch {
	case c.rewrite.Kind == graphdiff.NoRewrite:
		return nil
	case !c.rewrite.MovesWork():
		return []finding{newFinding(minor, nil, "The operators were renamed, as by another exporter, and were matched by their type and order.")}
	}
	severity := minor
	if c.graph.slower {
		severity = usual
	}
	text, counts := describeRewrite(c.rewrite), c.rewrite.Operators
	if counts[before] != counts[after] {
		text += fmt.Sprintf(": %s became %s", number.Count(counts[before], "operator"), number.Int(counts[after]))
	}
	return newFinding(severity, nil, "%s.%s", text, slowerTypes(outcomes)).titled(describeRewrite(c.rewrite))
}

var rewriteTexts = map[graphdiff.RewriteKind]string{
	graphdiff.StaticQuantization:  "The model was quantized",
	graphdiff.DynamicQuantization: "The model was quantized dynamically",
	graphdiff.NoQuantization:      "The model is no longer quantized",
	graphdiff.Unfused:             "The graph is less fused, as with a lower optimization level or another exporter",
	graphdiff.Fused:               "The graph is more fused, as with a higher optimization level or another exporter",
	graphdiff.Rebuilt:             "The graph was rewritten with other operators, as by another exporter or optimization level",
}

func describeRewrite(rewrite graphdiff.Rewrite) string {
	what, isChange := map[graphdiff.RewriteKind]string{graphdiff.OtherProvider: "provider", graphdiff.OtherPrecision: "precision"}[rewrite.Kind]
	if isChange {
		return fmt.Sprintf("The %s went from %s to %s", what, result.Code(rewrite.Values[before]), result.Code(rewrite.Values[after]))
	}
	return rewriteTexts[rewrite.Kind]
}

// slowerTypes names the two operator types that added most, if that is worth acting on. Types that
// replace one of their own family come first, since a new type may only have taken over another's work.
func slowerTypes(outcomes []outcome) (text string) {
	const most, minShare = 2, 0.02
	total := outcomes[0]
	if total.Kind != trace.Total || total.Judged == nil {
		return ""
	}
	types := slice.Where(outcomes, func(o outcome) bool {
		grew := o.Status == result.Regressed && o.Change != nil || total.Status == result.Regressed && (o.Status == result.Added || o.Status == result.Unsure && o.Change != nil)
		return o.Kind == trace.Type && grew && o.Added() >= minShare*max(total.Judged.Baseline, total.Judged.Current)
	})
	slice.SortLargestFirst(types, func(o outcome) (int, float64) {
		if o.Status == result.Added {
			return 1, o.Added()
		}
		return 0, o.Added()
	})
	for _, o := range types[:min(most, len(types))] {
		added := number.Amount(o.Added(), o.Row.Unit)
		switch {
		case o.Status == result.Added:
			text += fmt.Sprintf(" %s is new, and adds %s.", result.Code(o.Name), added)
		case o.Was != "":
			text += fmt.Sprintf(" %s takes %s× as long as %s did (+%s).", result.Code(o.Name), number.Fixed(1+*o.Change, 1), result.Code(o.Was), added)
		default:
			text += fmt.Sprintf(" %s takes %s× as long as before (+%s).", result.Code(o.Name), number.Fixed(1+*o.Change, 1), added)
		}
	}
	return text
}

// adviceOnRewrite is for a rewrite that made the model slower. types are the operator types to blame.
func adviceOnRewrite(kind graphdiff.RewriteKind, types []*row) string {
	where := "the new operators"
	if len(types) > 0 {
		where = namesInOrder(types)
	}
	switch kind {
	case graphdiff.StaticQuantization, graphdiff.DynamicQuantization:
		if len(types) == 0 {
			return "Quantize fewer layers, or try another kind of quantization."
		}
		return fmt.Sprintf("Leave the layers behind %s unquantized, or try another kind of quantization.", where)
	case graphdiff.OtherProvider, graphdiff.OtherPrecision:
		return fmt.Sprintf("Check that this is intended, and that the runtime has fast kernels for %s.", where)
	case graphdiff.NoQuantization:
		return "Check that the build still quantizes the model."
	}
	return fmt.Sprintf("Check the optimization level and the exporter's settings, and look at %s.", where)
}
