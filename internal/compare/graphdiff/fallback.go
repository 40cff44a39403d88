package graphdiff

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// device returns the device that ran a row on one side, or "" if it is unknown. It is the CPU if any
// run used the CPU.
func device(p *match.Pair, side int) trace.Device {
	if p.Columns[side] == nil {
		return ""
	}
	if slices.ContainsFunc(p.Columns[side].Runs, func(row *trace.Row) bool { return row != nil && row.Device == trace.CPU }) {
		return trace.CPU
	}
	return p.Columns[side].Device
}

func accelerated(p *match.Pair, side int) bool {
	return device(p, side) != "" && device(p, side) != trace.CPU
}

// LeftAccelerator reports whether the baseline used an accelerator and the current side the CPU alone.
func LeftAccelerator(pairs []*match.Pair) bool {
	return slices.ContainsFunc(pairs, func(p *match.Pair) bool { return accelerated(p, before) }) &&
		!slices.ContainsFunc(pairs, func(p *match.Pair) bool { return accelerated(p, after) }) &&
		slices.ContainsFunc(pairs, func(p *match.Pair) bool { return device(p, after) == trace.CPU })
}

// MorePartitions reports whether the model runs in more accelerator partitions than it did.
func MorePartitions(sides match.Sides) bool {
	var most [2]int
	for side, runs := range sides {
		for _, run := range runs {
			most[side] = max(most[side], run.Partitions)
		}
	}
	return most[before] > 0 && most[after] > most[before]
}

// fallback finds operators that moved from an accelerator to the CPU. An operator that came out of an
// opaque partition has no baseline row, so it shows as a new CPU operator where the partition was
// split.
func (g *graph) fallback() Change {
	moved := slice.Where(g.matched, func(p *match.Pair) bool { return accelerated(p, before) && device(p, after) == trace.CPU })
	left, wasOnCPU := map[int]bool{}, map[string]int{}
	for _, p := range g.removed {
		if left[p.Place] = left[p.Place] || accelerated(p, before); device(p, before) == trace.CPU {
			wasOnCPU[p.Latest().Type]++
		}
	}
	cut := MorePartitions(g.Sides) && slices.ContainsFunc(g.all, func(p *match.Pair) bool { return p.Columns[before] != nil && p.Columns[before].Is(trace.Opaque) })
	for _, p := range g.added {
		if device(p, after) != trace.CPU || converts(p) || !left[p.Place] && !cut {
			continue
		}
		if wasOnCPU[p.Latest().Type]--; wasOnCPU[p.Latest().Type] < 0 {
			moved = append(moved, p)
		}
	}
	return Change{Kind: result.Fallback, Rows: moved}
}

// vanished finds operators that disappeared, with no replacement, from a trace that cannot show the
// CPU. The trace then looks faster, although the model may be slower.
func (g *graph) vanished() Change {
	const replacementShare = 0.25 // new operators replace removed ones if they take this share of their time
	if !g.Sides[after][0].AcceleratorOnly || !g.SameBasis() {
		return Change{}
	}
	balance := map[int]float64{}
	for _, p := range g.added {
		if !converts(p) && !p.Is(trace.Boundary) {
			balance[p.Place] += g.share(after, p)
		}
	}
	removed := slice.Where(g.removed, func(p *match.Pair) bool { return !converts(p) && device(p, before) != trace.CPU })
	for _, p := range removed {
		balance[p.Place] -= replacementShare * g.share(before, p)
	}
	vanished := slice.Where(removed, func(p *match.Pair) bool { return balance[p.Place] < 0 })
	return Change{Kind: result.Vanished, Rows: vanished, Share: g.share(before, vanished...)}
}
