package github

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// AnnotateResult writes annotations for a result's failures, warnings and notices, as many as fit.
// Failures are annotated as errors only if the step fails.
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
	messages[worst] = append(messages[worst], report.Problems(res, result.Fail)...)
	messages[Warning] = append(messages[Warning], report.Problems(res, result.Warn)...)

	const most = maxAnnotations - 2 // two are reserved for errors in writing the summary or the comment
	for _, severity := range []Severity{Error, Warning, Notice} {
		list := messages[severity]
		if len(list) > most {
			list = append(list[:most-1:most-1], fmt.Sprintf("%s more are in the report.", number.Int(len(list)-most+1)))
		}
		for _, message := range list {
			r.Annotate(severity, title, message)
		}
	}
}

// verdicts runs from best to worst.
var verdicts = []result.Verdict{result.Passed, result.Warned, result.Failed, result.Unjudged}

// Outputs returns the step's outputs for one or more results: the worst verdict, and the counts over
// all of them.
func Outputs(results []*result.Result) []Output {
	worst, accepted, counts := 0, false, map[string]int{}
	for _, res := range results {
		worst = max(worst, slices.Index(verdicts, res.Verdict))
		accepted = accepted || res.Accepted
		for _, row := range res.Rows {
			if row.Kind != trace.Total && !row.Kind.IsSum() { // these are sums of the other rows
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
	if len(results) == 1 {
		change = totalChange(results[0])
	}
	return append(outputs, Output{"total-change", change})
}

// totalChange returns the change of the total, or the largest of several cases. It is empty if none
// is known.
func totalChange(res *result.Result) string {
	var changes []float64
	for _, row := range res.Rows {
		if row.Kind == trace.Total && row.Change != nil {
			changes = append(changes, *row.Change)
		}
	}
	if len(changes) == 0 {
		return ""
	}
	return strings.Replace(strconv.FormatFloat(slices.Max(changes), 'f', 4, 64), "-0.0000", "0.0000", 1)
}

// HasNews reports whether a result is worth a new comment under --comment on-change.
func HasNews(res *result.Result) bool {
	return res.Verdict != result.Passed || len(res.Notices) > 0 ||
		slices.ContainsFunc(res.Rows, func(row *result.Row) bool {
			// Metrics beside a total are host-side or one-off times, which vary from run to run anyway.
			noisy := row.Kind == trace.Metric && res.Total() != nil
			return !noisy && slices.Contains([]result.Status{result.Improved, result.Added, result.Removed}, row.Status)
		})
}
