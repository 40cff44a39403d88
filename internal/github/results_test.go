package github

import (
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// twoCases is synthetic: a block fails in one case, and the other's total moved more without failing.
func twoCases() *result.Result {
	row := func(inCase string, kind trace.Scope, name string, change float64, level result.Level, explainedBy string) *result.Row {
		label := result.Label{ID: name + result.CaseSuffix(inCase), Kind: kind, Name: name, Case: inCase, Unit: trace.Microseconds}
		r := &result.Row{Label: label, Status: result.OK, Level: level, Change: &change, ExplainedBy: explainedBy}
		if level == result.Fail {
			r.Status = result.Regressed
		}
		return r
	}
	res := result.New(result.Failed)
	res.Cases = []*result.Case{{Name: "prefill", Verdict: result.Failed}, {Name: "decode", Verdict: result.Passed}}
	res.Rows = []*result.Row{
		row("prefill", trace.Total, "run", 0.03, "", ""),
		row("prefill", trace.Block, "/attention", 0.4, result.Fail, ""),
		row("prefill", trace.Operator, "/attention/MatMul", 0.4, result.Fail, "/attention@prefill"),
		row("decode", trace.Total, "run", 0.05, "", ""),
	}
	return res
}

func TestAnAnnotationNamesTheCaseAndSumsUpABlock(t *testing.T) {
	var log strings.Builder
	NewRunner(environment(map[string]string{"GITHUB_ACTIONS": "true"}), &log).AnnotateResult(twoCases(), true)
	if got := log.String(); !strings.HasPrefix(got, "::error title=optrace-gate::prefill: block /attention is 40.0%25 slower") || strings.Count(got, "\n") != 1 {
		t.Errorf("got %q", got)
	}
}

func TestOutputsCoverAllCasesAndCountNoBlocks(t *testing.T) {
	got := Outputs([]*result.Result{twoCases()})
	if !slices.Contains(got, Output{"regressed", "1"}) || !slices.Contains(got, Output{"total-change", "0.0500"}) {
		t.Errorf("got %v", got)
	}
}
