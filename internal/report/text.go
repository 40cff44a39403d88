package report

import (
	"io"
	"runtime"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// Terminal describes where a text report goes.
type Terminal struct {
	Width int // in columns; 0 if unknown
	Color bool
}

const (
	defaultWidth = 100
	minWidth    = 30
	maxProseWidth  = 110 // longer lines are hard to read
)

// Text writes a result for a terminal. Colour only repeats what the words say.
func Text(w io.Writer, res *result.Result, terminal Terminal) error {
	return writeText(w, groupRows(res).outline(), terminal, rowLimits{main: 20, urgent: 20, folded: 5})
}

// InspectText writes an inspection for a terminal.
func InspectText(w io.Writer, inspection *result.Inspection, terminal Terminal) error {
	return writeText(w, outlineInspection(inspection), terminal, rowLimits{main: 60})
}

func writeText(w io.Writer, doc document, terminal Terminal, r rowLimits) error {
	s := &textWriter{Terminal: terminal, limits: r}
	s.Width = ifElse(s.Width <= 0, defaultWidth, max(s.Width, minWidth))
	s.wrapped("", doc.title.String(), colours[doc.tone]+ansiBold)
	s.blocks(doc.blocks, r.main)
	if len(s.omittedFolds) > 0 {
		s.note("Only in --format markdown: "+strings.Join(s.omittedFolds, "; ")+".", 0)
	}
	if s.err != nil {
		return s.err
	}
	_, err := io.WriteString(w, s.String())
	return err
}

// The escape sequences for styles.
const (
	ansiBold = "\x1b[1m"
	ansiFaint  = "\x1b[2m"
	ansiReset  = "\x1b[0m"
)

var (
	colours = map[tone]string{toneGood: "\x1b[32m", toneNote: "\x1b[36m", toneWarning: "\x1b[33m", toneFailure: "\x1b[31m", toneError: "\x1b[31m", toneAccepted: "\x1b[33m"}
	marks   = map[tone]string{toneNote: "note", toneWarning: "WARN", toneFailure: "FAIL"}
)

// A screen is a text report being written.
type textWriter struct {
	strings.Builder
	Terminal
	limits    rowLimits
	err     error
	omittedFolds []string // the folds that are not shown
	// skipGap is set after a line that introduces the next block, so that no gap parts them.
	skipGap bool
}

func (s *textWriter) paint(style, text string) string {
	if !s.Color || style == "" || text == "" {
		return text
	}
	return style + text + ansiReset
}

// line writes one inert line in one style.
func (s *textWriter) line(text, style string) {
	s.WriteString(s.paint(style, safe.Line(strings.TrimRight(text, " "))) + "\n")
}

func (s *textWriter) gap() {
	if !s.skipGap {
		s.WriteByte('\n')
	}
	s.skipGap = false
}

// wrapped writes text after a prefix, with later lines indented as far.
func (s *textWriter) wrapped(prefix, text, style string) {
	for _, part := range wrap(text, min(s.Width, maxProseWidth)-len(prefix)) {
		s.line(prefix+part, style)
		prefix = strings.Repeat(" ", len(prefix))
	}
}

func (s *textWriter) blocks(blocks []block, most int) {
	for _, b := range blocks {
		switch b := b.(type) {
		case paragraph:
			s.paragraph(b)
		case command:
			s.command(string(b))
		case list:
			s.list(b.take(most))
		case table:
			s.gap()
			s.table(b, most)
		case fold:
			s.paragraph(paragraph{text: boldf("%s", b.title)})
			s.blocks(b.blocks, ifElse(b.urgent, s.limits.urgent, s.limits.folded))
		case markdownOnly:
			s.recordOmitted(b)
		}
	}
}

func (s *textWriter) recordOmitted(blocks markdownOnly) {
	for _, b := range blocks {
		switch b := b.(type) {
		case fold:
			title, contents, _ := strings.Cut(b.title, ": ")
			s.omittedFolds = append(s.omittedFolds, strings.ToLower(title)+inBrackets(contents))
		case markdownOnly:
			s.recordOmitted(b)
		case table:
			s.note("Not shown: "+b.omitted(0)+".", 0)
		}
	}
}

func (s *textWriter) paragraph(b paragraph) {
	text := b.text.String()
	if text == "" {
		return
	}
	heading := len(b.text) == 1 && b.text[0].Style == Bold
	s.gap()
	s.wrapped("", text, ifElse(b.aside, ansiFaint, ifElse(heading, ansiBold, "")))
	s.skipGap = heading || strings.HasSuffix(text, ":")
}

// command writes a command so that it can be copied. A long one is continued as POSIX shells do
// it, except where that would change its meaning: within single quotes, and on Windows.
func (s *textWriter) command(text string) {
	s.gap()
	// A comment would swallow the continuation mark, so it gets its own lines.
	if at := strings.LastIndex(text, " # "); at >= 0 && !strings.ContainsAny(text[at:], `"'`) {
		defer s.comment(text[at+len(" # "):])
		text = text[:at]
	}
	text = "  " + safe.Line(text)
	for width(text) > s.Width && runtime.GOOS != "windows" && !strings.ContainsAny(text, `'\`) {
		head, indent := longestPrefix(text, s.Width-1), ""
		if space := strings.LastIndex(head, " "); space > s.Width/4 {
			head = head[:space+1]
			indent = ifElse(strings.Contains(text, `"`), "", "    ")
		}
		s.line(head+`\`, ansiBold)
		text = safe.Line(indent + text[len(head):])
	}
	s.line(text, ansiBold)
}

func (s *textWriter) comment(text string) {
	for _, part := range wrap(text, s.Width-len("  # ")) {
		s.line("  # "+part, ansiFaint)
	}
}

func (s *textWriter) list(items []entry) {
	if len(items) > 0 {
		s.gap()
	}
	for _, item := range items {
		s.wrapped(ifElse(marks[item.tone] == "", "-", marks[item.tone])+" ", item.text.String(), colours[item.tone])
	}
}

// width is how many columns text takes, whatever the locale says of characters such as ± and µ.
func width(text string) int { return twwidth.WidthWithOptions(text, twwidth.Options{}) }

// wrap breaks text at spaces, and within a word that is longer than a line.
func wrap(text string, columns int) []string {
	var lines []string
	current := ""
	for word := range strings.FieldsSeq(text) {
		// A line must not start like a workflow command, and breaking that up takes a column.
		word = safe.Line(word)
		if current != "" && width(current)+1+width(word) <= columns {
			current += " " + word
			continue
		}
		if current != "" {
			lines = append(lines, current)
		}
		for current = word; width(current) > columns; {
			head := longestPrefix(current, columns)
			lines, current = append(lines, head), safe.Line(current[len(head):])
		}
	}
	return append(lines, current)
}

// longestPrefix returns the longest start of text that fits the columns.
func longestPrefix(text string, columns int) string {
	for i, r := range text {
		if i > 0 && width(text[:i]+string(r)) > columns {
			return text[:i]
		}
	}
	return text
}
