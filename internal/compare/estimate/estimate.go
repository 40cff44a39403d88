// Package estimate says how much each row moved between the two sides, and how sure that is.
//
// It reduces each run of a row to a few figures, and compares those in several views: the typical
// time, the mean, and both again with the machine's speed taken out. Runs are the observations, as
// the inferences of one process share most of its noise. Every view is monotone: a slower current
// inference or run never weakens it. So the current side's noise is read only from figures that a
// slower inference leaves alone, such as how operators vary against each other.
//
// It sees only numbers and knows no threshold. docs/statistics.md has the whole rule.
package estimate

import (
	"github.com/optrace-gate/optrace-gate/internal/parallel"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The two sides, as indices.
const (
	before = 0
	after  = 1
)

// SeveralRuns is how many runs a side it takes to measure the noise between runs.
const SeveralRuns = 3

// Kind is a row's place in a model.
type Kind int

// The roles.
const (
	Part Kind = iota
	Sum       // of some of the parts
	Total
)

// Row is the figures of one row.
type Row struct {
	Runs      [2][]trace.Series // one for each run, empty where it lacks the row; nil for a side that does
	Unit      string
	Rate      bool             // higher is better
	Statistic result.Statistic // the only one to look at; empty for the typical figure and the mean
	Kind      Kind
	Members   []int // for a Sum, the indices of its parts
}

// Estimate is what the figures say of a row that both sides have. Sizes are in the row's unit.
type Estimate struct {
	Views []View // the plainest first
	// Steadiest is the view that noise moves least.
	Steadiest View
	// MedianRun compares the means of the median runs, and Gross is the least that the mean can be
	// said to have grown. Neither has a test, or takes the machine's speed out. Nil for a part of a model.
	MedianRun, LeastGrowth *View
	// Noisier compares the spread within runs, and is nil if that is unknown. Steadier compares it
	// the other way round, if it fell.
	Noisier, Steadier *View

	Size            float64  // the baseline's typical figure
	ModelSize       float64  // that of all the parts; 0 for a row that is not among them
	Resolution      float64  // the least change that the timer can show; 0 if it is fine enough
	Runs            int      // of the side that has fewer
	Jitter          *float64 // the baseline's relative deviation from one inference to the next
	Between         float64  // the same of its typical figure, from one run to the next
	BetweenAdjusted *float64 // Between, with the machine's speed taken out; nil where that is not known
	Dropouts        bool     // the current side reports 0 where the baseline never did
	// Drift is, for a total, how much slower each side's runs end than they begin, as a logarithm.
	// It is 0 unless most runs show it beyond their noise.
	Drift [2]float64
}

// BetterAsMeasured reports whether the row gained at all in its plainest view, which leaves the
// machine's speed in.
func (e *Estimate) BetterAsMeasured() bool { return e.Views[0].Shift < 0 }

// Model estimates the rows of a model, which share a machine. paired says that the k-th runs of
// both sides come from one round. A row that a side lacks has a nil estimate.
func Model(rows []Row, paired bool) ([]*Estimate, Machine) {
	measures := parallel.Map(rows, newRowStats)
	mc := machineOfModel(measures)
	sizes := map[string]float64{}
	for _, m := range measures {
		if m.Kind == Part && len(m.runs[before]) > 0 {
			sizes[m.Unit] += m.size(mc.Busy)
		}
	}
	return parallel.Map(measures, func(m *rowStats) *Estimate {
		e := m.estimate(mc, paired)
		if e != nil && m.Kind != Total {
			e.ModelSize = sizes[m.Unit]
		}
		return e
	}), mc.Machine
}

// Suite estimates independent benchmarks. They add up to nothing, but are taken to be about as
// noisy as each other.
func Suite(rows []Row, paired bool) []*Estimate {
	measures := parallel.Map(rows, newRowStats)
	floor := suiteVariance(measures)
	return parallel.Map(measures, func(m *rowStats) *Estimate { return m.estimate(machineOfRow(m, floor), paired) })
}

// Metrics estimates rows that have nothing to do with each other.
func Metrics(rows []Row, paired bool) []*Estimate {
	return parallel.Map(rows, func(row Row) *Estimate {
		m := newRowStats(row)
		return m.estimate(machineOfRow(m, 0), paired)
	})
}

func (m *rowStats) estimate(mc *machine, paired bool) *Estimate {
	if !m.onBothSides() {
		return nil
	}
	e := &Estimate{
		Size: m.size(mc.Busy), Resolution: m.resolution(mc.Busy), Runs: m.minRuns(),
		Between: deviation(m.runs.each(before, typical(mc.Busy))), Dropouts: m.hasDropouts(),
	}
	if m.hasVariance() {
		e.Jitter = new(m.runs.variation(jitterOf))
	}
	if m.Kind == Total {
		e.Drift = [2]float64{m.drift(before), m.drift(after)}
	}
	l := viewMaker{m, mc, paired}
	calm := mc.withoutPreemption(m, false)
	e.Views, e.Steadiest = l.views(calm)
	if !l.isPart() {
		means := calm.levels(meanOf).withoutOutlierRuns(true)
		median := l.medianRun(means)
		e.MedianRun, e.LeastGrowth = &median, new(l.leastGrowth(means, median))
	}
	if adjusted := e.Steadiest.Adjusted; adjusted == result.Machine || adjusted == result.Peers {
		e.BetweenAdjusted = new(min(e.Between, e.Steadiest.scatter))
	}
	if e.Noisier = l.spread(before, after); e.Noisier != nil && e.Noisier.Current < e.Noisier.Baseline {
		e.Steadier = l.spread(after, before)
	}
	return e
}
