package report

import (
	"cmp"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

// commentLimit is GitHub's 65,536 bytes for a comment, less room for what a script puts around a report.
const commentLimit = 64000

// Markdown writes a result as the body of a pull-request comment, within GitHub's limit for one.
func Markdown(w io.Writer, res *result.Result) error {
	_, err := io.WriteString(w, MarkdownWithin([]*result.Result{res}, commentLimit))
	return err
}

// limitSteps go from the fullest report to the barest. Rows that got worse are the last to go.
var limitSteps = []rowLimits{
	{20, 200, 100}, {20, 200, 50}, {20, 200, 20}, {20, 200, 5}, {20, 100, 5}, {20, 100, 0},
	{20, 50, 0}, {20, 20, 0}, {12, 0, 0}, {6, 0, 0}, {3, 0, 0},
}

// MarkdownWithin returns one or several results as one comment of at most limit bytes. Several
// get an overview and come worst first. Where something had to be left out, the comment says so.
func MarkdownWithin(results []*result.Result, limit int) string {
	if len(results) == 0 {
		return ""
	}
	jobs := jobsOf(results)
	for _, r := range limitSteps {
		if text := renderComment(jobs, r, len(jobs), len(jobs), limit); len(text) <= limit {
			return text
		}
	}
	// The overview gets at most half, so that the worst jobs keep their details.
	barest, listed := limitSteps[len(limitSteps)-1], len(jobs)
	for listed > 1 && len(renderComment(jobs, barest, listed, 0, limit)) > limit/2 {
		listed = listed * 2 / 3
	}
	for detailed := listed; detailed >= 0; detailed = min(detailed-1, detailed*2/3) {
		if text := renderComment(jobs, barest, listed, detailed, limit); len(text) <= limit {
			return text
		}
	}
	// Cutting markdown at a byte could leave a name outside its code span, so these hold no name.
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

func jobsOf(results []*result.Result) []job {
	names := make([]string, len(results))
	for i, res := range results {
		names[i] = cmp.Or(strings.TrimSpace(res.Key), "report "+grouped(i+1))
	}
	jobs := make([]job, len(results))
	for i, name := range shorten(names, markdownNameWidth) {
		d := groupRows(results[i])
		jobs[i] = job{d, d.outline(), name}
	}
	worstFirst := []tone{toneFailure, toneError, toneWarning, toneAccepted, toneGood}
	slices.SortStableFunc(jobs, func(a, b job) int {
		return cmp.Compare(slices.Index(worstFirst, a.doc.tone), slices.Index(worstFirst, b.doc.tone))
	})
	return jobs
}

// renderComment lists the first jobs in the overview and gives the first of those in detail.
// It gives up once it has passed the limit.
func renderComment(jobs []job, r rowLimits, listed, detailed, limit int) string {
	p := &markdownWriter{limits: r}
	if len(jobs) == 1 {
		j := jobs[0]
		p.heading(3, j.doc.tone, ifElse(j.Key == "", j.doc.title, j.title()))
		p.blocks(ifElse(detailed > 0, j.doc.blocks, nil), r.main)
	} else {
		p.overview(jobs, listed)
		for _, j := range jobs[:detailed] {
			if p.Len() <= limit {
				p.job(j)
			}
		}
	}
	switch {
	case len(jobs) > 1 && detailed < len(jobs):
		p.line("<sub>Shortened to fit: the details of %s are left out; each job's JSON report has them.</sub>", count(len(jobs)-detailed, "job"))
	case detailed == 0:
		p.line("<sub>Shortened to fit: all but the headline is left out; the JSON report has it.</sub>")
	case p.droppedFolds:
		p.line("<sub>Shortened to fit: the rows that neither fail nor warn, the reasons and the settings are left out; %s</sub>", seeJSON)
	}
	return strings.TrimRight(p.String(), "\n") + "\n"
}

func (j job) title() Phrase { return join(" · ", code(j.name, maxDetailLength), j.doc.title) }

func (p *markdownWriter) job(j job) {
	if j.doc.tone == toneGood {
		name := html.EscapeString(j.name)
		p.details(icons[toneGood]+"<code>"+name+"</code> passed", func() { p.blocks(j.doc.blocks, p.limits.main) })
		return
	}
	p.heading(4, j.doc.tone, j.title())
	p.blocks(j.doc.blocks, p.limits.main)
}

func (p *markdownWriter) overview(jobs []job, listed int) {
	p.heading(3, jobs[0].doc.tone, plainf("%s: %s", count(len(jobs), "job"), outcomes(jobs)))
	p.line("| Job | Whole model | Result |")
	p.line("|:--|--:|:--|")
	for _, j := range jobs[:listed] {
		total := ""
		if j.total != nil {
			total = twoLineCell(plainf("%s", changeOf(j.total)), plainf("%s", nonBreaking(intervalOf(j.total))))
		}
		p.line("| %s%s | %s | %s |", nonBreaking(icons[j.doc.tone]), inline(code(j.name, maxDetailLength), true), total, inline(j.doc.title, true))
	}
	p.gap()
	if rest := jobs[listed:]; len(rest) > 0 {
		p.paragraph(paragraph{text: plainf("Not shown: %s (%s).", count(len(rest), "job"), outcomes(rest)), aside: true})
	}
}

// outcomes is "1 failed, 3 passed".
func outcomes(jobs []job) string {
	names := map[tone]string{toneFailure: "failed", toneError: "could not be judged", toneWarning: "warned", toneAccepted: "accepted", toneGood: "passed"}
	var parts []string
	for len(jobs) > 0 {
		n := 1
		for n < len(jobs) && jobs[n].doc.tone == jobs[0].doc.tone {
			n++
		}
		parts, jobs = append(parts, grouped(n)+" "+names[jobs[0].doc.tone]), jobs[n:]
	}
	return strings.Join(parts, ", ")
}
