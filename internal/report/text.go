package report

import (
	"cmp"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// Terminal describes where a text report goes.
type Terminal struct {
	Width int // in columns; 0 if unknown
	Color bool
}

const (
	defaultWidth  = 100
	minWidth      = 30
	maxProseWidth = 110 // longer lines are hard to read
)

// Text writes a result for a terminal. Colour only repeats what the words say.
func Text(w io.Writer, res *result.Result, terminal Terminal) error {
	return writeText(w, groupRows(res).outline(), terminal, rowLimits{main: 20, urgent: 20, folded: 5})
}

func writeText(out io.Writer, doc document, terminal Terminal, limits rowLimits) error {
	w := &textWriter{Terminal: terminal, limits: limits}
	w.Width = ifElse(w.Width <= 0, defaultWidth, max(w.Width, minWidth))
	w.wrapped("", doc.title.String(), colours[doc.tone]+ansiBold)
	w.blocks(doc.blocks, limits.main)
	if len(w.omittedFolds) > 0 {
		w.note("Only in --format markdown: "+strings.Join(w.omittedFolds, "; ")+".", 0)
	}
	if w.err != nil {
		return w.err
	}
	_, err := io.WriteString(out, w.String())
	return err
}

const (
	ansiBold  = "\x1b[1m"
	ansiFaint = "\x1b[2m"
	ansiReset = "\x1b[0m"
)

var colours = map[tone]string{
	toneGood: "\x1b[32m", toneNote: "\x1b[36m", toneWarning: "\x1b[33m", toneFailure: "\x1b[31m", toneError: "\x1b[31m", toneAccepted: "\x1b[33m",
}

// marks start the line of a row or a list item. They all have the same length.
var marks = map[tone]string{toneNote: "note", toneWarning: "WARN", toneFailure: "FAIL"}

// A textWriter builds a text report in memory.
type textWriter struct {
	strings.Builder
	Terminal
	limits       rowLimits
	err          error    // the first error from drawing a table
	omittedFolds []string // the titles of the folds that only markdown shows
	skipGap      bool     // the last line introduces the next block, so no blank line follows it
}

// line writes one line in an ANSI style, which may be empty. All text passes through here, which
// makes it safe to print.
func (w *textWriter) line(text, style string) {
	text = safe.Line(strings.TrimRight(text, " "))
	if w.Color && style != "" && text != "" {
		text = style + text + ansiReset
	}
	w.WriteString(text + "\n")
}

// gap writes the blank line between two blocks.
func (w *textWriter) gap() {
	if !w.skipGap {
		w.WriteByte('\n')
	}
	w.skipGap = false
}

func (w *textWriter) proseWidth() int { return min(w.Width, maxProseWidth) }

// wrapped writes text after a prefix, and indents further lines by the length of the prefix.
func (w *textWriter) wrapped(prefix, text, style string) {
	for _, part := range wrap(text, w.proseWidth()-len(prefix)) {
		w.line(prefix+part, style)
		prefix = spaces(len(prefix))
	}
}

// note writes small print, if there is any.
func (w *textWriter) note(text string, indent int) {
	if text != "" {
		w.wrapped(spaces(indent), text, ansiFaint)
	}
}

func spaces(n int) string { return strings.Repeat(" ", n) }

func (w *textWriter) blocks(blocks []block, maxRows int) {
	for _, b := range blocks {
		switch b := b.(type) {
		case paragraph:
			w.paragraph(b)
		case command:
			w.command(string(b))
		case list:
			w.list(b.take(maxRows))
		case table:
			w.gap()
			w.table(b, maxRows)
		case fold:
			w.paragraph(headingf("%s", b.label()))
			w.blocks(b.blocks, w.limits.inside(b))
		case section:
			w.section(b)
		case caseSections:
			shown, note := b.take(rowLimits{main: w.limits.main})
			for _, s := range shown {
				w.section(s)
			}
			w.paragraph(note)
		case markdownOnly:
			w.recordOmitted(b)
		}
	}
}

func (w *textWriter) section(s section) {
	w.gap()
	w.wrapped("== ", s.title.String(), colours[s.tone]+ansiBold)
	w.blocks(s.blocks, w.limits.main)
}

// recordOmitted tells the reader what was left out: a table at once, a fold at the end of the report.
func (w *textWriter) recordOmitted(blocks markdownOnly) {
	for _, b := range blocks {
		switch b := b.(type) {
		case fold:
			if title := strings.ToLower(b.title) + inBrackets(b.contents); !slices.Contains(w.omittedFolds, title) {
				w.omittedFolds = append(w.omittedFolds, title)
			}
		case markdownOnly:
			w.recordOmitted(b)
		case table:
			w.note("Not shown: "+b.omitted(0)+".", 0)
		}
	}
}

var paragraphStyles = map[paragraphRole]string{heading: ansiBold, smallPrint: ansiFaint}

func (w *textWriter) paragraph(p paragraph) {
	text := p.text.String()
	if text == "" {
		return
	}
	w.gap()
	w.wrapped("", text, paragraphStyles[p.role])
	w.skipGap = p.role == heading || p.role == leadIn
}

// command writes a command so that it can be copied. A long one is continued with a backslash, as in
// POSIX shells, except where that would change its meaning: within single quotes, and on Windows.
func (w *textWriter) command(text string) {
	w.gap()
	// A shell comment cannot be continued with a backslash, so it goes on lines of its own.
	if at := strings.LastIndex(text, " # "); at >= 0 && !strings.ContainsAny(text[at:], `"'`) {
		defer w.shellComment(text[at+len(" # "):])
		text = text[:at]
	}
	text = "  " + safe.Line(text)
	for width(text) > w.Width && runtime.GOOS != "windows" && !strings.ContainsAny(text, `'\`) {
		head, indent := longestPrefix(text, w.Width-1), ""
		if space := strings.LastIndex(head, " "); space > w.Width/4 {
			head = head[:space+1]
			// Within double quotes, an indent would become part of the argument.
			indent = ifElse(strings.Contains(text, `"`), "", "    ")
		}
		w.line(head+`\`, ansiBold)
		text = safe.Line(indent + text[len(head):])
	}
	w.line(text, ansiBold)
}

func (w *textWriter) shellComment(text string) {
	for _, part := range wrap(text, w.Width-len("  # ")) {
		w.line("  # "+part, ansiFaint)
	}
}

func (w *textWriter) list(items []entry) {
	if len(items) > 0 {
		w.gap()
	}
	for _, item := range items {
		w.wrapped(cmp.Or(marks[item.tone], "-")+" ", item.text.String(), colours[item.tone])
	}
}
