package result

import (
	"fmt"
	"strings"
)

// Code marks a name from a trace within a sentence. Backticks in the name become apostrophes, and
// a long name loses its middle, so that a renderer can split any sentence at its backticks.
func Code(name string) string {
	const head, tail = 40, 60
	if runes := []rune(name); len(runes) > head+tail+1 {
		name = string(runes[:head]) + "…" + string(runes[len(runes)-tail:])
	}
	return "`" + strings.ReplaceAll(name, "`", "'") + "`"
}

// Count writes "1 operator" or "2 operators".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
