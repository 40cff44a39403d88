package textscan

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Pattern gives a regular expression, which is compiled on first use: a file needs few of them,
// and compiling them all would take a noticeable part of a usual comparison.
type Pattern func() *regexp.Regexp

func NewPattern(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
