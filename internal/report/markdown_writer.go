package report

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/safe"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// markdownNameWidth is the most characters on one line of a name in a table; a name may take two
// lines. GitHub does not wrap a long name, so it would push the figures out of view.
const markdownNameWidth = 42

var icons = map[tone]string{toneGood: "✅ ", toneNote: "ℹ️ ", toneWarning: "⚠️ ", toneFailure: "❌ ", toneError: "🛑 ", toneAccepted: "☑️ "}

// A markdownWriter builds markdown from a document's blocks.
type markdownWriter struct {
	strings.Builder
	limits       rowLimits
	depth        int  // how many sections are open
	droppedFolds bool // whole folds were left out to save space
}

// line writes one line. It applies safe.Line again, because two safe pieces can join into a
// workflow command.
func (w *markdownWriter) line(format string, args ...any) {
	w.WriteString(safe.Line(fmt.Sprintf(format, args...)))
	w.WriteByte('\n')
}

func (w *markdownWriter) gap() { w.WriteByte('\n') }

func (w *markdownWriter) heading(level int, t tone, title Phrase) {
	w.line("%s %s%s", strings.Repeat("#", level), icons[t], inline(title, false))
	w.gap()
}

func (w *markdownWriter) blocks(blocks []block, maxRows int) {
	for _, b := range blocks {
		switch b := b.(type) {
		case paragraph:
			w.paragraph(b)
		case command:
			text := strings.ReplaceAll(elide(string(b), 2*maxSentenceLength), "<!--", "<! --")
			fence := fenceFor(text, 3)
			w.line("%ssh", fence)
			w.line("%s", text)
			w.line("%s", fence)
			w.gap()
		case list:
			w.list(b.take(maxRows))
		case table:
			w.table(b.take(maxRows, 2*markdownNameWidth))
		case fold:
			w.fold(b)
		case section:
			w.section(b)
		case caseSections:
			shown, note := b.take(w.limits)
			for _, s := range shown {
				w.section(s)
			}
			w.paragraph(note)
		case markdownOnly:
			w.blocks(b, maxRows)
		}
	}
}

func (w *markdownWriter) section(s section) {
	w.depth++
	defer func() { w.depth-- }()
	if s.collapsed {
		w.details(icons[s.tone]+"<code>"+html.EscapeString(s.title.String())+"</code> passed", func() { w.blocks(s.blocks, w.limits.main) })
		return
	}
	w.heading(3+w.depth, s.tone, s.title)
	w.blocks(s.blocks, w.limits.main)
}

func (w *markdownWriter) paragraph(b paragraph) {
	text := inlineAtLineStart(b.text)
	if text == "" {
		return
	}
	w.line(ifElse(b.role == smallPrint, "<sub>%s</sub>", "%s"), text)
	w.gap()
}

func (w *markdownWriter) list(items []entry) {
	for _, item := range items {
		if item.tone == toneNeutral {
			w.line("- %s", inlineAtLineStart(item.text))
		} else {
			// The icon is the bullet.
			w.line("%s%s", icons[item.tone], inline(item.text, false))
			w.gap()
		}
	}
	if len(items) > 0 && items[len(items)-1].tone == toneNeutral {
		w.gap()
	}
}

func (w *markdownWriter) table(t shownTable) {
	if len(t.rows) > 0 {
		last := func(text string) []string { return ifElse(t.result == "", nil, []string{text}) }
		w.row([]string{t.title}, slice.Map(t.header, headerCell), last(t.result))
		w.line("|:--|%s%s", strings.Repeat("--:|", len(t.header)), ifElse(t.result == "", "", ":--|"))
		for _, row := range t.rows {
			w.row([]string{nonBreaking(icons[row.tone]) + nameCell(row)}, slice.Map(row.cells, figureCell), last(inline(row.result, true)))
		}
		w.gap()
	}
	w.paragraph(paragraph{text: plainf("%s", t.footnote), role: smallPrint})
}

func (w *markdownWriter) row(cells ...[]string) {
	w.line("| %s |", strings.Join(slices.Concat(cells...), " | "))
}

func headerCell(c cell) string {
	return twoLineCell(plainf("%s", c.figure), plainf("%s", nonBreaking(c.caption())))
}

func figureCell(c cell) string {
	return twoLineCell(Phrase{{c.text(), ifElse(c.bold, Bold, Plain)}}, plainf("%s%s", nonBreaking(c.note()), bar(c.bar)))
}

// nameCell returns a row's name with its small print. A long name is broken over two lines.
func nameCell(row entry) string {
	note := join(" · ", row.note, row.detail)
	name := []rune(row.text[0].Text)
	if len(name) <= markdownNameWidth {
		return twoLineCell(row.text, note)
	}
	// Among the places where both lines fit, break before the last slash or, failing that, before
	// the last other separator.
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

// bar draws a fraction as a bar of up to six block characters.
func bar(fraction float64) string {
	if !(fraction > 0) {
		return ""
	}
	eighths := max(1, int(math.Round(48*min(fraction, 1))))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// twoLineCell returns a table's cell with small print under it.
func twoLineCell(main, note Phrase) string {
	text := inline(main, true)
	if small := inline(note, true); small != "" {
		return text + "<br><sub>" + small + "</sub>"
	}
	return text
}

// fold writes a collapsed section. If it may show no rows, an urgent one still says how many there
// are, and any other is dropped.
func (w *markdownWriter) fold(f fold) {
	maxRows := w.limits.inside(f)
	switch {
	case maxRows > 0:
		w.details(f.label(), func() { w.blocks(f.blocks, maxRows) })
	case f.urgent:
		w.blocks(f.blocks, 0)
	default:
		w.droppedFolds = true
	}
}

// details wraps what body writes in a <details> element. The summary is HTML, and is not escaped.
func (w *markdownWriter) details(summary string, body func()) {
	w.line("<details><summary>%s</summary>", summary)
	w.gap()
	body()
	w.line("</details>")
	w.gap()
}
