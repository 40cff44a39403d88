package match

import (
	"iter"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// fusionReach is the most operators that a fusion is assumed to absorb, on each side of the fused
// operator.
const fusionReach = 8

// isFusionOf reports whether whole is a fused operator that has part's name or type in its own.
func isFusionOf(whole, part *trace.Row) bool {
	named := whole.Name != part.Name && NamesPart(whole.Name, part.Name)
	typed := part.Type != "" && whole.Type != part.Type && strings.Contains(whole.Type, part.Type) && !trace.ShapesDiffer(whole.Shape, part.Shape)
	return (named || typed) && whole.Is(trace.Fusion)
}

// NamesPart reports whether name contains part as a whole name: "Conv_12 + Relu" does not contain
// "Conv_1".
func NamesPart(name, part string) bool {
	_, rest, found := strings.Cut(name, part)
	return found && part != "" && (rest == "" || rest[0] < '0' || rest[0] > '9')
}

// GainedFusion reports whether to is a fused form of the operator from.
func GainedFusion(from, to *trace.Row) bool {
	if !from.Is(trace.Fusion) {
		return to.Is(trace.Fusion)
	}
	return isFusionOf(to, from)
}

// Neighbours yields the unmatched rows of one side that lie next to pairs[i], nearest first.
func Neighbours(pairs []*Pair, i, side int) iter.Seq[*Pair] {
	return func(yield func(*Pair) bool) {
		for _, step := range [2]int{1, -1} {
			for j := i + step; j >= 0 && j < len(pairs) && j != i+step*(fusionReach+1); j += step {
				if pairs[j].Matched() || pairs[j].Scope() != pairs[i].Scope() {
					break
				}
				if pairs[j].Columns[side] != nil && !yield(pairs[j]) {
					return
				}
			}
		}
	}
}

// foldFusions arranges for a newly fused operator to be compared with the sum of what it replaced: its
// own baseline row, and the removed operators that follow it or that its name mentions.
func foldFusions(pairs []*Pair) {
	for i, p := range pairs {
		if !p.Matched() || !p.IsPart() || !GainedFusion(p.Columns[before].Row, p.Columns[after].Row) {
			continue
		}
		parts := []*trace.Column{p.Compared[before]}
		for removed := range Neighbours(pairs, i, before) {
			old := removed.Compared[before]
			if removed.FusedIn == nil && (removed.Place > p.Place || NamesPart(p.Columns[after].Name, old.Name)) {
				removed.FusedIn, parts = p, append(parts, old)
			}
		}
		if sum := sumColumns(*p.Columns[before].Row, parts); len(parts) > 1 && sum != nil {
			p.Compared[before], p.Absorbed = sum, len(parts)-1
		}
	}
}
