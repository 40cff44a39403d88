// Package lazy compiles regular expressions on first use. One invocation needs few of them, and
// compiling all at start-up would take a noticeable part of a usual comparison.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern returns its regular expression, which it compiles on the first call.
type Pattern func() *regexp.Regexp

// Regexp returns the pattern of an expression, which must be valid.
func Regexp(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
