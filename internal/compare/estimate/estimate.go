// Package estimate says how much each row moved between the two sides, and how sure that is. It sees
// only numbers and knows no threshold.
//
// Each run of a row is reduced to a few statistics (runstats.go). The heaviest operators, called the
// peers, show whether the machine was busy and how its speed changed (machine.go, preemption.go). The
// two sides are then compared in several views: the typical time, the mean, and both again with the
// machine's speed taken out (viewmaker.go). The observations of each test are runs, not inferences,
// because the inferences of one process share most of their noise.
//
// Every view is monotone: making a current inference or run slower never weakens it. The current side's
// noise is therefore taken only from figures that a slower inference does not change, such as how
// operators vary against each other. docs/reference/verdict.md has the whole rule.
package estimate

import (
	"github.com/optrace-gate/optrace-gate/internal/parallel"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The indices of the baseline and the current side.
const before, after = 0, 1

// SeveralRuns is the number of runs per side that it takes to measure the noise between runs.
const SeveralRuns = 3

// SeveralInferences is the number of inferences that a run needs to show how noisy they are.
const SeveralInferences = 4

// Kind is a row's place in a model: an operator or kernel, a sum of some of those, or the total.
type Kind int

// The kinds.
const (
	Part Kind = iota
	Sum       // of some of the parts
	Total
)

// Row is the figures of one row.
type Row struct {
	Runs      [2][]trace.Series // one for each run, empty where the run lacks the row; nil if the whole side lacks it
	Measure   trace.Measure
	Unit      string
	Rate      bool             // higher is better
	Statistic result.Statistic // the only statistic to compare; if empty, the typical time and the mean
	Kind      Kind
	Members   []int // for a Sum, the indices of its parts
	NoSpread  bool  // its spread is not wanted
	// OtherOverhead marks a total whose graph was rewritten, or whose input changed. The time between its
	// operators then changes for reasons of its own, and says nothing about the machine's speed.
	OtherOverhead bool
	// AmongCases marks a row of one case among several. Its runs are often short, and there are many
	// such rows, so some will seem much steadier than they are.
	AmongCases bool
	// KnownJitter is the Machine.Jitter that other cases have shown, or 0. It decides along with the
	// row's own whether the machine is busy, and replaces that of a run with few inferences.
	KnownJitter float64
	// Known is the noise between runs that a history has shown. knownVariance says when it counts.
	Known trace.RunNoise
}

// Estimate describes the change in a row that both sides have. Sizes are in the row's unit.
type Estimate struct {
	Views []View // those without adjustments come first
	// Steadiest is the view that is least affected by noise.
	Steadiest View
	// MedianRun compares the means of each side's median run. LeastGrowth is a lower bound on how much
	// the mean grew. Neither has a test or takes the machine's speed out, and both are nil for a part
	// of a model. The ceiling is checked against them.
	MedianRun, LeastGrowth *View
	// Noisier compares the spread within runs, and is nil if that is unknown. Steadier is the reverse
	// comparison, and is set only if the spread fell.
	Noisier, Steadier *View

	Size            float64  // the baseline's typical figure
	ModelSize       float64  // the summed Size of all the parts; 0 for a row that is not a part
	Resolution      float64  // the least change that the timer can show; 0 if it is fine enough
	Runs            int      // the number of runs on the side that has fewer
	Jitter          *float64 // the baseline's relative deviation from one inference to the next
	Between         float64  // the relative deviation of its typical figure from one run to the next
	BetweenAdjusted *float64 // Between, with the machine's speed taken out; nil where that is not known
	Dropouts        bool     // the current side reports 0 where the baseline never did
	// Drift is set for a total. It is the logarithm of how much slower each side's runs are at their
	// end than at their start, and 0 unless most runs show that beyond their noise.
	Drift [2]float64
}

// BetterAsMeasured reports whether the row got faster at all before the machine's speed is taken out.
func (e *Estimate) BetterAsMeasured() bool { return e.Views[0].Shift < 0 }

// Model estimates the rows of a model, which share a machine. paired says that the k-th runs of
// both sides come from one round. A row that a side lacks has a nil estimate.
func Model(rows []Row, paired bool) ([]*Estimate, Machine) {
	stats := parallel.Map(rows, newRowStats)
	learnSums(stats)
	nm := noiseModelOfModel(stats)
	sizes := map[string]float64{}
	for _, m := range stats {
		if m.Kind == Part && len(m.runs[before]) > 0 {
			sizes[m.Unit] += m.size(nm.Busy)
		}
	}
	return parallel.Map(stats, func(m *rowStats) *Estimate {
		e := m.estimate(nm, paired)
		if e != nil && m.Kind != Total {
			e.ModelSize = sizes[m.Unit]
		}
		return e
	}), nm.Machine
}

// Suite estimates independent benchmarks. They add up to nothing, but are taken to be about as
// noisy as each other.
func Suite(rows []Row, paired bool) []*Estimate {
	stats := parallel.Map(rows, newRowStats)
	floor := suiteVariance(stats)
	return parallel.Map(stats, func(m *rowStats) *Estimate { return m.estimate(noiseModelOfRow(m, floor), paired) })
}

// Metrics estimates rows that have nothing to do with each other.
func Metrics(rows []Row, paired bool) []*Estimate {
	return parallel.Map(rows, func(row Row) *Estimate {
		m := newRowStats(row)
		return m.estimate(noiseModelOfRow(m, 0), paired)
	})
}

func (m *rowStats) estimate(nm *noiseModel, paired bool) *Estimate {
	if !m.onBothSides() {
		return nil
	}
	e := &Estimate{
		Size: m.size(nm.Busy), Resolution: m.resolution(nm.Busy), Runs: m.minRuns(),
		Between: stat.StdDev(m.runs.each(before, typical(nm.Busy))), Dropouts: m.hasDropouts(),
	}
	if m.hasVariance() {
		e.Jitter = new(m.runs.variation(jitterOf))
	}
	if m.Kind == Total {
		e.Drift = [2]float64{m.drift(before), m.drift(after)}
	}
	vm := viewMaker{rowStats: m, noiseModel: nm, paired: paired}
	clean := nm.withoutPreemption(m, false)
	e.Views, e.Steadiest = vm.views(clean)
	if !vm.isPart() {
		means := clean.logFigures(meanOf).withoutOutlierRuns(true)
		median := vm.medianRun(means)
		e.MedianRun, e.LeastGrowth = &median, new(vm.leastGrowth(means, median))
	}
	if adjusted := e.Steadiest.Adjusted; adjusted == result.Machine || adjusted == result.Peers {
		e.BetweenAdjusted = new(min(e.Between, e.Steadiest.scatter))
	}
	if e.Noisier = vm.spread(before, after); e.Noisier != nil && e.Noisier.Current < e.Noisier.Baseline {
		e.Steadier = vm.spread(after, before)
	}
	return e
}
