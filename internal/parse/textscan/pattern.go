package textscan

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Pattern returns a regular expression that is compiled on first use. A file needs few of them, and
// compiling all at start-up would take a noticeable part of a usual comparison.
type Pattern func() *regexp.Regexp

// NewPattern returns the pattern of an expression, which must be valid.
func NewPattern(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// ContainsAny reports whether text contains any of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
