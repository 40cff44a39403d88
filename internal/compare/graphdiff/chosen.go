package graphdiff

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// FedPair is an input that a recorder fed one side, and its counterpart on the other side.
type FedPair struct{ Own, Other trace.FedInput }

// FindChosenDifference returns an input whose shape differs from the other side's in a size that the
// recorder chose. A feed has no such input if it agrees with any one of the other side's feeds.
func FindChosenDifference(own, other [][]trace.FedInput) (FedPair, bool) {
	for _, feed := range own {
		differences := slice.Map(other, func(theirs []trace.FedInput) []FedPair { return chosenDifferences(pairInputs(feed, theirs)) })
		if len(other) > 0 && !slices.ContainsFunc(differences, func(pairs []FedPair) bool { return len(pairs) == 0 }) {
			return differences[0][0], true
		}
	}
	return FedPair{}, false
}

// pairInputs pairs inputs by name. Of the rest, one whose shape the other side lacks is taken for a renamed
// one of as many dimensions or, if it is the only input, for the other side's only input.
func pairInputs(own, other []trace.FedInput) (pairs []FedPair) {
	unnamed, unnamedOther := withoutNames(own, other), withoutNames(other, own)
	for _, in := range own {
		if i := slices.IndexFunc(other, func(o trace.FedInput) bool { return o.Name == in.Name }); i >= 0 {
			pairs = append(pairs, FedPair{in, other[i]})
		}
	}
	for _, in := range unnamed {
		j := slices.IndexFunc(unnamedOther, func(o trace.FedInput) bool { return o.Shape() == in.Shape() })
		if j < 0 {
			j = slices.IndexFunc(unnamedOther, func(o trace.FedInput) bool { return len(o.Sizes) == len(in.Sizes) || len(own) == 1 && len(other) == 1 })
		}
		if j >= 0 {
			pairs = append(pairs, FedPair{in, unnamedOther[j]})
			unnamedOther = slices.Delete(unnamedOther, j, j+1)
		}
	}
	return pairs
}

// withoutNames returns the inputs of one list whose names the other lacks.
func withoutNames(own, other []trace.FedInput) []trace.FedInput {
	return slice.Where(own, func(in trace.FedInput) bool {
		return !slices.ContainsFunc(other, func(o trace.FedInput) bool { return o.Name == in.Name })
	})
}

// chosenDifferences returns the pairs that differ in a chosen size. A size that was chosen on both sides, and moved
// by as much as a given one, only followed it, as a mask follows its tokens.
func chosenDifferences(pairs []FedPair) []FedPair {
	var followed []int
	for _, p := range pairs {
		for own, other := range p.axes {
			if !own.Chosen && !other.Chosen {
				followed = append(followed, own.Size-other.Size)
			}
		}
	}
	return slice.Where(pairs, func(p FedPair) bool {
		for own, other := range p.axes {
			follows := own.Size == other.Size || other.Chosen && slices.Contains(followed, own.Size-other.Size)
			// Between shapes of two ranks, any axis may be the counterpart.
			moved := len(p.Own.Sizes) != len(p.Other.Sizes) && slices.ContainsFunc(p.Other.Sizes, func(s trace.FedSize) bool { return s.Size == own.Size })
			if own.Chosen && !follows && !moved {
				return !slices.Equal(extents(p.Own), extents(p.Other))
			}
		}
		return false
	})
}

// axes yields both sides' size of each axis, from the last. An axis that one side lacks has the size 1.
func (p FedPair) axes(yield func(own, other trace.FedSize) bool) {
	at := func(in trace.FedInput, fromEnd int) trace.FedSize {
		if fromEnd > len(in.Sizes) {
			return trace.FedSize{Size: 1}
		}
		return in.Sizes[len(in.Sizes)-fromEnd]
	}
	for fromEnd := 1; fromEnd <= max(len(p.Own.Sizes), len(p.Other.Sizes)); fromEnd++ {
		if !yield(at(p.Own, fromEnd), at(p.Other, fromEnd)) {
			return
		}
	}
}

// extents is equal for two layouts of one tensor, such as channels first and channels last.
func extents(in trace.FedInput) []int {
	sizes := slice.Map(in.Sizes, func(s trace.FedSize) int { return s.Size })
	return slices.Sorted(slices.Values(slice.Where(sizes, func(size int) bool { return size != 1 })))
}

// Fits reports whether the own input could be given the other's shape.
func (p FedPair) Fits() bool {
	return slices.EqualFunc(p.Own.Sizes, p.Other.Sizes, func(own, other trace.FedSize) bool { return own.Chosen || own.Size == other.Size })
}
