// Package compare judges the current runs against the baseline's.
//
// Compare (cases.go) pairs the two sides' cases, and judges each by itself. It first calls three stages
// that know no threshold: match pairs the rows, estimate says how much each one moved, and graphdiff
// finds the changes that have no noise. It then tests each row's estimate against its rule
// (evidence.go), adds what a changed graph means for the row (grapheffects.go), and Decide turns that
// into a status and a level, which nothing revises. Last, the checks in findings.go report causes, and
// advice.go says what to do. docs/reference/verdict.md has the whole rule.
package compare

import (
	"cmp"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/compare/estimate"
	"github.com/optrace-gate/optrace-gate/internal/compare/graphdiff"
	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/parallel"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The indices of the baseline and the current side.
const before, after = 0, 1

// partScopes are the scopes whose rows add up to a model.
var partScopes = []trace.Scope{trace.Operator, trace.Launched, trace.Kernel}

// comparison is what the stages found, before anything is decided.
type comparison struct {
	match.Sides
	policy      Policy
	layout      match.Layout
	leveling    match.Leveling
	sideInfo    [2]*result.Side
	rows        []*row
	total       *row             // the first of rows; nil if neither side has a total
	device      *row             // the device's total; nil if neither side has one
	pace        *row             // see trace.Pace; nil if neither side has it
	allowed     map[*row]float64 // see shareModuleRules
	reordered   map[*row]bool    // see findReordered
	rowOf       map[*match.Pair]*row
	machines    map[trace.Scope]estimate.Machine
	diffs       map[trace.Scope]graphdiff.Diff
	graph       graphEffects
	usedRules   []bool // for each of the policy's Rules
	sizes       match.CommonSizes
	rewrite     graphdiff.Rewrite
	input       graphdiff.InputChange
	knownJitter float64 // what the other cases show of the machine; 0 for a single case
	onlyWarmup  bool    // as Warmup in cases.Pair
	coldSide    [2]bool // as in cases.Pair
	criticals   stat.Criticals
}

// judge decides the rows and runs the checks.
func (c *comparison) judge() *result.Result {
	outcomes := c.decideRows()
	return c.conclude(outcomes, c.findings(outcomes))
}

// newComparison matches and describes the rows of one case.
func newComparison(sides match.Sides, policy Policy) *comparison {
	c := &comparison{policy: policy, criticals: stat.Criticals{}}
	c.Sides, c.leveling = sides.Level()
	c.layout = c.Layout()
	c.sideInfo = [2]*result.Side{describeSide(c.Sides[before]), describeSide(c.Sides[after])}
	c.matchRows()
	c.describeRows()
	c.allowed = c.shareModuleRules()
	return c
}

// analyze runs the stages on a single case, and refuses sides that cannot be judged.
func analyze(sides match.Sides, policy Policy) (*comparison, error) {
	c, err := prepare(sides, policy)
	if err != nil {
		return nil, err
	}
	c.estimateRows()
	return c, c.finishAnalysis()
}

// prepare is the part of analyze that comes before the estimates.
func prepare(sides match.Sides, policy Policy) (*comparison, error) {
	if err := cmp.Or(checkRuns(sides, policy), checkSums(sides)); err != nil {
		return nil, err
	}
	c := newComparison(sides, policy)
	return c, cmp.Or(c.checkRules(), c.checkBenchmarks(), c.checkDevice(), c.checkCaptures(), c.checkDefaultSizes())
}

// finishAnalysis is the part of analyze that comes after the estimates.
func (c *comparison) finishAnalysis() error {
	if err := c.checkOverlap(); err != nil {
		return err
	}
	c.diffGraphs()
	c.allocateAlpha()
	c.graph = c.findGraphEffects()
	return nil
}

// matchRows pairs the two sides' rows, adds a row for each operator type and each block, and gives each row its rule.
func (c *comparison) matchRows() {
	c.sizes = c.CommonSizes()
	rules, pairs := newSelector(&c.policy), c.Rows(c.policy.Rename, c.sizes)
	c.rowOf = make(map[*match.Pair]*row, len(pairs))
	add := func(pairs []*match.Pair) {
		for _, r := range rules.rowsFor(pairs) {
			c.rows, c.rowOf[r.Pair] = append(c.rows, r), r
		}
	}
	if add(pairs); c.IsModel() {
		c.shareRules()
		operators := c.ofScope(trace.Operator)
		summed := summable(operators)
		c.rewrite, c.input = graphdiff.FindRewrite(c.Sides, pairsOf(operators)), graphdiff.FindInputChange(c.Sides, c.sizes)
		types := c.Types
		if c.rewrite.MovesWork() {
			types = c.Families
		}
		add(slices.Concat(types(summed), c.blocks(operators, add)))
	}
	if len(c.rows) > 0 && c.rows[0].Scope() == trace.Total {
		c.total = c.rows[0]
	}
	c.findDeviceTotal()
	c.usedRules = rules.used
}

// estimateRows estimates each group of rows that ran on one processor. Ignored rows feed the noise
// estimate, but keep no estimate of their own.
func (c *comparison) estimateRows() {
	groups := map[trace.Scope][]*row{}
	for _, r := range c.rows {
		groups[c.group(r)] = append(groups[c.group(r)], r)
	}
	c.machines = map[trace.Scope]estimate.Machine{}
	for scope, rows := range groups {
		index := make(map[*match.Pair]int, len(rows))
		for i, r := range rows {
			index[r.Pair] = i
		}
		inputs := parallel.Map(rows, func(r *row) estimate.Row {
			input := r.estimateInput(index)
			if input.AmongCases = c.policy.cases > 1; input.Measure.IsTime() {
				input.KnownJitter = c.knownJitter
			}
			return input
		})
		if c.total != nil && scope == c.layout.Parts {
			inputs[0].OtherOverhead = c.rewrite.MovesWork() || c.input.Changed() || c.hostWaits()
		}
		var estimates []*estimate.Estimate
		switch {
		case scope == trace.Metric:
			estimates = estimate.Metrics(inputs, c.policy.Paired)
		case c.IsModel():
			estimates, c.machines[scope] = estimate.Model(inputs, c.policy.Paired)
		default:
			estimates = estimate.Suite(inputs, c.policy.Paired)
		}
		for i, r := range rows {
			if !r.rule.ignore && !r.rule.skipped {
				r.estimate = estimates[i]
			}
		}
	}
}

func (c *comparison) diffGraphs() {
	if !c.IsModel() || c.policy.TotalsOnly {
		return
	}
	c.diffs = map[trace.Scope]graphdiff.Diff{}
	ignored := func(p *match.Pair) bool { return c.isLeftOutOfDiff(c.rowOf[p]) }
	for _, scope := range partScopes {
		if parts := pairsOf(c.ofScope(scope)); c.sumsLaunches(scope, parts) {
			c.diffs[scope] = graphdiff.FindAmongLaunches(parts, ignored)
		} else {
			c.diffs[scope] = graphdiff.Find(c.Sides, parts, ignored)
		}
	}
	c.reordered = c.findReordered()
	leaves := slice.Where(c.rows, (*row).IsLeaf)
	if c.diffs[trace.Block] = graphdiff.FindAmongLaunches(pairsOf(leaves), ignored); c.diffs[trace.Block].Exchange != nil {
		c.diffs[trace.Block].Exchange.Freed += c.movedIntoBlocks(leaves)
	}
}

func (c *comparison) isLeftOutOfDiff(r *row) bool {
	return r.rule.ignore || c.onlyWaits(r) || c.isUnlisted(r)
}

func (c *comparison) ofScope(scope trace.Scope) []*row {
	return slice.Where(c.rows, func(r *row) bool { return r.Scope() == scope })
}

// totalIsCompared reports whether both sides have a total that no rule ignores.
func (c *comparison) totalIsCompared() bool { return c.total != nil && c.total.estimate != nil }

// group returns the scope of the parts that a row is one of, or is made of.
func (c *comparison) group(r *row) trace.Scope { return c.layout.Group(r.Pair) }

// totalOf returns the total that a row is a part of, or nil.
func (c *comparison) totalOf(r *row) *row {
	switch group := c.group(r); {
	case !c.IsModel() || group == trace.Metric:
		return nil
	case group == c.layout.Parts:
		return c.total
	}
	return c.device
}
