package qnn

import (
	"testing"
)

func TestShortestPeriod(t *testing.T) {
	for text, want := range map[string]int{"a": 1, "aaa": 1, "abab": 2, "aba": 2, "abbabbab": 3, "aab": 3, "aabb": 4} {
		if got := shortestPeriod([]byte(text)); got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}
