package parse

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// pattern gives a regular expression, which is compiled on first use: a file needs few of them,
// and compiling them all would take a noticeable part of a usual comparison.
type pattern func() *regexp.Regexp

func newPattern(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
