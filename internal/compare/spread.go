package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/stat"
)

const (
	// fewestForSpread is how many samples a run needs for its spread to be compared.
	fewestForSpread = 5
	// A spread counts once it is this much of the row's own time, and has grown by this much of
	// min-share: jitter from 0.1% to 0.3% troubles no one.
	spreadOfRow   = 0.02
	spreadOfFloor = 0.2
	// leastSpread, of the row's time, keeps a ratio to next to nothing meaningful.
	leastSpread = 0.001
	// spreadEfficiency is what trimming leaves of the samples' degrees of freedom.
	spreadEfficiency = 0.7
)

// spreadOf is negative for too few samples.
func spreadOf(sorted []float64) float64 {
	if len(sorted) < fewestForSpread {
		return -1
	}
	return stat.TrimmedDeviation(sorted)
}

// sideSpread is the spread of each run of a side, in order of size, and their degrees of freedom.
type sideSpread struct {
	runs []float64
	df   float64
}

func (m *measure) spreadOf(side int) (s sideSpread) {
	for _, r := range m.sides[side] {
		if r.spread >= 0 && r.n >= fewestForSpread {
			// A timer shows no spread below half a tick, whatever there is.
			s.runs, s.df = append(s.runs, max(r.spread, m.tick/2, leastSpread*m.size(side))), s.df+spreadEfficiency*float64(r.n-1)
		}
	}
	slices.Sort(s.runs)
	return s
}

// judgeSpread compares how much a row varies from one inference to the next.
func (c *comparison) judgeSpread(p *pair) {
	m, row := p.measure, p.row
	a, b := m.spreadOf(before), m.spreadOf(after)
	if p.settings.variance == result.Off || len(a.runs) == 0 || len(b.runs) == 0 {
		return
	}
	row.Spread = result.Steady
	if m.size(before) > 0 {
		row.SpreadChange = new(stat.Quantile(b.runs, 0.5) / stat.Quantile(a.runs, 0.5))
	}
	switch {
	case m.size(before) == 0 || m.size(after) == 0: // a row that did not run had no spread to keep
	case c.spreadGrew(p, a, b, after):
		row.Spread, row.Level = result.Noisier, worse(row.Level, p.settings.variance)
		row.Why += fmt.Sprintf(" Its spread is more than %g times what it was.", p.settings.varianceThreshold)
	case c.spreadGrew(p, b, a, before):
		row.Spread = result.Steadier
	}
}

// spreadGrew reports whether the spread on one side is clearly larger than on the other.
// The row must have run on both.
func (c *comparison) spreadGrew(p *pair, from, to sideSpread, toSide int) bool {
	m := p.measure
	small, large := stat.Quantile(from.runs, 0.5), stat.Quantile(to.runs, 0.5)
	size := m.size(toSide)
	// A row that takes twice as long varies twice as much, and is no noisier for that.
	scale := max(1, size/m.size(1-toSide))
	switch {
	case large <= small*scale*p.settings.varianceThreshold,
		large < spreadOfRow*size,
		size+large < p.settings.minShare*c.modelSize(p),
		large-small <= max(m.tick, spreadOfFloor*p.settings.minShare*c.modelSize(p)),
		p.belowMinDelta(large - small),
		// With several runs, most of one side's must be noisier than nearly all of the other's.
		stat.Quantile(to.runs, 0.25) <= scale*stat.Quantile(from.runs, 0.9)*math.Sqrt(p.settings.varianceThreshold):
		return false
	}
	growth := large / small / scale
	return stat.TailF(growth*growth, to.df, from.df) < p.alpha
}

// slowTail is the change of the mean, without the worst sample of a run and the worst of several
// runs, for a row that was steady in the baseline. It shows what the levels are made to resist.
func (c *comparison) slowTail(p *pair) (v view, found bool) {
	const deviations = 3
	m := p.measure
	if m.quantile == 0 || c.machineOf(p).jitter[before] > quietJitter {
		return v, false
	}
	var bulk [2]float64
	for side := range bulk {
		runs := stat.Sorted(m.each(side, func(r reading) float64 { return r.bulk }))
		if len(runs) >= severalRuns {
			runs = runs[:len(runs)-1]
		}
		bulk[side] = m.log(stat.Mean(runs))
	}
	v = p.views[0]
	v.shift = bulk[after] - bulk[before]
	v.margin = max(v.margin, math.Abs(v.shift))
	if total := c.total; total != nil && p != total && total.row.Status == result.Unsure && v.shift < 1.5*total.chosen.shift {
		return v, false // the whole model has it, and says so once
	}
	unsteady := max(m.variation(before, jitterOf), bulk[before]-typical(m.each(before, middleOf)))
	return v, v.shift-p.views[0].shift > max(nearSpeed, deviations*unsteady)
}
