package compare

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// on is the device that ran the row on one side: the CPU if any run used that, or empty.
func (p *pair) on(side int) trace.Device {
	if p.columns[side] == nil {
		return ""
	}
	if slices.ContainsFunc(p.columns[side].Runs, func(row *trace.Row) bool { return row != nil && row.Device == trace.CPU }) {
		return trace.CPU
	}
	return p.columns[side].Device
}

func isAccelerator(device trace.Device) bool { return device != "" && device != trace.CPU }

func (c *comparison) accelerated(side int) bool {
	return slices.ContainsFunc(c.pairs, func(p *pair) bool { return isAccelerator(p.on(side)) })
}

func (c *comparison) partitionsGrew() bool {
	return c.res.Baseline.Partitions > 0 && c.res.Current.Partitions > c.res.Baseline.Partitions
}

func (c *comparison) findPartitions() {
	if c.partitionsGrew() {
		c.find(result.MorePartitions, result.Warn, nil, "The model runs in %d accelerator partitions, up from %d. Each cut costs a round trip; look for an operator that the accelerator refuses.",
			c.res.Current.Partitions, c.res.Baseline.Partitions)
	}
}

// findFallback finds operators that left an accelerator for the CPU. One that came out of an opaque
// partition has no earlier row, and shows as a new CPU operator where the partition was cut.
func (c *comparison) findFallback(g *graphChange) {
	const cure = "Check why the accelerator refuses that type, shape or precision."
	moved := filter(g.matched, func(p *pair) bool { return isAccelerator(p.on(before)) && p.on(after) == trace.CPU })
	left, wasOnCPU := map[int]bool{}, map[string]int{}
	for _, p := range g.removed {
		if left[p.place] = left[p.place] || isAccelerator(p.on(before)); p.on(before) == trace.CPU {
			wasOnCPU[p.row.Type]++
		}
	}
	opaque := slices.ContainsFunc(g.all, func(p *pair) bool { return p.columns[before] != nil && p.columns[before].Opaque })
	for _, p := range g.added {
		if p.on(after) != trace.CPU || p.converts() || !left[p.place] && (!opaque || !c.partitionsGrew()) {
			continue
		}
		if wasOnCPU[p.row.Type]--; wasOnCPU[p.row.Type] < 0 {
			moved = append(moved, p)
		}
	}
	if len(moved) > 0 {
		c.find(result.Fallback, result.Fail, moved, "%s moved from the accelerator to the CPU: %s. %s", result.Count(len(moved), string(g.kind)), names(moved), cure)
	}
}

// isBoundary reports whether the row is a pseudo-operator at an end of a partition.
func (p *pair) isBoundary() bool { return p.row.Name == "Input" || p.row.Name == "Output" }

// findVanished finds operators that left a trace which cannot show the CPU, with nothing in their
// place. The trace then looks faster, though the model may be slower.
func (c *comparison) findVanished(g *graphChange) {
	const standIn = 0.25 // of the removed time, that new operators must have to have replaced it
	if !c.runs[after][0].AcceleratorOnly || !c.sameBasis() {
		return
	}
	balance := map[int]float64{}
	for _, p := range g.added {
		if !p.converts() && !p.isBoundary() {
			balance[p.place] += g.share(after, p)
		}
	}
	removed := filter(g.removed, func(p *pair) bool { return !p.converts() && p.on(before) != trace.CPU })
	for _, p := range removed {
		balance[p.place] -= standIn * g.share(before, p)
	}
	vanished := filter(removed, func(p *pair) bool { return balance[p.place] < 0 })
	share := g.share(before, vanished...)
	if len(vanished) == 0 || share < c.policy.MinShare && !c.partitionsGrew() {
		return
	}
	level, sign := result.Warn, "This may be a hidden fallback to the CPU, which the trace cannot show"
	if c.partitionsGrew() {
		level, sign = result.Fail, "The partitions also grew, so this is probably a hidden fallback to the CPU"
	}
	if c.find(result.Vanished, level, vanished, "%s vanished from the trace with no replacement: %s, %s of the model. %s; check the latency from end to end.",
		result.Count(len(vanished), string(g.kind)), names(vanished), percent(share), sign) == "" {
		return
	}
	// A gain that is far larger than what vanished is a gain all the same.
	if total := c.total; total != nil && total.measure != nil && total.change(total.views[0].shift)+share > -trifle {
		if c.hiddenWork = true; total.row.Status == result.Improved {
			total.row.Status, total.row.Why = result.OK, "It is lower because operators vanished from the trace, which is no proof of a speed-up."
		}
	}
}
