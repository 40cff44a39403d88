package github

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// AnnotateResult annotates the worst of a result. Only a step that fails gets errors.
func (r *Runner) AnnotateResult(res *result.Result, stepFails bool) {
	if !r.inJob {
		return
	}
	title, worst := "optrace-gate", Warning
	if res.Key != "" {
		title += " (" + res.Key + ")"
	}
	if stepFails {
		worst = Error
	}
	messages := map[Severity][]string{Notice: res.Notices}
	switch {
	case res.Error != nil:
		messages[worst] = []string{"Could not judge: " + res.Error.Error()}
	case res.Skipped != "":
		messages[Warning] = []string{res.Skipped}
	}
	messages[worst] = append(messages[worst], complaints(res, result.Fail)...)
	messages[Warning] = append(messages[Warning], complaints(res, result.Warn)...)

	const most = maxAnnotations - 2 // the rest is for trouble with the summary or the comment
	for _, severity := range []Severity{Error, Warning, Notice} {
		list := messages[severity]
		if len(list) > most {
			list = append(list[:most-1:most-1], fmt.Sprintf("%d more are in the report.", len(list)-most+1))
		}
		for _, message := range list {
			r.Annotate(severity, title, message)
		}
	}
}

// complaints returns a line for each finding and row of a level, the worst first.
func complaints(res *result.Result, level result.Level) []string {
	var lines []string
	for _, finding := range res.Findings {
		if finding.Level == level {
			lines = append(lines, finding.Message)
		}
	}
	for _, row := range res.Rows {
		if row.Level == level {
			lines = append(lines, report.RowSummary(row))
		}
	}
	return lines
}

var verdicts = []result.Verdict{result.Passed, result.Warned, result.Failed, result.Unjudged}

// Outputs describes one or more results: the worst verdict, and the counts over all of them.
func Outputs(results []*result.Result) []Output {
	worst, accepted, counts := 0, false, map[string]int{}
	for _, res := range results {
		worst = max(worst, slices.Index(verdicts, res.Verdict))
		accepted = accepted || res.Accepted
		for _, row := range res.Rows {
			if row.Kind != trace.Total && row.Kind != trace.Type { // those are sums of the others
				counts[string(row.Status)]++
				counts[string(row.Spread)]++
			}
		}
	}
	outputs := []Output{{"verdict", string(verdicts[worst])}, {"accepted", strconv.FormatBool(accepted)}}
	for _, name := range []string{"regressed", "unsure", "noisier", "improved", "added", "removed"} {
		outputs = append(outputs, Output{name, strconv.Itoa(counts[name])})
	}
	change := ""
	if total := results[0].Total(); len(results) == 1 && total != nil && total.Change != nil {
		change = strings.Replace(strconv.FormatFloat(*total.Change, 'f', 4, 64), "-0.0000", "0.0000", 1)
	}
	return append(outputs, Output{"total-change", change})
}

// HasNews reports whether a result is worth starting a comment for under --comment on-change.
func HasNews(res *result.Result) bool {
	return res.Verdict != result.Passed || len(res.Notices) > 0 ||
		slices.ContainsFunc(res.Rows, func(row *result.Row) bool {
			// Host-side and one-off times move from run to run by themselves.
			chatty := row.Kind == trace.Metric && res.Total() != nil
			return !chatty && slices.Contains([]result.Status{result.Improved, result.Added, result.Removed}, row.Status)
		})
}
