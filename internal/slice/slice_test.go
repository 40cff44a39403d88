package slice

import (
	"strings"
	"testing"
)

func TestSortLargestFirst(t *testing.T) {
	words := strings.Fields("bb a bbb bx aaa b by")
	SortLargestFirst(words, func(word string) (int, float64) { return int(word[0]), float64(len(word)) })
	if got := strings.Join(words, " "); got != "aaa a bbb bb bx by b" {
		t.Errorf("got %s", got)
	}
}
