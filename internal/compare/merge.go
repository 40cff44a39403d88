package compare

import (
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// mergeResults makes one result of those of several cases, with the worst case first.
func mergeResults(pairs []cases.Pair, results []*result.Result) *result.Result {
	names := map[*result.Result]string{}
	for i, res := range results {
		names[res] = pairs[i].Name
	}
	results = slices.Clone(results)
	slice.SortLargestFirst(results, func(res *result.Result) (int, float64) {
		return slices.Index([]result.Verdict{result.Failed, result.Warned, result.Passed}, res.Verdict), harm(res)
	})
	worst := results[0]
	all := result.New(worst.Verdict)
	all.Advice, all.Evidence, all.Account = slices.Clone(worst.Advice), worst.Evidence, worst.Account
	for _, res := range results {
		name := names[res]
		all.Cases = append(all.Cases, &result.Case{
			Name: name, Verdict: res.Verdict, Baseline: res.Baseline, Current: res.Current, Advice: res.Advice, Evidence: res.Evidence, Account: res.Account,
		})
		nameRows(res, name)
		all.Rows, all.Findings = append(all.Rows, res.Rows...), append(all.Findings, res.Findings...)
	}
	all.Warnings = caseWarnings(results, names)
	slices.SortStableFunc(all.Findings, func(a, b result.Finding) int { return b.Level.Rank() - a.Level.Rank() })
	return all
}

// caseWarnings lists each warning once, with the cases that have it unless all do.
func caseWarnings(results []*result.Result, names map[*result.Result]string) []string {
	warnings := slice.Distinct(slices.Concat(slice.Map(results, func(res *result.Result) []string { return res.Warnings })...))
	return slice.Map(warnings, func(warning string) string {
		having := slice.Where(results, func(res *result.Result) bool { return slices.Contains(res.Warnings, warning) })
		if len(having) == len(results) {
			return warning
		}
		return "in " + clip.List(slice.Map(having, func(res *result.Result) string { return result.Code(names[res]) }), ", ", 3) + ": " + warning
	})
}

// harm orders cases of one verdict: by the change of the total or, without one, of the worst row.
func harm(res *result.Result) float64 {
	if len(res.Rows) == 0 || res.Rows[0].Change == nil {
		return math.Inf(-1)
	}
	return *res.Rows[0].Change
}

// nameRows puts a case's name into its rows and findings, and into every id.
func nameRows(res *result.Result, name string) {
	withCase := func(id string) string { return id + result.CaseSuffix(name) }
	for _, row := range res.Rows {
		if row.Case, row.ID = name, withCase(row.ID); row.ExplainedBy != "" {
			row.ExplainedBy = withCase(row.ExplainedBy)
		}
	}
	for i, finding := range res.Findings {
		res.Findings[i].Case, res.Findings[i].Rows = name, slice.Map(finding.Rows, withCase)
	}
}
