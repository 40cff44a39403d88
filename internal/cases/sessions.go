package cases

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// splitByLabel parts the workloads in which only the files' names tell several sessions apart.
func splitByLabel(sides [][]*workload) [][]*workload {
	out := make([][]*workload, len(sides))
	for side, workloads := range sides {
		for _, w := range workloads {
			if w.first().Independent || !hasSessions(w, side, sides) {
				out[side] = append(out[side], w)
				continue
			}
			out[side] = append(out[side], slice.Map(w.byLabel(), newWorkload)...)
		}
	}
	return out
}

func (w *workload) byLabel() [][]*part {
	return slice.GroupBy(w.parts, func(p *part) string { return p.label })
}

// hasSessions reports whether the labels within a workload name sessions, and not just runs such as
// a.json and b.json. On a single side they do if each has several runs.
//
// Of two sides, the other must have one of the labels, and the baseline must have several. It is then
// also enough that the labels are different words, or that the other side's graphs tell them apart.
func hasSessions(w *workload, side int, sides [][]*workload) bool {
	groups := w.byLabel()
	if len(groups) == 1 || len(sides) == 1 {
		return len(groups) > 1 && repeatsEach(groups)
	}
	labels := labelsIn(groups)
	others := slice.Where(sides[1-side], func(other *workload) bool {
		return other.first().Case.Phase == w.first().Case.Phase && slices.ContainsFunc(other.parts, func(p *part) bool { return slices.Contains(labels, p.label) })
	})
	theirs := (&workload{parts: slices.Concat(slice.Map(others, func(other *workload) []*part { return other.parts })...)}).byLabel()
	toldApart := len(theirs) > 1 && !slices.ContainsFunc(others, func(other *workload) bool { return other.label == "" })
	if len(theirs) == 0 || side == after && len(theirs) == 1 {
		return false
	}
	named := func(groups [][]*part) bool {
		return len(groups) > 1 && (repeatsEach(groups) || areWords(labelsIn(groups)))
	}
	return named(groups) || named(theirs) || toldApart
}

func labelsIn(groups [][]*part) []string {
	return slice.Map(groups, func(parts []*part) string { return parts[0].label })
}

func repeatsEach(groups [][]*part) bool {
	return !slices.ContainsFunc(groups, func(parts []*part) bool { return len(parts) == 1 || parts[0].label == "" })
}

// Sessions groups a side's runs so that each group holds the repeats of one model or session, in order.
func Sessions(runs []*trace.Run) [][]*trace.Run {
	if AnyUnsplit(runs) {
		return [][]*trace.Run{runs}
	}
	leader := map[*trace.Run]*trace.Run{} // a run points at another of its group, except for one
	find := func(run *trace.Run) *trace.Run {
		for leader[run] != nil {
			run = leader[run]
		}
		return run
	}
	for _, w := range gather(runs)[0] {
		for _, p := range w.parts {
			if own, first := find(p.session), find(w.first().session); own != first {
				leader[own] = first
			}
		}
	}
	return slice.GroupBy(runs, find)
}
