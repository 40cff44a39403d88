// Package compare judges the current runs against the baseline's. It matches the rows of the two
// sides, reduces each run of a row to a level, looks at the change in one to three views, decides
// the row's status, and then adds what the graph and the set-up show. docs/statistics.md gives the
// reasons; no renderer decides anything after it.
package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// comparison is the state of one call of Compare.
type comparison struct {
	policy    Policy
	runs      [2][]*trace.Run
	model     bool // the rows add up to a model
	pairs     []*pair
	total     *pair // nil if neither side has one
	machines  map[trace.Kind]*machine
	sizes     map[sizeKey]float64
	criticals stat.Criticals
	res       *result.Result
	// hiddenWork says that the total may have fallen only because work left the trace.
	hiddenWork bool
}

// Compare judges two sides of warm runs, and changes neither. An error means that they could not be judged.
func Compare(baseline, current []*trace.Run, policy Policy) (*result.Result, error) {
	c, err := prepare(baseline, current, policy)
	if err != nil {
		return nil, err
	}
	for _, p := range c.pairs {
		if p.measure != nil {
			c.decide(p)
		}
	}
	c.nameDrivers()
	c.noteRestated()
	c.judgeGraph()
	c.judgeSetup()
	for _, p := range c.pairs {
		if p.measure != nil {
			c.judgeSpread(p)
		}
	}
	if err := c.judgeBudgets(); err != nil {
		return nil, err
	}
	c.conclude()
	return c.res, nil
}

// prepare does all that comes before a decision: it matches, describes and measures the rows.
func prepare(baseline, current []*trace.Run, policy Policy) (*comparison, error) {
	c := &comparison{policy: policy, runs: [2][]*trace.Run{baseline, current}, criticals: stat.Criticals{}, res: result.New(result.Passed)}
	if err := c.checkRuns(); err != nil {
		return nil, err
	}
	c.res.Baseline, c.res.Current, c.res.Settings = describeSide(baseline), describeSide(current), &c.policy.Settings
	c.model = !c.res.Baseline.Independent && !c.res.Current.Independent
	c.res.Warnings = inputWarnings(slices.Concat(baseline, current))
	c.pairRows()
	c.describeRows()
	if err := c.checkCommonGround(); err != nil {
		return nil, err
	}
	c.studyMachines()
	c.findSizes()
	// An ignored row has had its say about the machine, and has none in the verdict.
	for _, p := range c.pairs {
		if p.row.Status == result.Ignored {
			p.measure = nil
		}
	}
	c.shareAlpha()
	return c, nil
}

func (c *comparison) pairRows() {
	sides := [2][]*trace.Column{trace.Columns(c.runs[before]), trace.Columns(c.runs[after])}
	if c.model {
		sides = withTotals(sides, c.sameFormat() || !c.sameBasis())
	}
	c.pairs = match(c.inComparableOrder(sides), c.policy.Rename, c.model)
	if len(c.pairs) > 0 && c.pairs[0].kind() == trace.Total {
		c.total = c.pairs[0]
	}
	rules := newRulebook(c.policy)
	for _, p := range c.pairs {
		p.settings = rules.settingsFor(p)
	}
	if c.model {
		if c.ordered() {
			foldFusions(c.pairs)
		}
		for _, p := range typePairs(c.pairs) {
			p.settings = rules.settingsFor(p)
			c.pairs = append(c.pairs, p)
		}
	}
	c.res.Warnings = append(c.res.Warnings, rules.idleWarnings(sides[before])...)
}

// ordered reports whether both sides list their operators as they ran. A trace with a basis of its
// own is a summary, sorted by name or size.
func (c *comparison) ordered() bool {
	return c.runs[before][0].Basis == "" && c.runs[after][0].Basis == ""
}

// inComparableOrder lists rows without an execution order by size, so that repeats pair by rank.
func (c *comparison) inComparableOrder(sides [2][]*trace.Column) [2][]*trace.Column {
	if c.ordered() {
		return sides
	}
	size := func(c *trace.Column) float64 { return seriesOf(c.Row, !c.Cycles.Empty()).Describe().Mean }
	for side, columns := range sides {
		sides[side] = slices.SortedStableFunc(slices.Values(columns), func(a, b *trace.Column) int { return cmp.Compare(size(b), size(a)) })
	}
	return sides
}

func (c *comparison) sameFormat() bool { return c.res.Baseline.Format == c.res.Current.Format }

func (c *comparison) sameBasis() bool { return c.runs[before][0].Basis == c.runs[after][0].Basis }

func (c *comparison) studyMachines() {
	c.machines = map[trace.Kind]*machine{trace.Metric: {}}
	if !c.model {
		return
	}
	c.machines[trace.Operator] = c.studyMachine(trace.Operator, c.total)
	c.machines[trace.Kernel] = c.studyMachine(trace.Kernel, nil)
}

func (c *comparison) ofKind(kind trace.Kind) []*pair {
	return filter(c.pairs, func(p *pair) bool { return p.kind() == kind })
}

func (c *comparison) operators() []*pair { return c.ofKind(trace.Operator) }

// machineOf returns the machine that a row is set against; for a metric, one that knows nothing.
func (c *comparison) machineOf(p *pair) *machine {
	return cmp.Or(c.machines[partKind(p.kind())], c.machines[trace.Metric])
}

// partKind is the kind of row that the total and the types are made of; any other kind stays.
func partKind(kind trace.Kind) trace.Kind {
	if kind == trace.Total || kind == trace.Type {
		return trace.Operator
	}
	return kind
}

type sizeKey struct {
	kind   trace.Kind
	cycles bool
}

// findSizes sums the baseline's operators, and its kernels, in each unit.
func (c *comparison) findSizes() {
	c.sizes = map[sizeKey]float64{}
	for _, p := range c.pairs {
		if c.model && p.isPart() && p.fusedIn == nil {
			for _, cycles := range [2]bool{false, true} {
				c.sizes[sizeKey{p.kind(), cycles}] += p.sizeIn(before, cycles)
			}
		}
	}
}

// sizeIn is a row's typical value on one side, or 0 if that side lacks it in that unit.
func (p *pair) sizeIn(side int, cycles bool) float64 {
	column := p.judged[side]
	switch {
	case column == nil || !has(column, cycles, true):
		return 0
	case p.measure != nil && p.measure.cycles == cycles:
		return p.measure.size(side)
	case p.measure != nil:
		sum, _ := pooled(column, cycles)
		return sum.Mean
	}
	return newMeasure([2]*trace.Column{column, column}, cycles).size(side)
}

// modelSize is what min-share is a share of, or 0 for a row that it does not apply to.
func (c *comparison) modelSize(p *pair) float64 {
	if p == c.total {
		return 0
	}
	return c.sizes[sizeKey{partKind(p.kind()), p.measure.cycles}]
}

// noteRestated lets a row that repeats a judged one, as a time repeats a rate, only be noted.
func (c *comparison) noteRestated() {
	judged := map[string]bool{}
	for _, p := range c.ofKind(trace.Metric) {
		judged[p.row.Name] = p.measure != nil
	}
	for _, p := range c.ofKind(trace.Metric) {
		if other := p.latest().Restates; other != "" && judged[other] && p.row.Level != "" && !p.settings.levelByRule {
			p.row.Level, p.settings.variance = result.Note, milder(p.settings.variance, result.Note)
			p.row.Why += fmt.Sprintf(" It is judged as %s.", result.Code(other))
		}
	}
}
