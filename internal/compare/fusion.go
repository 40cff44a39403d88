package compare

import (
	"iter"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// fusionReach is how many operators one fusion is taken to join, on each side of its survivor.
const fusionReach = 8

// looksFused reports whether a row's type or name says that it is several operators in one.
func looksFused(row *trace.Row) bool {
	for _, text := range [2]string{row.Type, row.Name} {
		for _, mark := range [...]string{"Fused", "fused", "Fusion", "fusion", " + "} {
			if strings.Contains(text, mark) {
				return true
			}
		}
	}
	return false
}

// isFusionOf reports whether whole is a fused operator that has part's name or type in its own.
func isFusionOf(whole, part *trace.Row) bool {
	named := whole.Name != part.Name && namesPart(whole.Name, part.Name)
	typed := part.Type != "" && whole.Type != part.Type && strings.Contains(whole.Type, part.Type) && !differ(whole.Shape, part.Shape)
	return (named || typed) && looksFused(whole)
}

// namesPart reports whether part stands whole in name: "Conv_1" does not in "Conv_12 + Relu".
func namesPart(name, part string) bool {
	_, rest, found := strings.Cut(name, part)
	return found && part != "" && (rest == "" || rest[0] < '0' || rest[0] > '9')
}

// gainedFusion reports whether a matched operator has become a fused one from side to side.
func gainedFusion(from, to *trace.Row) bool {
	if !looksFused(from) {
		return looksFused(to)
	}
	return isFusionOf(to, from)
}

// neighbours yields the unmatched rows of one side that lie next to pairs[i], nearest first.
func neighbours(pairs []*pair, i, side int) iter.Seq[*pair] {
	return func(yield func(*pair) bool) {
		for _, step := range [2]int{1, -1} {
			for j := i + step; j >= 0 && j < len(pairs) && j != i+step*(fusionReach+1); j += step {
				if pairs[j].matched() || pairs[j].kind() != pairs[i].kind() {
					break
				}
				if pairs[j].columns[side] != nil && !yield(pairs[j]) {
					return
				}
			}
		}
	}
}

// foldFusions compares an operator that has become a fused one with the sum of what it replaced:
// its old self, and the removed operators that follow it or that it names.
func foldFusions(pairs []*pair) {
	for i, p := range pairs {
		if !p.matched() || !p.isPart() || !gainedFusion(p.columns[before].Row, p.columns[after].Row) {
			continue
		}
		parts := []*trace.Column{p.columns[before]}
		for removed := range neighbours(pairs, i, before) {
			old := removed.columns[before]
			if removed.fusedIn == nil && (removed.place > p.place || namesPart(p.columns[after].Name, old.Name)) {
				removed.fusedIn, parts = p, append(parts, old)
			}
		}
		if sum := sumColumns(*p.columns[before].Row, parts); len(parts) > 1 && sum != nil {
			p.judged[before], p.absorbed = sum, len(parts)-1
		}
	}
}
