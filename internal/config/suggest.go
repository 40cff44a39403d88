package config

import (
	"fmt"
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the choice that a mistaken word was most likely meant to be, if any is near.
func Nearest[T ~string](word string, choices []T) (T, bool) {
	const longest = 64
	word = strings.ToLower(word[:min(len(word), longest)])
	var nearest T
	least := math.MaxInt
	for _, choice := range choices {
		distance := levenshtein.ComputeDistance(word, string(choice))
		if len(word) >= 3 && strings.Contains(string(choice), word) || len(choice) >= 4 && strings.HasPrefix(word, string(choice)) {
			distance = min(distance, 2)
		}
		if distance < least {
			nearest, least = choice, distance
		}
	}
	return nearest, least <= max(2, len(word)/3)
}

// suggest names the nearest choice, and lists them all where they are few or none is near.
func suggest[T ~string](word string, choices []T) string {
	const few = 6
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	all := strings.Join(names, ", ")
	nearest, ok := Nearest(word, names)
	switch {
	case !ok:
		return "use one of " + all
	case len(names) > few:
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return fmt.Sprintf("did you mean %q? The choices are %s", nearest, all)
}
