package report

import (
	"cmp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// Problems returns a line of plain text for each finding and row of a level, the worst first. Like a
// report's lead, it gives a cause in place of its symptoms, and leaves out a row that another sums up.
// Several cases take turns, so that the first few lines name each of them.
func Problems(res *result.Result, level result.Level) []string {
	type problem struct {
		turn int
		text string
	}
	var all []problem
	g := groupRows(res)
	for _, c := range slices.Concat([]*groupedResult{g}, g.cases) {
		for i, text := range c.problems(level) {
			all = append(all, problem{i, ifElse(c.name == "", "", c.caseName().String()+": ") + text})
		}
	}
	slices.SortStableFunc(all, func(a, b problem) int { return cmp.Compare(a.turn, b.turn) })
	return slice.Map(all, func(p problem) string { return p.text })
}

func (g *groupedResult) problems(level result.Level) []string {
	var cause, lines []string
	for _, finding := range g.listed {
		switch {
		case g.isCause(finding):
			// A cause goes with the verdict that it explains, whatever its own level.
			if !g.passed() && g.level() == level {
				cause = []string{join(" ", plainf("%s", finding.Message), ifElse(finding.Symptoms == "", nil, plainf("%s", finding.Symptoms))).String()}
			}
		case finding.Level == level && !g.isSymptom(finding):
			lines = append(lines, finding.Message)
		}
	}
	for _, row := range slices.Concat(g.totals, g.flagged) {
		if row.Level == level {
			lines = append(lines, RowSummary(row))
		}
	}
	return append(cause, lines...)
}
