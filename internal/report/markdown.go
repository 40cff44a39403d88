package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// MaxCommentBytes is within both of GitHub's limits of 65,536 on a comment: the documented one, in
// characters, and the observed one, in bytes.
const MaxCommentBytes = 65_000

// commentLimit is the size of a saved report. It leaves room for text that a script adds before posting.
const commentLimit = MaxCommentBytes - 1000

// Markdown writes a result as the body of a pull-request comment, within GitHub's limit for one.
func Markdown(w io.Writer, res *result.Result) error {
	_, err := io.WriteString(w, MarkdownWithin([]*result.Result{res}, commentLimit))
	return err
}

// limitSteps are tried in order until the report fits. Rows that fail or warn are the last to be
// cut.
var limitSteps = []rowLimits{
	{20, 200, 100}, {20, 200, 50}, {20, 200, 20}, {20, 200, 5}, {20, 100, 5}, {20, 100, 0},
	{20, 50, 0}, {20, 20, 0}, {12, 0, 0}, {6, 0, 0}, {3, 0, 0},
}

// MarkdownWithin returns one or several results as one comment of at most limit bytes. Several
// results get an overview table and are sorted worst first. If something had to be left out, the
// comment says so.
func MarkdownWithin(results []*result.Result, limit int) string {
	if len(results) == 0 {
		return ""
	}
	jobs := jobsOf(results)
	for _, limits := range limitSteps {
		if text := renderComment(jobs, limits, len(jobs), len(jobs), limit); len(text) <= limit {
			return text
		}
	}
	// Next, leave out whole jobs. The overview gets at most half of the space, so that the worst jobs
	// keep their details.
	tightest, listed := limitSteps[len(limitSteps)-1], len(jobs)
	for listed > 1 && len(renderComment(jobs, tightest, listed, 0, limit)) > limit/2 {
		listed = listed * 2 / 3
	}
	for detailed := listed; detailed >= 0; detailed = min(detailed-1, detailed*2/3) {
		if text := renderComment(jobs, tightest, listed, detailed, limit); len(text) <= limit {
			return text
		}
	}
	// As a last resort, give only the outcome. Truncating a longer text could cut a code span open
	// and leave an untrusted name unescaped.
	for _, text := range []string{icons[jobs[0].doc.tone] + jobs[0].outcome() + ". The report does not fit here.\n", jobs[0].outcome()} {
		if len(text) <= limit {
			return text
		}
	}
	return ""
}

// A job is one of the results in a comment.
type job struct {
	*groupedResult
	doc  document
	name string
}

// jobsOf names and outlines the results, and sorts them worst first.
func jobsOf(results []*result.Result) []job {
	names := make([]string, len(results))
	for i, res := range results {
		names[i] = cmp.Or(strings.TrimSpace(res.Key), "report "+number.Int(i+1))
	}
	jobs := make([]job, len(results))
	for i, name := range shorten(names, markdownNameWidth) {
		g := groupRows(results[i])
		jobs[i] = job{g, g.outline(), name}
	}
	slices.SortStableFunc(jobs, func(a, b job) int {
		return cmp.Compare(slices.Index(worstFirst, a.doc.tone), slices.Index(worstFirst, b.doc.tone))
	})
	return jobs
}

// renderComment puts the first listed jobs in the overview, and the first detailed ones in full
// below it. To save time, it adds no more jobs once the text is over the limit.
func renderComment(jobs []job, limits rowLimits, listed, detailed, limit int) string {
	w := &markdownWriter{limits: limits}
	if len(jobs) == 1 {
		j := jobs[0]
		w.heading(3, j.doc.tone, ifElse(j.Key == "", j.doc.title, j.title()))
		w.blocks(ifElse(detailed > 0, j.doc.blocks, nil), limits.main)
	} else {
		w.overview(jobs, listed)
		for _, j := range jobs[:detailed] {
			if w.Len() <= limit {
				w.section(j.section())
			}
		}
	}
	switch {
	case len(jobs) > 1 && detailed < len(jobs):
		w.line("<sub>Shortened to fit: the details of %s are left out; each job's JSON report has them.</sub>", number.Count(len(jobs)-detailed, "job"))
	case detailed == 0:
		w.line("<sub>Shortened to fit: all but the headline is left out; the JSON report has it.</sub>")
	case w.droppedFolds:
		w.line("<sub>Shortened to fit: the rows that neither fail nor warn, the reasons and the settings are left out; %s</sub>", seeJSON)
	}
	return strings.TrimRight(w.String(), "\n") + "\n"
}

func (j job) title() Phrase { return join(" · ", code(j.name, maxDetailLength), j.doc.title) }

// section is one job's report. That of a job that passed is collapsed.
func (j job) section() section {
	passed := j.doc.tone == toneGood
	return section{j.doc.tone, ifElse(passed, plainf("%s", j.name), j.title()), passed, j.doc.blocks}
}

func (w *markdownWriter) overview(jobs []job, listed int) {
	tones := slice.Map(jobs, func(j job) tone { return j.doc.tone })
	w.heading(3, tones[0], plainf("%s: %s", number.Count(len(jobs), "job"), outcomes(tones)))
	t := shownTable{title: "Job", header: []cell{{figure: "Whole model"}}, result: "Result"}
	for _, j := range jobs[:listed] {
		var change cell
		if total := cmp.Or(j.lead, j.groupedResult).total; total != nil {
			change = cell{figure: changeOf(total), interval: intervalOf(total)}
		}
		t.rows = append(t.rows, entry{tone: j.doc.tone, text: code(j.name, maxDetailLength), cells: []cell{change}, result: j.doc.title})
	}
	if rest := tones[listed:]; len(rest) > 0 {
		t.footnote = fmt.Sprintf("Not shown: %s (%s).", number.Count(len(rest), "job"), outcomes(rest))
	}
	w.table(t)
}
