package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

// elide cuts the middle out of a text of more than most characters. It keeps more of the end,
// which in an operator's path says what the operator is.
func elide(text string, most int) string {
	if len(text) <= most {
		return text
	}
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	head := (most - 1) * 2 / 5
	return string(runes[:head]) + "…" + string(runes[len(runes)-(most-1-head):])
}

// abbreviate fits a path in most characters by clipping its longest steps alike, which keeps its
// shape, its last step and its numbers: "/encoder/layers.10/self_at…/query_p…/MatMul".
// A name that cannot be fitted so loses its middle.
func abbreviate(name string, most int) string {
	if utf8.RuneCountInString(name) <= most || len(name) > maxNameLength {
		return elide(name, most)
	}
	separator := ifElse(strings.Contains(name, "/"), "/", ".")
	steps := strings.Split(name, separator)
	if len(steps) < 3 {
		return elide(name, most)
	}
	// Where the start of the path has no number, it says the least, and goes before steps get unreadable.
	numbered := slices.IndexFunc(steps, func(step string) bool { return strings.ContainsAny(step, digits) })
	rootless := append([]string{"…"}, steps[max(0, numbered):]...)
	return cmp.Or(clipSegments(steps, separator, 6, most), clipSegments(rootless, separator, 3, most), clipSegments(steps, separator, 3, most), elide(name, most))
}

const digits = "0123456789"

// clipSegments joins steps in most characters, leaving each at least least letters; it is empty if it cannot.
func clipSegments(steps []string, separator string, least, most int) string {
	clipped := slices.Clone(steps)
	for keep := most / 2; keep >= least; keep-- {
		for i, step := range steps[:len(steps)-1] {
			word := strings.TrimRight(step, digits)
			if utf8.RuneCountInString(word) > keep+1 {
				clipped[i] = string([]rune(word)[:keep]) + "…" + step[len(word):]
			}
		}
		if short := strings.Join(clipped, separator); utf8.RuneCountInString(short) <= most {
			return short
		}
	}
	return ""
}

// shorten fits each name in most characters, keeping unlike names unlike.
func shorten(names []string, most int) []string {
	short := make([]string, len(names))
	for i, name := range names {
		short[i] = abbreviate(name, most)
	}
	for _, group := range clashes(names, short) {
		at := firstDifference(names, group)
		for _, i := range group {
			short[i] = elideAround([]rune(names[i]), at, most)
		}
	}
	// Names that differ in several distant places are told apart by their place in the table.
	for _, group := range clashes(names, short) {
		for _, i := range group {
			number := " ~" + strconv.Itoa(i+1)
			short[i] = elide(short[i], most-len(number)) + number
		}
	}
	return short
}

// clashes returns the groups of indexes at which one short form stands for unlike names.
func clashes(names, short []string) map[string][]int {
	all, clashing := map[string][]int{}, map[string][]int{}
	for i, form := range short {
		all[form] = append(all[form], i)
	}
	for i, form := range short {
		if names[i] != names[all[form][0]] {
			clashing[form] = all[form]
		}
	}
	return clashing
}

// firstDifference returns how many characters all the names of a group start with.
func firstDifference(names []string, group []int) int {
	common := []rune(names[group[0]])
	for _, i := range group[1:] {
		other, n := []rune(names[i]), 0
		for n < len(common) && n < len(other) && common[n] == other[n] {
			n++
		}
		common = common[:n]
	}
	return len(common)
}

// elideAround keeps a name's end and the stretch around one of its characters.
func elideAround(name []rune, at, most int) string {
	if len(name) <= most {
		return string(name)
	}
	tail := (most - 2) / 3
	stretch := most - 2 - tail
	from := max(0, at-stretch/2)
	switch {
	case len(name)-from < most:
		return "…" + string(name[len(name)-most+1:])
	case from == 0:
		return string(name[:stretch+1]) + "…" + string(name[len(name)-tail:])
	}
	return "…" + string(name[from:from+stretch]) + "…" + string(name[len(name)-tail:])
}

// repeatSuffix returns " (2)" for the second row of a name and so on, as the row's id counts them.
func repeatSuffix(label *result.Label) string {
	number, found := strings.CutPrefix(label.ID, string(label.Kind)+":"+label.Name+"#")
	if n, err := strconv.Atoi(number); found && err == nil {
		return " (" + strconv.Itoa(n) + ")"
	}
	return ""
}

// shortLabels names the rows of one table.
func shortLabels(labels []*result.Label, most int) []Phrase {
	names := make([]string, len(labels))
	for i, label := range labels {
		names[i] = label.Name
	}
	out := make([]Phrase, len(labels))
	for i, name := range shorten(names, most) {
		out[i] = concat(code(name, most), plainf("%s", repeatSuffix(labels[i])))
	}
	return out
}
