package cases

import (
	"cmp"
	"maps"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// part is one case of one session.
type part struct {
	*trace.Run
	session       *trace.Run
	label         string
	graph, family *graph
	readsPrompt   bool // it has no phase of its own, but another session decodes with its graph
	pooled        bool // its shapes are too many to be judged apart
}

// workload is the runs of one case on one side.
type workload struct {
	parts []*part
	label string // empty unless all parts have it
}

func newWorkload(parts []*part) *workload {
	w := &workload{parts: parts}
	if allEqual(slice.Map(parts, func(p *part) string { return p.label })) {
		w.label = parts[0].label
	}
	return w
}

func (w *workload) first() *part { return w.parts[0] }

// runs is nil for a nil workload.
func (w *workload) runs() []*trace.Run {
	if w == nil {
		return nil
	}
	return slice.Map(w.parts, func(p *part) *trace.Run { return p.Run })
}

// warmestRuns leaves out the runs that are only the first inference of a process, unless all are.
func (w *workload) warmestRuns() (runs []*trace.Run, cold bool) {
	warm := slice.Where(w.parts, func(p *part) bool {
		return len(p.session.Cases) == 0 || p.Run != p.session.Cases[0] || p.Warmup+p.Inferences > 1
	})
	if len(warm) == 0 {
		return w.runs(), true
	}
	return (&workload{parts: warm}).runs(), false
}

// gather returns the workloads of each side, in order of first appearance.
func gather(sides ...[]*trace.Run) [][]*workload {
	graphs, parts := newGraphs(), make([][]*part, len(sides))
	for side, sessions := range sides {
		for i, label := range labelsOf(sessions) {
			for _, run := range sessions[i].Parts() {
				g := graphs.of(run)
				parts[side] = append(parts[side], &part{Run: run, session: sessions[i], label: label, graph: g, family: g.family})
			}
		}
	}
	markPromptReaders(slices.Concat(parts...))
	poolShapes(parts)
	return splitByLabel(slice.Map(parts, byContent))
}

// markPromptReaders finds the prefill sessions of models that have one session for each phase.
func markPromptReaders(parts []*part) {
	decoders := map[*graph]bool{}
	for _, p := range slice.Where(parts, func(p *part) bool { return p.Case.Phase == trace.Decode }) {
		decoders[p.family] = true
	}
	for _, p := range parts {
		for decoder := range decoders {
			p.readsPrompt = p.readsPrompt || p.Case.Phase == "" && p.family.mutualOverlap(decoder).names >= related
		}
	}
}

// phase is the phase that the case is named after.
func (w *workload) phase() string {
	if w.first().readsPrompt {
		return string(trace.Prefill)
	}
	return string(w.first().Case.Phase)
}

// content is what all runs of a case have in common.
type content struct {
	family *graph
	phase  trace.Phase
	input  string
}

func (p *part) content() content {
	if p.pooled {
		return content{p.family, p.Case.Phase, ""}
	}
	return content{p.family, p.Case.Phase, p.Case.Input}
}

// byContent groups the parts that ran one graph on one input. Models of different widths can share
// all their names, so the operators' shapes and the weights must agree too.
func byContent(parts []*part) []*workload {
	var all [][]*part
	for _, same := range slice.GroupBy(parts, (*part).content) {
		var models [][]*part
		for _, p := range same {
			i := slices.IndexFunc(models, func(model []*part) bool { return model[0].sameModel(p) })
			if i < 0 {
				i, models = len(models), append(models, nil)
			}
			models[i] = append(models[i], p)
		}
		all = append(all, models...)
	}
	return slice.Map(all, newWorkload)
}

func (p *part) sameModel(other *part) bool {
	sameInput := p.graph.run.Case.Input == other.graph.run.Case.Input
	return p.graph.sameWeights(other.graph) && (!sameInput || p.graph.mutualOverlap(other.graph).shapes >= sameGraph)
}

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
// a.json and b.json. They do if each has several runs. Against another side, that must have at least
// one of the labels. It is then also enough that its graphs tell them apart, or that they differ
// clearly in speed on both sides.
func hasSessions(w *workload, side int, sides [][]*workload) bool {
	groups := w.byLabel()
	if len(groups) == 1 || len(sides) == 1 {
		return len(groups) > 1 && repeatsEach(groups)
	}
	labels := slice.Map(groups, func(parts []*part) string { return parts[0].label })
	others := slice.Where(sides[1-side], func(other *workload) bool {
		return other.first().Case.Phase == w.first().Case.Phase && slices.ContainsFunc(other.parts, func(p *part) bool { return slices.Contains(labels, p.label) })
	})
	theirs := (&workload{parts: slices.Concat(slice.Map(others, func(other *workload) []*part { return other.parts })...)}).byLabel()
	toldApart := len(theirs) > 1 && !slices.ContainsFunc(others, func(other *workload) bool { return other.label == "" })
	return len(theirs) > 0 && (repeatsEach(groups) || toldApart || len(theirs) > 1 && repeatsEach(theirs) || differInSpeed(groups, theirs))
}

func repeatsEach(groups [][]*part) bool {
	return !slices.ContainsFunc(groups, func(parts []*part) bool { return len(parts) == 1 || parts[0].label == "" })
}

// differInSpeed reports whether both sides have the same labels, and one label is far slower than
// another on both.
func differInSpeed(ours, theirs [][]*part) bool {
	const factor = 1.5
	var times [2]map[string]float64
	for side, groups := range [2][][]*part{ours, theirs} {
		times[side] = map[string]float64{}
		for _, parts := range groups {
			times[side][parts[0].label] = stat.Median(slice.Map(parts, func(p *part) float64 { return typicalTime(p.Run) }))
		}
	}
	labels := slices.Sorted(maps.Keys(times[0]))
	if !slices.Equal(labels, slices.Sorted(maps.Keys(times[1]))) {
		return false
	}
	return slices.ContainsFunc(labels, func(slow string) bool {
		return slices.ContainsFunc(labels, func(fast string) bool {
			return times[0][slow] > factor*times[0][fast] && times[1][slow] > factor*times[1][fast]
		})
	})
}

// typicalTime is that of an inference or, in a summary, the figure of its first row.
func typicalTime(run *trace.Run) float64 {
	if totals := run.InferenceTotals(); len(totals) > 0 {
		return stat.Median(totals)
	}
	series, _ := cmp.Or(run.Total(), run.Rows[0]).Shown()
	return series.Mean()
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
