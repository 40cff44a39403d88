package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// markdownNameWidth is the longest line of a name in a table, where it may take two.
// GitHub does not break a long name, which would push the figures out of sight.
const markdownNameWidth = 42

var icons = map[tone]string{toneGood: "✅ ", toneNote: "ℹ️ ", toneWarning: "⚠️ ", toneFailure: "❌ ", toneError: "🛑 ", toneAccepted: "☑️ "}

// rowLimits is how many rows or items a table or list may show, by where it stands.
type rowLimits struct {
	main, urgent, folded int
}

// A page is markdown being written.
type markdownWriter struct {
	strings.Builder
	limits rowLimits
	droppedFolds  bool // whole folds were left out
}

// line writes one line. Pieces that are inert alone may not be so together, hence safe.Line.
func (p *markdownWriter) line(format string, args ...any) {
	p.WriteString(safe.Line(fmt.Sprintf(format, args...)))
	p.WriteByte('\n')
}

func (p *markdownWriter) gap() { p.WriteByte('\n') }

func (p *markdownWriter) heading(level int, t tone, title Phrase) {
	p.line("%s %s%s", strings.Repeat("#", level), icons[t], inline(title, false))
	p.gap()
}

func (p *markdownWriter) blocks(blocks []block, most int) {
	for _, b := range blocks {
		switch b := b.(type) {
		case paragraph:
			p.paragraph(b)
		case command:
			text := strings.ReplaceAll(elide(string(b), 2*maxSentenceLength), "<!--", "<! --")
			fence := fenceFor(text, 3)
			p.line("%ssh", fence)
			p.line("%s", text)
			p.line("%s", fence)
			p.gap()
		case list:
			p.list(b.take(most))
		case table:
			p.table(b.take(most, 2*markdownNameWidth))
		case fold:
			p.fold(b)
		case markdownOnly:
			p.blocks(b, most)
		}
	}
}

func (p *markdownWriter) paragraph(b paragraph) {
	text := inlineAtLineStart(b.text)
	if text == "" {
		return
	}
	p.line(ifElse(b.aside, "<sub>%s</sub>", "%s"), text)
	p.gap()
}

func (p *markdownWriter) list(items []entry) {
	for _, item := range items {
		if item.tone == toneNeutral {
			p.line("- %s", inlineAtLineStart(item.text))
		} else {
			// The icon is the bullet.
			p.line("%s%s", icons[item.tone], inline(item.text, false))
			p.gap()
		}
	}
	if len(items) > 0 && items[len(items)-1].tone == toneNeutral {
		p.gap()
	}
}

func (p *markdownWriter) table(g shownTable) {
	if len(g.rows) > 0 {
		for i, head := range g.header {
			g.header[i] = cell{figure: head.figure, sub: head.caption()}
		}
		p.row(g.title, g.header)
		p.line("|:--|%s", strings.Repeat("--:|", len(g.header)))
		for _, row := range g.rows {
			p.row(nonBreaking(icons[row.tone])+nameCell(row), row.cells)
		}
		p.gap()
	}
	p.paragraph(paragraph{text: plainf("%s", g.footnote), aside: true})
}

func (p *markdownWriter) row(first string, cells []cell) {
	texts := []string{first}
	for _, c := range cells {
		texts = append(texts, twoLineCell(Phrase{{c.text(), ifElse(c.bold, Bold, Plain)}}, plainf("%s%s", nonBreaking(c.sub), bar(c.bar))))
	}
	p.line("| %s |", strings.Join(texts, " | "))
}

func nameCell(row entry) string {
	note := join(" · ", row.note, row.detail)
	name := []rune(row.text[0].Text)
	if len(name) <= markdownNameWidth {
		return twoLineCell(row.text, note)
	}
	// The break comes before the last slash, else the last other separator, that lets both lines fit.
	at := markdownNameWidth
	for _, separators := range []string{"_.:,( ", "/"} {
		for i := max(markdownNameWidth/2, len(name)-markdownNameWidth); i <= markdownNameWidth; i++ {
			at = ifElse(strings.ContainsRune(separators, name[i]), i, at)
		}
	}
	return inline(Phrase{{string(name[:at]), Code}}, true) + "<br>" + twoLineCell(concat(Phrase{{string(name[at:]), Code}}, row.text[1:]), note)
}

// nonBreaking keeps a browser from wrapping text when a long name squeezes the table.
func nonBreaking(text string) string { return strings.ReplaceAll(text, " ", "\u00a0") }

// bar draws a fraction in up to six blocks.
func bar(fraction float64) string {
	if !(fraction > 0) {
		return ""
	}
	eighths := max(1, int(math.Round(48*min(fraction, 1))))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// twoLineCell is a table's cell with small print under it.
func twoLineCell(main, sub Phrase) string {
	text := inline(main, true)
	if small := inline(sub, true); small != "" {
		return text + "<br><sub>" + small + "</sub>"
	}
	return text
}

func (p *markdownWriter) fold(f fold) {
	most := ifElse(f.urgent, p.limits.urgent, p.limits.folded)
	switch {
	case most > 0:
		p.details(f.title, func() { p.blocks(f.blocks, most) })
	case f.urgent:
		p.blocks(f.blocks, 0)
	default:
		p.droppedFolds = true
	}
}

// details folds away what body writes. The summary is HTML.
func (p *markdownWriter) details(summary string, body func()) {
	p.line("<details><summary>%s</summary>", summary)
	p.gap()
	body()
	p.line("</details>")
	p.gap()
}
