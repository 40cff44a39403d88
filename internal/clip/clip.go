// Package clip shortens long texts and lists for messages, and marks where something was left out.
package clip

import (
	"fmt"
	"strings"
)

const ellipsis = "…"

// Middle keeps the first head and the last tail characters of a text, with an ellipsis between them.
// It leaves the text whole unless that makes it shorter.
func Middle(text string, head, tail int) string {
	limit := head + 1 + tail
	if len(text) <= limit { // most texts, which need no decoding
		return text
	}
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	return string(runes[:head]) + ellipsis + string(runes[len(runes)-tail:])
}

// End cuts text to at most maxBytes, including the ellipsis, without splitting a character.
func End(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes-len(ellipsis)], "") + ellipsis
}

// List joins up to maxItems items and counts the rest, as in "a, b, and 3 more".
func List(items []string, separator string, maxItems int) string {
	if len(items) <= maxItems {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:maxItems], separator), separator, len(items)-maxItems)
}
