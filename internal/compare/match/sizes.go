package match

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parallel"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// CommonSizes brings a case whose inputs vary in size, such as decode steps, to equal terms. Only the
// inferences of a size that both sides ran are compared, and each is scaled to their average size.
// Neither a longer answer nor another mix of lengths then changes a figure, and growth with the size
// is not mistaken for noise or for drift.
type CommonSizes struct {
	Vary bool
	// Disjoint means that the sides have no size in common. Each is then scaled to its own average.
	Disjoint bool
	Ranges   [2][2]float64 // each side's smallest and largest size
	LeftOut  [2]float64    // the share of each side's inferences that is not compared

	runs      [2][]sizedRun
	reference [2]float64
}

type sizedRun struct {
	sizes []float64 // of each inference
	kept  []int
}

// nearSize is how much two sizes may differ to count as common, if too few are exactly equal.
const nearSize = 0.15

// CommonSizes finds the inferences to compare.
func (s Sides) CommonSizes() (c CommonSizes) {
	templates := trace.SizeTemplates(s)
	if !trace.ShapeVaries(templates[before]) || slices.ContainsFunc(s[:], func(runs []*trace.Run) bool { return runs[0].Unsplit || runs[0].Case.Input == "" }) {
		return c
	}
	var sorted [2][]float64
	for side, runs := range s {
		for _, run := range runs {
			c.runs[side] = append(c.runs[side], sizedRun{sizes: run.InputSizes(templates[side])})
		}
		if sorted[side] = stat.Sorted(slices.Concat(slice.Map(c.runs[side], func(r sizedRun) []float64 { return r.sizes })...)); len(sorted[side]) == 0 {
			return CommonSizes{}
		}
		c.Ranges[side] = [2]float64{sorted[side][0], sorted[side][len(sorted[side])-1]}
	}
	c.Vary = true
	const mostLeftOut = 0.9
	// Two answers to one prompt share their first positions, which is exact. Other sizes rarely are.
	thinned := slices.ContainsFunc(slices.Concat(s[:]...), func(run *trace.Run) bool { return run.Kept != nil })
	exact := !thinned && s[after][0].Case.Phase == trace.Decode
	if exact {
		c.keep(sorted, 0)
	}
	if !exact || min(c.LeftOut[before], c.LeftOut[after]) > 0.25 {
		c.keep(sorted, nearSize)
	}
	if c.Disjoint = min(c.LeftOut[before], c.LeftOut[after]) > mostLeftOut; c.Disjoint {
		c.keep(sorted, math.Inf(1))
	}
	if !c.Disjoint && s[after][0].Case.Phase != trace.Decode && strings.Count(templates[before], trace.Varies) > 1 {
		c.keepEqualMix(s)
	}
	for side := range c.runs {
		c.reference[side] = stat.Mean(c.keptSizes(side))
	}
	if !c.Disjoint {
		c.reference[after] = c.reference[before]
	}
	return c
}

// keep chooses the inferences whose size the other side has too, within the tolerance. A run that
// has none keeps its nearest, since every run must be in the comparison.
func (c *CommonSizes) keep(sorted [2][]float64, tolerance float64) {
	for side, runs := range c.runs {
		common := 0
		for i, run := range runs {
			gaps := slice.Map(run.sizes, func(size float64) float64 { return gap(size, sorted[1-side]) })
			runs[i].kept = nil
			for at, gap := range gaps {
				if gap <= tolerance {
					runs[i].kept = append(runs[i].kept, at)
				}
			}
			if common += len(runs[i].kept); runs[i].kept == nil && len(gaps) > 0 {
				runs[i].kept = []int{slices.Index(gaps, slices.Min(gaps))}
			}
		}
		c.LeftOut[side] = 1 - float64(common)/float64(len(sorted[side]))
	}
}

// keepEqualMix is for inputs that vary in several dimensions, which one size cannot describe. If the
// sides mostly ran the very same inputs, it keeps each input equally often in every run.
func (c *CommonSizes) keepEqualMix(s Sides) {
	const most = 0.75
	var perRun [2]map[string]float64
	for side, runs := range s {
		perRun[side] = map[string]float64{}
		for _, input := range slices.Concat(slice.Map(runs, (*trace.Run).EachInput)...) {
			perRun[side][input] += 1 / float64(len(runs))
		}
	}
	for side, counts := range perRun {
		shared := slice.Where(slices.Collect(maps.Keys(counts)), func(input string) bool { return perRun[1-side][input] > 0 })
		if float64(len(shared)) < most*float64(len(counts)) {
			return
		}
	}
	for side, runs := range s {
		for i, run := range runs {
			var kept []int
			taken := map[string]float64{}
			for at, input := range slices.Backward(run.EachInput()) { // the later ones are the warmer
				if taken[input] < min(perRun[before][input], perRun[after][input])-1e-9 {
					kept, taken[input] = append(kept, at), taken[input]+1
				}
			}
			if slices.Reverse(kept); kept != nil {
				c.runs[side][i].kept = kept
			}
		}
	}
}

// gap is the relative distance from a size to the nearest of some sorted ones.
func gap(size float64, sorted []float64) float64 {
	i, _ := slices.BinarySearch(sorted, size)
	above, below := sorted[min(i, len(sorted)-1)], sorted[max(0, i-1)]
	return min(math.Abs(above-size)/(max(above, size)+1), math.Abs(below-size)/(max(below, size)+1))
}

func (c *CommonSizes) keptSizes(side int) (sizes []float64) {
	for _, run := range c.runs[side] {
		sizes = append(sizes, run.keptOf(run.sizes)...)
	}
	return sizes
}

func (r sizedRun) keptOf(values []float64) []float64 {
	return slice.Map(r.kept, func(i int) float64 { return values[i] })
}

// apply sets the compared columns of the pairs.
func (c *CommonSizes) apply(pairs []*Pair) {
	if !c.Vary {
		return
	}
	scaled := parallel.Map(pairs, func(p *Pair) (columns [2]*trace.Column) {
		// The baseline's growth scales both sides, so that a slower inference always counts in full.
		exponent := c.exponent(p, before)
		for side, column := range p.Columns {
			if side == after && (p.Columns[before] == nil || c.Disjoint || c.Ranges[before][0] == c.Ranges[before][1]) {
				exponent = c.exponent(p, after)
			}
			if column != nil {
				columns[side] = c.scale(column, side, exponent)
			}
		}
		return columns
	})
	for i, p := range pairs {
		p.Compared = scaled[i]
	}
	if len(pairs) > 0 && pairs[0].Scope() == trace.Total {
		c.scaleTotal(pairs[0], slice.Where(pairs, func(p *Pair) bool { return p.Scope() == trace.Operator }))
	}
}

// exponent says how a row grows with the size on one side. It is 0 for an operator whose work is
// always the same, and for the total, which follows its operators.
func (c *CommonSizes) exponent(p *Pair, side int) float64 {
	column := p.Columns[side]
	varies := func(row *trace.Row) bool {
		return row != nil && (row.Shape == "" || row.Shape != column.Shape || trace.ShapeVaries(row.Shape) || row.Calls > 1)
	}
	if column == nil || p.Scope() == trace.Total || !slices.ContainsFunc(column.Runs, varies) {
		return 0
	}
	var sizes, values []float64
	for i, row := range column.Runs {
		if run := c.runs[side][i]; run.fits(row) {
			sizes, values = append(sizes, run.sizes...), append(values, row.Value.Samples...)
		}
	}
	return stat.Exponent(sizes, values)
}

// fits reports whether a row has a value for each inference of the run.
func (r sizedRun) fits(row *trace.Row) bool {
	return row != nil && !row.Value.Empty() && row.Follows(len(r.sizes))
}

func (c *CommonSizes) scale(column *trace.Column, side int, exponent float64) *trace.Column {
	scaled := &trace.Column{Row: column.Row, Runs: slices.Clone(column.Runs)}
	for i, from := range column.Runs {
		if run := c.runs[side][i]; run.fits(from) {
			row := *from
			if row.Keep(run.kept); exponent > 0 {
				row.Value.Samples = stat.AtSize(c.reference[side], exponent, run.keptOf(run.sizes), row.Value.Samples)
			}
			scaled.Row, scaled.Runs[i] = &row, &row
		}
	}
	return scaled
}

// scaleTotal scales each inference's total as its operators were scaled. The time between the
// operators, which shows the machine's speed, stays as it was.
func (c *CommonSizes) scaleTotal(total *Pair, operators []*Pair) {
	for side, runs := range c.runs {
		for i, run := range runs {
			if total.Columns[side] == nil || !run.fits(total.Columns[side].Runs[i]) {
				continue
			}
			measured, scaled := make([]float64, len(run.kept)), make([]float64, len(run.kept))
			for _, p := range operators {
				if column := p.Columns[side]; column != nil && run.fits(column.Runs[i]) {
					trace.AddSamples(measured, run.keptOf(column.Runs[i].Value.Samples))
					trace.AddSamples(scaled, p.Compared[side].Runs[i].Value.Samples)
				}
			}
			samples := total.Compared[side].Runs[i].Value.Samples
			for k, whole := range samples {
				if between := max(0, whole-measured[k]); measured[k] > 0 {
					samples[k] *= (scaled[k] + between) / (measured[k] + between)
				}
			}
		}
	}
}
