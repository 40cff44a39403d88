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

var icons = map[tone]string{good: "✅ ", noted: "ℹ️ ", warning: "⚠️ ", failing: "❌ ", broken: "🛑 ", accepted: "☑️ "}

// room is how many rows or items a table or list may show, by where it stands.
type room struct {
	open, urgent, folded int
}

// A page is markdown being written.
type page struct {
	strings.Builder
	room room
	cut  bool // whole folds were left out
}

// line writes one line. Pieces that are inert alone may not be so together, hence safe.Line.
func (p *page) line(format string, args ...any) {
	p.WriteString(safe.Line(fmt.Sprintf(format, args...)))
	p.WriteByte('\n')
}

func (p *page) gap() { p.WriteByte('\n') }

func (p *page) heading(level int, t tone, title phrase) {
	p.line("%s %s%s", strings.Repeat("#", level), icons[t], inline(title, false))
	p.gap()
}

func (p *page) blocks(blocks []block, most int) {
	for _, b := range blocks {
		switch b := b.(type) {
		case paragraph:
			p.paragraph(b)
		case command:
			text := strings.ReplaceAll(elide(string(b), 2*longestSentence), "<!--", "<! --")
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
		case reference:
			p.blocks(b, most)
		}
	}
}

func (p *page) paragraph(b paragraph) {
	text := line(b.text)
	if text == "" {
		return
	}
	p.line(pick(b.aside, "<sub>%s</sub>", "%s"), text)
	p.gap()
}

func (p *page) list(items []entry) {
	for _, item := range items {
		if item.tone == neutral {
			p.line("- %s", line(item.text))
		} else {
			// The icon is the bullet.
			p.line("%s%s", icons[item.tone], inline(item.text, false))
			p.gap()
		}
	}
	if len(items) > 0 && items[len(items)-1].tone == neutral {
		p.gap()
	}
}

func (p *page) table(g grid) {
	if len(g.rows) > 0 {
		for i, head := range g.header {
			g.header[i] = cell{figure: head.figure, sub: head.caption()}
		}
		p.row(g.title, g.header)
		p.line("|:--|%s", strings.Repeat("--:|", len(g.header)))
		for _, row := range g.rows {
			p.row(unbroken(icons[row.tone])+nameCell(row), row.cells)
		}
		p.gap()
	}
	p.paragraph(paragraph{text: words("%s", g.foot), aside: true})
}

func (p *page) row(first string, cells []cell) {
	texts := []string{first}
	for _, c := range cells {
		texts = append(texts, stacked(phrase{{c.main(), pick(c.strong, strong, plain)}}, words("%s%s", unbroken(c.sub), bar(c.bar))))
	}
	p.line("| %s |", strings.Join(texts, " | "))
}

func nameCell(row entry) string {
	note := join(" · ", row.note, row.detail)
	name := []rune(row.text[0].text)
	if len(name) <= markdownNameWidth {
		return stacked(row.text, note)
	}
	// The break comes before the last slash, else the last other separator, that lets both lines fit.
	at := markdownNameWidth
	for _, separators := range []string{"_.:,( ", "/"} {
		for i := max(markdownNameWidth/2, len(name)-markdownNameWidth); i <= markdownNameWidth; i++ {
			at = pick(strings.ContainsRune(separators, name[i]), i, at)
		}
	}
	return inline(phrase{{string(name[:at]), literal}}, true) + "<br>" + stacked(concat(phrase{{string(name[at:]), literal}}, row.text[1:]), note)
}

// unbroken keeps a browser from wrapping text when a long name squeezes the table.
func unbroken(text string) string { return strings.ReplaceAll(text, " ", "\u00a0") }

// bar draws a fraction in up to six blocks.
func bar(fraction float64) string {
	if !(fraction > 0) {
		return ""
	}
	eighths := max(1, int(math.Round(48*min(fraction, 1))))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// stacked is a table's cell with small print under it.
func stacked(main, sub phrase) string {
	text := inline(main, true)
	if small := inline(sub, true); small != "" {
		return text + "<br><sub>" + small + "</sub>"
	}
	return text
}

func (p *page) fold(f fold) {
	most := pick(f.urgent, p.room.urgent, p.room.folded)
	switch {
	case most > 0:
		p.details(f.title, func() { p.blocks(f.blocks, most) })
	case f.urgent:
		p.blocks(f.blocks, 0)
	default:
		p.cut = true
	}
}

// details folds away what body writes. The summary is HTML.
func (p *page) details(summary string, body func()) {
	p.line("<details><summary>%s</summary>", summary)
	p.gap()
	body()
	p.line("</details>")
	p.gap()
}
