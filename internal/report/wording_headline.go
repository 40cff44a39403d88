package report

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Headline says in one line of plain text what the verdict is and the main reason for it.
func Headline(res *result.Result) string { return groupRows(res).headline().String() }

func (d *groupedResult) tone() tone {
	switch {
	case d.Accepted:
		return toneAccepted
	case d.Verdict == result.Passed:
		return toneGood
	case d.Verdict == result.Warned:
		return toneWarning
	case d.Verdict == result.Failed:
		return toneFailure
	}
	return toneError
}

func (d *groupedResult) headline() Phrase {
	return concat(plainf("%s: ", d.outcome()), d.reason())
}

func (d *groupedResult) outcome() string {
	switch {
	case d.Skipped != "":
		return "Not compared"
	case d.Verdict == result.Passed:
		return "Passed"
	case d.Verdict == result.Warned:
		return "Warning"
	case d.Verdict == result.Failed:
		return ifElse(d.Accepted, "Regression accepted", "Failed")
	}
	return ifElse(d.Accepted, "Accepted without a verdict", "Could not judge")
}

// findingTitles sum up a finding whose message is too long for a headline.
var findingTitles = map[result.FindingKind]string{
	result.Fallback:       "work moved from the accelerator to the CPU",
	result.Vanished:       "operators vanished from the accelerator's trace",
	result.NewOperators:   "new operators add time",
	result.MorePartitions: "the model is split into more partitions",
	result.LostFusion:     "a fusion was lost",
	result.NewConversions: "there are new conversions",
	result.ShapeChanged:   "shapes changed",
	result.PrecisionDiff:  "precision changed",
	result.CallsChanged:   "call counts changed",
	result.UnlikeSetup:    "the two sides were measured on unlike set-ups",
	result.UnlikeSoftware: "the two sides were measured with unlike software",
	result.UnlikeWorkload: "the two sides ran unlike workloads",
	result.Unmeasured:     "some rows could not be compared",
	result.Uniform:        "everything moved alike",
	result.Drift:          "the speed drifted during a run",
	result.Warmup:         "the two sides did not warm up alike",
}

func findingTitle(finding result.Finding) Phrase {
	if title, known := findingTitles[finding.Kind]; known && len(finding.Message) > maxTitleLength {
		return plainf("%s", title)
	}
	return sentence(elide(strings.TrimSuffix(finding.Message, "."), 2*maxTitleLength))
}

// reason names the worst thing in the result: a missed budget, else a row, else a finding, else the whole model.
func (d *groupedResult) reason() Phrase {
	switch {
	case d.Error != nil:
		cause, _, _ := strings.Cut(d.Error.Cause, "\n")
		return sentence(elide(cause, 2*maxTitleLength))
	case d.Skipped != "":
		return plainf("nothing was measured against a baseline")
	case d.Verdict == result.Passed:
		return plainf("no regression found")
	}
	level := ifElse(d.Verdict == result.Warned, result.Warn, result.Fail)
	atLevel := func(row *result.Row) bool { return row.Level == level }
	both := slices.Concat(d.totals, d.flagged)
	if i := slices.IndexFunc(both, func(row *result.Row) bool { return atLevel(row) && row.OverBudget }); i >= 0 {
		return d.describeWorst(both[i])
	}
	if i := slices.IndexFunc(d.flagged, atLevel); i >= 0 && !d.explainsLittle(d.flagged[i]) {
		return d.describeWorst(d.flagged[i])
	}
	for _, finding := range d.Findings {
		if finding.Level == level {
			return findingTitle(finding)
		}
	}
	if i := slices.IndexFunc(d.totals, atLevel); i >= 0 {
		return d.describeWorst(d.totals[i])
	}
	return plainf("see the report")
}

// explainsLittle reports whether an operator explains too little of a slower total to be the headline.
func (d *groupedResult) explainsLittle(row *result.Row) bool {
	const least = 1.0 / 3
	total := d.total
	return total != nil && total.Level == row.Level && total.OverThreshold() && row.Kind != trace.Metric && row.Unit == total.Unit &&
		(row.Added() < least*total.Added() || row.Kind == trace.Type)
}

// describeWorst names a row, and counts the others of its kind and level.
func (d *groupedResult) describeWorst(worst *result.Row) Phrase {
	others := 0
	for _, row := range d.flagged {
		if row != worst && row.Kind == worst.Kind && row.Level == worst.Level {
			others++
		}
	}
	text := concat(ifElse(worst == d.total, plainf("the whole model"), subject(worst)), plainf(" %s", predicate(worst)))
	if others == 0 {
		return text
	}
	verb := ifElse(worst.Level == result.Fail, "fail", "warn") + ifElse(others == 1, "s", "")
	return concat(text, plainf(", and %s %s", count(others, "more "+noun(worst.Kind, d.areBenchmarks())), verb))
}

// totalSentence says what the total did. Where much of that was put down to the machine, it also says
// what was measured.
func (d *groupedResult) totalSentence() Phrase {
	const much = 0.1
	row := d.total
	if row == nil {
		return nil
	}
	means := meansOf(row)
	if row.Judged == nil || row.Judged.Adjusted != result.Machine || row.Change == nil || means[0] <= 0 || means[1]/means[0]-1 < *row.Change+much {
		return d.judgedTotalSentence()
	}
	return concat(d.judgedTotalSentence(), plainf(" That is with the machine's speed taken out; as measured, its mean moved by %s.", signedPercent(means[1]/means[0]-1)))
}

func (d *groupedResult) judgedTotalSentence() Phrase {
	row := d.total
	text := boldf("The whole model %s", predicate(row))
	if row.Change != nil {
		// The headline or the table gives a missed budget and a grown spread.
		text = boldf("The whole model %s", changeWithAmount(row))
	}
	if row.Threshold == nil || row.Change == nil {
		return concat(text, plainf("."))
	}
	limit := setting(*row.Threshold)
	switch {
	case row.Reason == result.OverCeiling && d.Settings != nil:
		return concat(text, plainf(", over the %s ceiling. %s", setting(max(d.Settings.Ceiling, *row.Threshold)), machineHadAPart))
	case row.Reason == result.MachineDoubt:
		return concat(text, plainf(", but the machine's load or clock could explain that."))
	case row.Reason == result.SlowRun:
		return concat(text, plainf(" in its slowest run."))
	case row.Reason == result.Noise:
		return concat(text, plainf(", but noise could explain that."))
	case *row.Change > *row.Threshold && row.Status == result.Regressed:
		return concat(text, plainf(", over its %s threshold.", limit))
	case *row.Change > 0 && *row.Change <= *row.Threshold && row.Status == result.OK:
		return concat(text, plainf(", within its %s threshold.", limit))
	}
	return concat(text, plainf("."))
}

// statusCounts counts the rows of the main kind by what happened to them.
func (d *groupedResult) statusCounts() Phrase {
	for _, kind := range []trace.Scope{trace.Operator, trace.Kernel, trace.Metric} {
		all, calm, by := 0, 0, map[string]int{}
		for _, row := range d.Rows {
			if row.Kind == kind {
				all++
				by[ifElse(row.Status == result.OK && row.Spread == result.Noisier, "noisier", string(row.Status))]++
				calm += ifElse(row.Level == "" && (row.Status == result.OK || row.Status == result.Unsure), 1, 0)
			}
		}
		if all == 0 || kind == trace.Metric && d.total != nil {
			continue
		}
		var parts []string
		for _, status := range []string{"regressed", "unsure", "noisier", "improved", "added", "removed", "ignored", "ok"} {
			if by[status] > 0 {
				parts = append(parts, grouped(by[status])+" "+ifElse(status == "added", "new", status))
			}
		}
		what := count(all, noun(kind, d.areBenchmarks()))
		if calm == all && len(d.contributing) > 0 {
			return plainf("%s compared; none regressed on its own.", what)
		}
		if calm == all {
			return plainf("%s compared, none regressed.", what)
		}
		return plainf("%s: %s.", what, strings.Join(parts, ", "))
	}
	return nil
}
