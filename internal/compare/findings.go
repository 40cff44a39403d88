package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

// finding is a result.Finding before it has a level.
type finding struct {
	kind    result.FindingKind
	weight  weight
	rows    []*row
	message string
}

func newFinding(kind result.FindingKind, weight weight, rows []*row, format string, args ...any) finding {
	return finding{kind, weight, rows, fmt.Sprintf(format, args...)}
}

// heaviest returns the rows in order of how much time they gained or lost.
func heaviest(rows []*row) []*row {
	moved := func(r *row) float64 {
		if r.facts.Delta == nil {
			return 0
		}
		return math.Abs(*r.facts.Delta)
	}
	return slices.SortedStableFunc(slices.Values(rows), func(a, b *row) int { return cmp.Compare(moved(b), moved(a)) })
}

// list names the first few rows for a sentence, and counts the rest.
func list(rows []*row, text func(*row) string) string {
	const most, room = 3, 110
	var items []string
	for _, r := range rows {
		item := text(r)
		if len(items) == most || len(items) > 0 && len(strings.Join(items, ""))+len(item) > room {
			break
		}
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	if len(rows) > len(items) {
		items = append(items, fmt.Sprintf("%d more", len(rows)-len(items)))
	}
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return items[0]
}

func names(rows []*row) string { return namesInOrder(heaviest(rows)) }

func namesInOrder(rows []*row) string {
	return list(rows, func(r *row) string { return result.Code(r.facts.Name) })
}

// percent writes a fraction for a sentence.
func percent(fraction float64) string {
	value := 100 * math.Abs(fraction)
	if value >= 0.1 && value < 20 {
		return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + "%"
	}
	if value < 0.1 {
		return fmt.Sprintf("%.1g%%", value)
	}
	return fmt.Sprintf("%.0f%%", value)
}
