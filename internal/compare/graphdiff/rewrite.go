package graphdiff

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// RewriteKind says what was done to a graph as a whole.
type RewriteKind int

// The kinds of rewrite.
const (
	NoRewrite RewriteKind = iota
	Renamed               // the same operators have other names
	OtherProvider
	StaticQuantization
	DynamicQuantization
	NoQuantization // it was quantized, and no longer is
	OtherPrecision
	Unfused // it has many more operators
	Fused   // it has far fewer
	Rebuilt // anything else
)

// Rewrite describes a graph that was changed as a whole, and still computes the same thing.
type Rewrite struct {
	Kind      RewriteKind
	Values    [2]string // each side's provider or precision, for those kinds
	Operators [2]int
}

// MovesWork reports whether the rewrite moved work between operators, so that only their sums compare.
func (r Rewrite) MovesWork() bool { return r.Kind > Renamed }

// ChangesPrecision reports whether the rewrite changed the element types, and so the size of every tensor.
func (r Rewrite) ChangesPrecision() bool {
	return StaticQuantization <= r.Kind && r.Kind <= OtherPrecision
}

// IsRewritten reports whether an operator is anything but the same on both sides.
func IsRewritten(p *match.Pair) bool { return p.ByShape || isReplaced(p) }

func isReplaced(p *match.Pair) bool {
	from, to := p.Columns[before], p.Columns[after]
	return !p.Matched() || match.Differ(from.Type, to.Type) || match.Differ(from.Precision, to.Precision) || match.Differ(from.Provider, to.Provider)
}

// operatorSides has the operators of each side, in order.
type operatorSides [2][]*trace.Column

// FindRewrite recognises a rewrite by two things: much of the time is in operators that changed, and
// the shapes show that both sides are one model.
func FindRewrite(sides match.Sides, operators []*match.Pair) Rewrite {
	const fewest, most, much, some = 5, 0.5, 0.25, 0.1
	if len(slice.Where(operators, IsRewritten)) < fewest || !sides.SameFormat() {
		return Rewrite{}
	}
	all, changed, replaced := columnsOf(operators), columnsOf(slice.Where(operators, IsRewritten)), columnsOf(slice.Where(operators, isReplaced))
	share := func(part operatorSides) (low, high float64) {
		a, b := timeOf(part[before])/timeOf(all[before]), timeOf(part[after])/timeOf(all[after])
		return min(a, b), max(a, b)
	}
	rewrite := all.classify()
	low, high := share(changed)
	// Other element types are evidence in themselves, so less of the time has to change.
	otherTypes := rewrite.ChangesPrecision()
	if (low < much || high < most) && (!otherTypes || low < some) {
		return Rewrite{}
	}
	// The shapes cannot agree if the input changed too, but the names of a quantized graph often do.
	named, _ := share(columnsOf(slice.Where(operators, func(p *match.Pair) bool { return p.Matched() && !p.ByShape })))
	byNames := otherTypes && named >= much && trace.InputOf(sides[after]) != ""
	if !byNames && (!all.sameModel(sides) || rewrite.Kind >= Unfused && weightsDiffer(sides)) {
		return Rewrite{}
	}
	if _, high := share(replaced); high < much && rewrite.Kind == Rebuilt {
		rewrite.Kind = Renamed
	}
	return rewrite
}

func columnsOf(pairs []*match.Pair) (sides operatorSides) {
	for _, p := range pairs {
		for side, column := range p.Columns {
			if column != nil {
				sides[side] = append(sides[side], column)
			}
		}
	}
	return sides
}

// timeOf sums the columns' means. It is never quite 0, so that it can be a divisor.
func timeOf(columns []*trace.Column) float64 {
	sum := math.SmallestNonzeroFloat64
	for _, c := range columns {
		sum += c.Mean(c.Value.Empty())
	}
	return sum
}

// share is the part of a side's time that is in the operators that pass a test.
func (o operatorSides) share(side int, test func(*trace.Column) bool) float64 {
	return timeOf(slice.Where(o[side], test)) / timeOf(o[side])
}

// heaviest returns, for each side, the value of a property under which most time was spent.
func (o operatorSides) heaviest(property func(*trace.Column) string) (values [2]string) {
	for side, columns := range o {
		if groups := slice.GroupBy(columns, property); len(groups) > 0 {
			values[side] = property(slices.MaxFunc(groups, func(a, b []*trace.Column) int { return cmp.Compare(timeOf(a), timeOf(b)) })[0])
		}
	}
	return values
}

// otherPrecision returns each side's element type, if one side spends a share of its time on a type
// that the other does not use at all.
func (o operatorSides) otherPrecision(share float64) [2]string {
	var times [2]map[string]float64
	for side, columns := range o {
		times[side] = map[string]float64{}
		for _, c := range columns {
			for name := range strings.SplitSeq(c.Precision, ", ") {
				times[side][name] += timeOf([]*trace.Column{c})
			}
		}
	}
	var values [2]string
	found := false
	for side := range o {
		names := slices.SortedFunc(maps.Keys(times[side]), func(a, b string) int { return cmp.Or(cmp.Compare(times[side][b], times[side][a]), cmp.Compare(a, b)) })
		own := slices.IndexFunc(names, func(name string) bool { return times[1-side][name] == 0 && times[side][name] >= share*timeOf(o[side]) })
		if found = found || own >= 0; len(names) > 0 {
			values[side] = names[max(0, own)]
		}
	}
	if !found {
		return [2]string{}
	}
	return values
}

func (o operatorSides) classify() Rewrite {
	const someShare, manyMore = 0.1, 1.15
	counts := [2]int{len(o[before]), len(o[after])}
	isQuantized := func(c *trace.Column) bool { return c.Is(trace.Quantized) }
	quantized := o.share(after, isQuantized) - o.share(before, isQuantized)
	was, is := o.share(before, isQuantized) >= someShare, o.share(after, isQuantized) >= someShare
	providers, precisions := o.heaviest(func(c *trace.Column) string { return c.Provider }), o.otherPrecision(someShare)
	switch {
	case match.Differ(providers[before], providers[after]):
		return Rewrite{OtherProvider, providers, counts}
	case !was && quantized >= someShare && slices.ContainsFunc(o[after], func(c *trace.Column) bool { return c.Is(trace.DynamicScale) }):
		return Rewrite{Kind: DynamicQuantization, Operators: counts}
	case !was && quantized >= someShare:
		return Rewrite{Kind: StaticQuantization, Operators: counts}
	case !is && quantized <= -someShare:
		return Rewrite{Kind: NoQuantization, Operators: counts}
	case match.Differ(precisions[before], precisions[after]):
		return Rewrite{OtherPrecision, precisions, counts}
	case float64(counts[after]) >= manyMore*float64(counts[before]):
		return Rewrite{Kind: Unfused, Operators: counts}
	case float64(counts[before]) >= manyMore*float64(counts[after]):
		return Rewrite{Kind: Fused, Operators: counts}
	}
	return Rewrite{Kind: Rebuilt, Operators: counts}
}
