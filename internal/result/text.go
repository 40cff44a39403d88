package result

import (
	"fmt"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/clip"
)

// Code marks a name from a trace within a sentence, so that a renderer can split any sentence at
// its backticks.
func Code(name string) string { return "`" + Plain(name) + "`" }

// Plain makes text from a trace fit into a sentence: backticks become apostrophes, and a long text
// loses its middle.
func Plain(name string) string {
	const head, tail = 40, 60
	return strings.ReplaceAll(clip.Middle(name, head, tail), "`", "'")
}

// WhyIncomparable says why a row's two measurements cannot be compared, for the reasons
// OtherWorkload, OtherUnit and OtherBasis. Reports, findings and errors all use this
// sentence, which lacks its full stop.
func WhyIncomparable(reason Reason, about []string) string {
	switch {
	case reason == OtherWorkload && len(about) >= 2:
		return fmt.Sprintf("It was measured on different work: %s and %s", Code(about[0]), Code(about[1]))
	case reason == OtherUnit && len(about) >= 2:
		return fmt.Sprintf("The baseline has it in %s and the current trace in %s", Code(about[0]), Code(about[1]))
	}
	return "The two sides measure it in different ways"
}
