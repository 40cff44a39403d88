package compare

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// judgeSetup reports what makes the two sides unlike, other than the model.
func (c *comparison) judgeSetup() {
	c.doubtOtherBasis()
	c.findUnlikeFacts()
	c.findUnmeasured()
	c.findUniform()
	c.findDrift()
}

// doubtOtherBasis only warns where the current side alone was measured in a special way. Such a way
// adds cost, so it can make an unchanged row look slower.
func (c *comparison) doubtOtherBasis() {
	basis := c.runs[after][0].Basis
	if c.sameBasis() || basis == "" {
		return
	}
	for _, p := range c.pairs {
		p.excuse(fmt.Sprintf("It is slower, but that may be because only the current side is %s.", result.Code(basis)))
	}
}

func (c *comparison) findUnlikeFacts() {
	a, b := c.res.Baseline.Facts, c.res.Current.Facts
	var changes []string
	for _, key := range slices.Sorted(maps.Keys(a)) {
		switch {
		case !differ(a[key], b[key]):
		case key == trace.FactSoftware:
			c.find(result.UnlikeSoftware, result.Note, nil, "The software stack differs: %s.", difference(a[key], b[key]))
		default:
			changes = append(changes, fmt.Sprintf("%s %s", strings.Trim(result.Code(key), "`"), difference(a[key], b[key])))
		}
	}
	if len(changes) > 0 {
		c.find(result.UnlikeSetup, result.Warn, nil, "The two sides were not set up alike: %s. A difference may come from that and not from the model.", strings.Join(changes, "; "))
	}
}

// difference shows two values without the listed items that they share.
func difference(a, b string) string {
	itemsA, itemsB := strings.Split(a, ", "), strings.Split(b, ", ")
	only := func(items, other []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(other, item) }), ", ")
	}
	if onlyA, onlyB := only(itemsA, itemsB), only(itemsB, itemsA); onlyA != "" && onlyB != "" {
		a, b = onlyA, onlyB
	}
	return fmt.Sprintf("%s against %s", result.Code(a), result.Code(b))
}

// findUnmeasured warns of rows that would gate the build and were not compared.
func (c *comparison) findUnmeasured() {
	if c.policy.TotalsOnly {
		return
	}
	gating := filter(c.pairs, func(p *pair) bool {
		return !p.settings.ignore && p.kind() != trace.Type && p.latest().Better != trace.Neither && (p.settings.level == result.Fail || p.settings.budget != nil)
	})
	var otherWork, otherWay []*pair
	for _, p := range filter(gating, func(p *pair) bool { return p.unlike }) {
		if len(workloadsOf(p.columns[:]...)) > 1 {
			otherWork = append(otherWork, p)
		} else {
			otherWay = append(otherWay, p)
		}
	}
	if len(otherWork) > 0 {
		c.find(result.UnlikeWorkload, result.Note, otherWork, "Not compared, as the two sides did different work: %s.", names(otherWork))
	}
	if len(otherWay) > 0 {
		c.find(result.Unmeasured, result.Warn, otherWay, "Not compared: %s. %s Profile both sides alike.", names(otherWay), otherWay[0].row.Why)
	}
	missing := filter(gating, func(p *pair) bool {
		return p.row.Status == result.Removed && (!c.model || !p.isPart() || p.settings.budget != nil)
	})
	if len(missing) > 0 {
		c.find(result.Unmeasured, result.Warn, missing, "The current side does not measure %s of the baseline: %s.", result.Count(len(missing), "row"), names(missing))
	}
	for _, kind := range [2]trace.Kind{trace.Operator, trace.Kernel} {
		parts := c.ofKind(kind)
		for side, name := range [2]string{"baseline", "current side"} {
			if c.model && len(parts) > 0 && !slices.ContainsFunc(parts, func(p *pair) bool { return p.columns[side] != nil }) {
				c.find(result.Unmeasured, result.Warn, nil, "The %s has no %ss, so none was judged. Profile both sides at the same level.", name, kind)
			}
		}
	}
}

// findUniform notices a slowdown that nearly all operators share.
func (c *comparison) findUniform() {
	const fewest = 2
	mc := c.machines[trace.Operator]
	if c.total == nil || c.total.measure == nil || mc == nil || len(mc.peers) < fewest {
		return
	}
	if status := c.total.row.Status; status != result.Regressed && status != result.Unsure || !c.total.exceeds(c.total.views[0].shift) {
		return
	}
	shift := func(q float64) float64 { return mc.overPeers(q, (*measure).shift) }
	low, middle, high := shift(0.15), shift(0.5), shift(0.85)
	if low < high/2 || middle < c.total.views[0].shift/2 {
		return
	}
	cause := "The machine may be the cause: its load, clock or temperature. To find out, measure the baseline again on this machine, or both sides in turn with `optrace-gate run`."
	if c.policy.Paired {
		cause = "Both sides ran in the same rounds, so the machine is an unlikely cause; look for a changed input size, thread count or build option."
	}
	c.find(result.Uniform, result.Note, nil, "Nearly every operator slowed down alike, by about %s. %s", percent(math.Expm1(middle)), cause)
}

// findDrift notices a device that slows down within its runs. A run's fast end would hide it.
func (c *comparison) findDrift() {
	if c.total == nil || c.total.measure == nil {
		return
	}
	const cure = "The device may be throttling; let it cool, or fix its clock."
	old, now := c.total.drift(before), c.total.drift(after)
	switch {
	case now > 0 && now > 2*old:
		c.find(result.Drift, result.Warn, []*pair{c.total}, "The current side slowed down as it ran: its last inferences took %s longer than its first. %s", percent(math.Expm1(now)), cure)
	case old > 0:
		c.find(result.Drift, result.Note, []*pair{c.total}, "The baseline slowed down as it ran: its last inferences took %s longer than its first. %s", percent(math.Expm1(old)), cure)
	}
}

// drift is how much slower the last third of a side's runs is than the first, as a logarithm.
// It is 0 unless most runs show it beyond their noise and the threshold.
func (p *pair) drift(side int) float64 {
	const fewest, errors = 6, 5
	drifts := p.measure.each(side, func(r reading) float64 {
		if len(r.samples) < fewest {
			return 0
		}
		third := len(r.samples) / 3
		drift := p.measure.log(stat.Median(r.samples[len(r.samples)-third:])) - p.measure.log(stat.Median(r.samples[:third]))
		if drift < errors*r.noise*math.Sqrt(math.Pi/float64(third)) || !p.exceeds(drift) {
			return 0
		}
		return drift
	})
	return stat.Sorted(drifts)[(len(drifts)-1)/2]
}
