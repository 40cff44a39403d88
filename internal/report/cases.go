package report

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// groupCases groups a result that has several cases. Its own sections hold no rows, and only the
// findings that belong to no case.
func groupCases(res *result.Result) *groupedResult {
	whole := *res
	whole.Rows, whole.Findings = nil, slice.Where(res.Findings, func(f result.Finding) bool { return f.Case == "" })
	g := groupCase(&whole, "")
	g.Result = res
	shown := map[string]bool{}
	for i, part := range res.ByCase() {
		g.cases = append(g.cases, groupCase(part, res.Cases[i].Name))
	}
	if g.lead = g.leadCase(); g.lead != nil {
		i := slices.Index(g.cases, g.lead)
		g.cases = slices.Insert(slices.Delete(g.cases, i, i+1), 0, g.lead)
	}
	for _, c := range slices.Concat([]*groupedResult{g}, g.cases) {
		c.listed = slice.Where(c.listed, func(f result.Finding) bool { return isFirst(shown, f.Message) })
	}
	return g
}

// isFirst records a text, and reports whether it is new.
func isFirst(seen map[string]bool, text string) bool {
	first := !seen[text]
	seen[text] = true
	return first
}

// leadCase returns the case that the report opens with: the worst or, in a pass, the one that improved
// most, or else one with a cause. It is nil if no case stands out.
func (g *groupedResult) leadCase() *groupedResult {
	if g.Verdict != result.Passed {
		return ifElse(g.cases[0].Verdict == g.Verdict, g.cases[0], nil)
	}
	var lead *groupedResult
	for _, c := range g.cases {
		better := c.aboutTotal() && (lead == nil || !lead.aboutTotal() || *c.total.Change < *lead.total.Change)
		if better || lead == nil && c.cause != nil {
			lead = c
		}
	}
	return lead
}

// alike returns the cases of which a report would say the same as of the first, such as two phases
// of a model whose weights grew, and then the rest.
func alike(cases []*groupedResult) (same, rest []*groupedResult) {
	first := cases[0]
	if first.aboutTotal() || first.topic == (topic{}) {
		return cases[:1], cases[1:]
	}
	said := first.describeTopic().String()
	for _, c := range cases {
		if c.Verdict == first.Verdict && (c.Baseline == nil) == (first.Baseline == nil) && c.describeTopic().String() == said {
			same = append(same, c)
		} else {
			rest = append(rest, c)
		}
	}
	return same, rest
}

func (g *groupedResult) passed() bool { return g.Verdict == result.Passed }

// isIgnored reports whether a rule ignores every row of a case.
func (g *groupedResult) isIgnored() bool {
	return len(g.Rows) > 0 && !slices.ContainsFunc(g.Rows, func(row *result.Row) bool { return row.Reason != result.ByRule })
}

// oneSided reports whether a case is new or did not run, so that nothing in it was compared.
func (g *groupedResult) oneSided() bool { return (g.Baseline == nil) != (g.Current == nil) }

// evidenceOf returns a result's evidence. For several cases it has the figures that hold for all of
// them, and each caveat once.
func evidenceOf(res *result.Result) *result.Evidence {
	if res.Evidence == nil || len(res.Cases) == 0 {
		return res.Evidence
	}
	larger := func(a, b *float64) *float64 {
		if a == nil || b == nil {
			return nil
		}
		return new(max(*a, *b))
	}
	all := *res.Evidence
	all.Caveats = slices.Clone(all.Caveats)
	for _, c := range res.Cases {
		if e := c.Evidence; e != nil {
			all.Detectable, all.DetectableTotal = larger(all.Detectable, e.Detectable), larger(all.DetectableTotal, e.DetectableTotal)
			all.MoreRuns, all.Caveats = max(all.MoreRuns, e.MoreRuns), append(all.Caveats, e.Caveats...)
		}
	}
	seen := map[string]bool{}
	all.Caveats = slice.Where(all.Caveats, func(text string) bool { return isFirst(seen, text) })
	return &all
}
