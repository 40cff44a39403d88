package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

// find reports a finding at the level that the policy gives its kind, or else at the one given,
// and returns that level.
func (c *comparison) find(kind result.FindingKind, level result.Level, concerned []*pair, format string, args ...any) result.Level {
	if level = cmp.Or(c.policy.Findings[kind], level); level == result.Off {
		return ""
	}
	finding := result.Finding{Kind: kind, Level: level, Message: fmt.Sprintf(format, args...)}
	for _, p := range concerned {
		finding.Rows = append(finding.Rows, p.row.ID)
	}
	c.res.Findings = append(c.res.Findings, finding)
	return level
}

// heaviest returns the pairs in order of how much time they gained or lost.
func heaviest(pairs []*pair) []*pair {
	moved := func(p *pair) float64 {
		if p.row.Delta == nil {
			return 0
		}
		return math.Abs(*p.row.Delta)
	}
	return slices.SortedStableFunc(slices.Values(pairs), func(a, b *pair) int { return cmp.Compare(moved(b), moved(a)) })
}

// list names the heaviest few pairs for a sentence, and counts the rest.
func list(pairs []*pair, text func(*pair) string) string {
	const most, room = 3, 110
	var items []string
	for _, p := range heaviest(pairs) {
		item := text(p)
		if len(items) == most || len(items) > 0 && len(strings.Join(items, ""))+len(item) > room {
			break
		}
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	if len(pairs) > len(items) {
		items = append(items, fmt.Sprintf("%d more", len(pairs)-len(items)))
	}
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return items[0]
}

func names(pairs []*pair) string {
	return list(pairs, func(p *pair) string { return result.Code(p.row.Name) })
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
