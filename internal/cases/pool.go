package cases

import (
	"cmp"
	"slices"
	"sort"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// tooMany reports whether there are too many shapes to judge each by itself. A few always are
// judged apart, and more only if each was repeated often enough to have a warmup and a spread.
func tooMany(shapes, inferences int) bool {
	const few, most, repeats = 8, 64, 4
	return shapes > few && (shapes > most || inferences < repeats*shapes)
}

// poolShapes joins, within each session, the parts of a graph and phase that has too many shapes.
// It looks at all sides together, so that they pool alike.
func poolShapes(sides [][]*part) {
	type key struct {
		family *graph
		phase  trace.Phase
	}
	pooled := map[key]bool{}
	for _, parts := range sides {
		for _, same := range slice.GroupBy(parts, func(p *part) key { return key{p.family, p.Case.Phase} }) {
			shapes, inferences := map[string]int{}, 0
			for _, p := range same {
				shapes[p.Case.Input] = max(shapes[p.Case.Input], p.Inferences+p.Warmup)
			}
			for _, n := range shapes {
				inferences += n
			}
			varies := slices.ContainsFunc(same, func(p *part) bool { return trace.ShapeVaries(p.Case.Input) })
			if k := (key{same[0].family, same[0].Case.Phase}); k.phase != trace.Decode && (varies || tooMany(len(shapes), inferences) || areNearRuns(same)) {
				pooled[k] = true
			}
		}
	}
	type place struct {
		content
		session *trace.Run
	}
	for side, parts := range sides {
		for _, p := range parts {
			p.pooled = pooled[key{p.family, p.Case.Phase}]
		}
		sides[side] = slice.Map(slice.GroupBy(parts, func(p *part) place { return place{p.content(), p.session} }), func(same []*part) *part {
			same[0].Run = join(slice.Map(same, func(p *part) *trace.Run { return p.Run }))
			same[0].cold = same[0].cold && len(same) == 1
			return same[0]
		})
	}
}

// areNearRuns reports whether the parts are runs of one model that each had an input of their own, of
// nearly the same size, as when every process draws a sample.
func areNearRuns(parts []*part) bool {
	const near = 1.2
	sizes := slice.Map(parts, func(p *part) float64 { return trace.Elements(firstTensor(p.Case.Input)) })
	labels := slice.Where(slice.Map(parts, func(p *part) string { return p.label }), func(label string) bool { return label != "" })
	return !allEqual(sizes) && slices.Max(sizes) <= near*slices.Min(sizes) && allEqual(labels) &&
		len(slice.GroupBy(parts, func(p *part) *trace.Run { return p.session })) == len(parts)
}

// cutBySize cuts a pair of pooled shapes into a few ranges of size, each with about as many of the
// first side's inferences. A slowdown of only the long inputs then stands out in its range.
func cutBySize(p pairing) []pairing {
	const ranges, fewest = 4, 5 // fewest is the inferences of a range in each run
	templates := trace.SizeTemplates([2][]*trace.Run{p.sides[before].runs(), p.sides[after].runs()})
	first := cmp.Or(p.sides[before], p.sides[after])
	var sizes []float64
	for _, part := range first.parts {
		sizes = append(sizes, part.InputSizes(templates[before])...)
	}
	slices.Sort(sizes)
	n := min(ranges, len(sizes)/len(first.parts)/fewest)
	if !slices.ContainsFunc(first.parts, func(p *part) bool { return p.Inputs != nil }) {
		n = 1 // each run has a single size, and cutting would only part the runs
	}
	var starts []float64 // of each range but the first
	for i := 1; i < n; i++ {
		if start := sizes[i*len(sizes)/n]; start > sizes[0] {
			starts = append(starts, start)
		}
	}
	if starts = slices.Compact(starts); len(starts) == 0 {
		return []pairing{p}
	}
	cut := make([]pairing, len(starts)+1)
	for side, whole := range p.sides {
		if whole == nil {
			continue
		}
		for _, from := range whole.parts {
			indices := make([][]int, len(cut))
			for i, size := range from.InputSizes(templates[side]) {
				at := sort.Search(len(starts), func(j int) bool { return starts[j] > size })
				indices[at] = append(indices[at], i)
			}
			for at := range cut {
				if len(indices[at]) > 0 {
					cut[at].add(side, whole.label, from.pick(indices[at], at == 0))
				}
			}
		}
	}
	return cut
}

// pick returns the part with some of its inferences. Only one such piece counts the warmup.
func (p *part) pick(indices []int, withWarmup bool) *part {
	piece := *p
	if piece.Run = p.Pick(indices); !withWarmup {
		piece.Warmup, piece.Dropped = 0, nil
	}
	return &piece
}
