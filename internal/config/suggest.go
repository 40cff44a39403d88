package config

import (
	"fmt"
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the choice that is closest to a mistyped word, and whether it is close enough to suggest.
func Nearest[T ~string](word string, choices []T) (T, bool) {
	const maxLength = 64
	word = strings.ToLower(word[:min(len(word), maxLength)])
	var nearest T
	smallest := math.MaxInt
	for _, choice := range choices {
		distance := levenshtein.ComputeDistance(word, string(choice))
		// An abbreviation or a longer form of a choice counts as a near miss.
		if len(word) >= 3 && strings.Contains(string(choice), word) || len(choice) >= 4 && strings.HasPrefix(word, string(choice)) {
			distance = min(distance, 2)
		}
		if distance < smallest {
			nearest, smallest = choice, distance
		}
	}
	return nearest, smallest <= max(2, len(word)/3)
}

// suggest returns the cure for a word that is not among the choices. It names the nearest choice,
// and lists them all if there are few or none is near.
func suggest[T ~string](word string, choices []T) string {
	const maxListed = 6
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	all := strings.Join(names, ", ")
	nearest, ok := Nearest(word, names)
	switch {
	case !ok:
		return "use one of " + all
	case len(names) > maxListed:
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return fmt.Sprintf("did you mean %q? The choices are %s", nearest, all)
}
