package report

import (
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// width returns how many terminal columns text takes. It ignores the locale, since East Asian ones
// count characters such as ± and µ as two columns.
func width(text string) int { return twwidth.WidthWithOptions(text, twwidth.Options{}) }

func maxWidth(lines []string) int {
	widest := 0
	for _, text := range lines {
		widest = max(widest, width(text))
	}
	return widest
}

// wrap breaks text at spaces, and also within a word that is longer than a line.
func wrap(text string, columns int) []string {
	var lines []string
	current := ""
	for word := range strings.FieldsSeq(text) {
		// Any word may start a line, where safe.Line would turn "::" into ": :". Doing that before
		// measuring keeps the line within its width.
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

// longestPrefix returns the longest start of text that fits the columns, and at least one character.
func longestPrefix(text string, columns int) string {
	for i, r := range text {
		if i > 0 && width(text[:i]+string(r)) > columns {
			return text[:i]
		}
	}
	return text
}
