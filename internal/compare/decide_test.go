package compare

import (
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

func TestDecide(t *testing.T) {
	gated, noted := rule{level: result.Fail, variance: result.Warn}, rule{level: result.Note}
	proved, gross := evidence{regression: result.OverThreshold}, evidence{regression: result.OverCeiling, overCeiling: true}
	for _, c := range []struct {
		name string
		evidence
		rowContext
		rule
		want Decision
	}{
		{"nothing", evidence{okReason: result.BelowMinShare}, rowContext{}, gated, Decision{result.OK, "", result.BelowMinShare}},
		{"proof", proved, rowContext{}, gated, Decision{result.Regressed, result.Fail, result.OverThreshold}},
		{"the ceiling", gross, rowContext{}, gated, Decision{result.Regressed, result.Fail, result.OverCeiling}},
		{"an ignored row", evidence{overBudget: true}, rowContext{}, rule{ignore: true}, Decision{result.Ignored, "", result.ByRule}},
		{"a budget on a noted row", evidence{overBudget: true}, rowContext{}, noted, Decision{result.Regressed, result.Fail, result.OverBudget}},
		{"a budget on a new row", evidence{overBudget: true}, rowContext{uncompared: result.OnlyCurrent}, gated, Decision{result.Regressed, result.Fail, result.OverBudget}},
		{"a new row", evidence{}, rowContext{uncompared: result.OnlyCurrent, newLevel: result.Fail}, noted, Decision{result.Added, result.Note, result.OnlyCurrent}},
		{"moved work", proved, rowContext{otherCause: result.MovedWork}, gated, Decision{result.Regressed, result.Warn, result.MovedWork}},
		{"moved work under a rule", proved, rowContext{otherCause: result.MovedWork}, rule{level: result.Fail, levelByRule: true}, Decision{result.Regressed, result.Fail, result.MovedWork}},
		{"a repeated row", proved, rowContext{otherCause: result.Restated}, gated, Decision{result.Regressed, result.Note, result.Restated}},
		{"the host call", gross, rowContext{}, rule{level: result.Note, hostCall: true}, Decision{result.Regressed, result.Warn, result.OverCeiling}},
		{"a likely regression", evidence{doubt: result.Noise, likely: true}, rowContext{}, gated, Decision{result.Unsure, result.Warn, result.Noise}},
		{"a weak doubt", evidence{doubt: result.Noise}, rowContext{}, gated, Decision{result.Unsure, "", result.Noise}},
		{"a doubt about a noted row", evidence{doubt: result.Noise}, rowContext{}, noted, Decision{result.Unsure, result.Note, result.Noise}},
		{"a gain", evidence{better: true}, rowContext{}, gated, Decision{result.Improved, "", result.Better}},
		{"a gain from hidden work", evidence{better: true}, rowContext{hiddenWork: true}, gated, Decision{result.OK, "", result.HiddenWork}},
		{"a gain from a failed counter", evidence{better: true, reportsZero: true}, rowContext{}, gated, Decision{result.OK, "", result.ReportsZero}},
		{"a noisier gain", evidence{better: true, spread: result.Noisier}, rowContext{}, gated, Decision{result.Improved, result.Warn, result.Better}},
	} {
		if got := Decide(c.evidence, c.rowContext, c.rule); got != c.want {
			t.Errorf("%s: %v, want %v", c.name, got, c.want)
		}
	}
}
