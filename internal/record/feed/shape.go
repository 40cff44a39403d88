package feed

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// Shape is the sizes that the user gives an input, or the one size of a named dimension.
type Shape struct {
	Name  string
	Sizes []int
}

func (s Shape) String() string { return s.Name + "=" + joinSizes(s.Sizes) }

var (
	shapeText = lazy.Regexp(`^(.+)=\s*(\d{1,9}(?:\s*[xX×,]\s*\d{1,9})*)\s*$`)
	digits    = lazy.Regexp(`\d+`)
)

// ParseShape reads text such as input_ids=1x128.
func ParseShape(text string) (s Shape, ok bool) {
	match := shapeText().FindStringSubmatch(text)
	if match == nil {
		return s, false
	}
	return Shape{strings.TrimSpace(match[1]), slice.Map(digits().FindAllString(match[2], -1), func(size string) int {
		n, _ := strconv.Atoi(size) // the pattern has checked it
		return n
	})}, true
}

func byName(shapes []Shape) [][]Shape {
	return slice.GroupBy(shapes, func(s Shape) string { return s.Name })
}

// CheckShapes returns an error unless the names that are given several times are given equally often.
func CheckShapes(shapes []Shape) error {
	repeated := slice.Where(byName(shapes), func(same []Shape) bool { return len(same) > 1 })
	for _, same := range repeated {
		if first := repeated[0]; len(same) != len(first) {
			return &diag.Error{
				Cause: fmt.Sprintf("--shape gives %s %d shapes and %s %d", diag.Quote(first[0].Name), len(first), diag.Quote(same[0].Name), len(same)),
				Cure:  "give a name once to use its shape in every case, or once for each case",
			}
		}
	}
	return nil
}

// casesOf returns the shapes of each case. The nth shape of a name belongs to the nth case, and a name's
// only shape to all. There is always at least one case.
func casesOf(shapes []Shape) [][]Shape {
	groups, count := byName(shapes), 1
	for _, same := range groups {
		count = max(count, len(same))
	}
	cases := make([][]Shape, count)
	for i := range cases {
		cases[i] = slice.Map(groups, func(same []Shape) Shape { return same[min(i, len(same)-1)] })
	}
	return cases
}
