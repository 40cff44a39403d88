package cases

import (
	"hash/maphash"
	"math"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
	"github.com/optrace-gate/optrace-gate/internal/validate"
)

// Shares of two runs' time that are in operators which both have.
const (
	sameGraph = 0.9 // they are runs of one model
	related   = 0.5 // they are versions, or phases, of one model
)

// graph is what a run's rows say about its model. Runs with the same rows and shapes share one.
type graph struct {
	run     *trace.Run
	weights float64               // in bytes; 0 if unknown
	rows    map[string]*trace.Row // the operators by identity; filled when first needed
	family  *graph                // the first graph with nearly the same operators, whatever their shapes
	shared  map[*graph]overlap
}

// overlap is the share of a graph's time in operators that another graph has too, and in those that
// also have the same shapes there.
type overlap struct{ names, shapes float64 }

// graphs finds the graph of each run.
type graphs struct {
	seed     maphash.Seed
	byHash   map[[2]uint64]*graph
	byNames  map[uint64]*graph
	families []*graph
}

func newGraphs() *graphs {
	return &graphs{seed: maphash.MakeSeed(), byHash: map[[2]uint64]*graph{}, byNames: map[uint64]*graph{}}
}

func (all *graphs) of(run *trace.Run) *graph {
	g := &graph{run: run, weights: run.WeightBytes(), shared: map[*graph]overlap{}}
	names := maphash.Comparable(all.seed, [2]any{run.Basis, run.Independent})
	var shapes uint64
	for _, row := range run.Rows {
		_, unit := row.Shown()
		names += maphash.Comparable(all.seed, [3]string{string(row.Scope), row.Identity(), unit})
		shapes += maphash.Comparable(all.seed, [2]string{row.Identity(), row.Shape})
	}
	hash := [2]uint64{names, shapes + uint64(g.weights)}
	if known := all.byHash[hash]; known != nil {
		return known
	}
	if all.byNames[names] == nil {
		all.byNames[names] = all.familyOf(g)
	}
	g.family, all.byHash[hash] = all.byNames[names], g
	return g
}

func (all *graphs) familyOf(g *graph) *graph {
	for _, family := range all.families {
		if g.mutualOverlap(family).names >= sameGraph && validate.Repeats([]*trace.Run{family.run, g.run}) == nil {
			return family
		}
	}
	all.families = append(all.families, g)
	return g
}

func (g *graph) index() map[string]*trace.Row {
	if g.rows == nil {
		g.rows = map[string]*trace.Row{}
		for _, row := range g.parts() {
			g.rows[row.Identity()] = row
		}
	}
	return g.rows
}

// parts returns the operators, without the input and output steps that every model has.
func (g *graph) parts() []*trace.Row {
	return slice.Where(g.run.Rows, func(row *trace.Row) bool { return row.Scope == trace.Operator && !row.Is(trace.Boundary) })
}

// overlap is complete for runs that have no operators to differ in, and for benchmarks, which may be
// split over files.
func (g *graph) overlap(other *graph) overlap {
	if g == other || g.run.Independent && other.run.Independent || len(g.index())+len(other.index()) == 0 {
		return overlap{1, 1}
	}
	found, known := g.shared[other]
	if known {
		return found
	}
	all := math.SmallestNonzeroFloat64
	for identity, row := range g.index() {
		series, _ := row.Shown()
		time := series.Mean()
		if all += time; other.index()[identity] != nil {
			found.names += time
			if !trace.ShapesDiffer(row.Shape, other.index()[identity].Shape) {
				found.shapes += time
			}
		}
	}
	g.shared[other] = overlap{found.names / all, found.shapes / all}
	return g.shared[other]
}

// mutualOverlap is the smaller of the two graphs' overlaps with each other.
func (g *graph) mutualOverlap(other *graph) overlap {
	a, b := g.overlap(other), other.overlap(g)
	return overlap{min(a.names, b.names), min(a.shapes, b.shapes)}
}

// sameWeights reports whether two graphs have weights of about one size, or do not both say.
func (g *graph) sameWeights(other *graph) bool {
	const tolerance = 0.01
	return min(g.weights, other.weights) == 0 || math.Abs(g.weights-other.weights) <= tolerance*g.weights
}
