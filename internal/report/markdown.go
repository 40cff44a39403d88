package report

import (
	"cmp"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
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
	worstFirst := []tone{toneFailure, toneError, toneWarning, toneAccepted, toneGood}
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
				w.job(j)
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

// job writes one job's report. That of a job that passed is collapsed.
func (w *markdownWriter) job(j job) {
	if j.doc.tone == toneGood {
		name := html.EscapeString(j.name)
		w.details(icons[toneGood]+"<code>"+name+"</code> passed", func() { w.blocks(j.doc.blocks, w.limits.main) })
		return
	}
	w.heading(4, j.doc.tone, j.title())
	w.blocks(j.doc.blocks, w.limits.main)
}

func (w *markdownWriter) overview(jobs []job, listed int) {
	w.heading(3, jobs[0].doc.tone, plainf("%s: %s", number.Count(len(jobs), "job"), outcomes(jobs)))
	w.line("| Job | Whole model | Result |")
	w.line("|:--|--:|:--|")
	for _, j := range jobs[:listed] {
		total := ""
		if j.total != nil {
			total = twoLineCell(plainf("%s", changeOf(j.total)), plainf("%s", nonBreaking(intervalOf(j.total))))
		}
		w.line("| %s%s | %s | %s |", nonBreaking(icons[j.doc.tone]), inline(code(j.name, maxDetailLength), true), total, inline(j.doc.title, true))
	}
	w.gap()
	if rest := jobs[listed:]; len(rest) > 0 {
		w.paragraph(paragraph{text: plainf("Not shown: %s (%s).", number.Count(len(rest), "job"), outcomes(rest)), role: smallPrint})
	}
}

// outcomes is "1 failed, 3 passed". The jobs must be sorted.
func outcomes(jobs []job) string {
	names := map[tone]string{toneFailure: "failed", toneError: "could not be judged", toneWarning: "warned", toneAccepted: "accepted", toneGood: "passed"}
	var parts []string
	for len(jobs) > 0 {
		n := 1
		for n < len(jobs) && jobs[n].doc.tone == jobs[0].doc.tone {
			n++
		}
		parts, jobs = append(parts, number.Int(n)+" "+names[jobs[0].doc.tone]), jobs[n:]
	}
	return strings.Join(parts, ", ")
}
