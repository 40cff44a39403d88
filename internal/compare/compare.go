// Package compare judges the current runs against the baseline's.
//
// Compare calls three stages that know no threshold: match pairs the rows, estimate says how much
// each moved, and graphdiff finds the changes that have no noise. Decide then gives each row its
// status and level, and nothing after it revises them. docs/statistics.md has the rule.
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

// The two sides, as indices.
const (
	before = 0
	after  = 1
)

// partScopes are the kinds of row that each add up to a model.
var partScopes = []trace.Scope{trace.Operator, trace.Kernel}

// comparison is what the stages found, before anything is decided.
type comparison struct {
	match.Sides
	policy    Policy
	described [2]*result.Side
	rows      []*row
	total     *row // nil if neither side has one
	rowOf     map[*match.Pair]*row
	machines  map[trace.Scope]estimate.Machine
	diffs     map[trace.Scope]graphdiff.Diff
	warnings  []string
	criticals stat.Criticals
}

// row is one pair with what the stages say of it.
type row struct {
	*match.Pair
	rule     rule
	facts    result.Row         // its label, each side's figures and its budget
	estimate *estimate.Estimate // nil unless the row is compared
	alpha    float64            // its part of Policy.Alpha
}

// outcome is a row and what the result says of it.
type outcome struct {
	*row
	*result.Row
}

// Compare judges two sides of warm runs, and changes neither. An error means that they could not be judged.
func Compare(baseline, current []*trace.Run, policy Policy) (*result.Result, error) {
	c, err := study(match.Sides{baseline, current}, policy)
	if err != nil {
		return nil, err
	}
	changes, findings := c.graphFindings()
	outcomes := c.decideRows(changes)
	findings = slices.Concat(findings, c.setupFindings(outcomes), c.speedFindings(outcomes))
	return c.conclude(outcomes, findings), nil
}

// study runs the stages, and refuses sides that cannot be judged.
func study(sides match.Sides, policy Policy) (*comparison, error) {
	if err := checkRuns(sides, policy); err != nil {
		return nil, err
	}
	c := &comparison{Sides: sides, policy: policy, criticals: stat.Criticals{}}
	c.described = [2]*result.Side{describeSide(sides[before]), describeSide(sides[after])}
	c.matchRows()
	c.describeRows()
	if err := cmp.Or(c.checkRules(), c.checkBenchmarks()); err != nil {
		return nil, err
	}
	c.estimateRows()
	if err := c.checkCommonGround(); err != nil {
		return nil, err
	}
	c.diffGraphs()
	c.shareAlpha()
	return c, nil
}

func (c *comparison) matchRows() {
	rules := newSelector(&c.policy)
	c.rowOf = map[*match.Pair]*row{}
	add := func(pairs []*match.Pair) {
		for _, r := range rules.rowsFor(pairs) {
			c.rows, c.rowOf[r.Pair] = append(c.rows, r), r
		}
	}
	pairs := c.Rows(c.policy.Rename)
	if add(pairs); c.Model() {
		add(c.Types(pairs, func(p *match.Pair) bool { return !c.rowOf[p].rule.ignore && !c.rowOf[p].rule.custom }))
	}
	if len(c.rows) > 0 && c.rows[0].Scope() == trace.Total {
		c.total = c.rows[0]
	}
	c.warnings = slices.Concat(inputWarnings(slices.Concat(c.Sides[:]...)), rules.unusedWarnings(pairs))
}

// estimateRows estimates each group of rows that share a machine. Ignored rows feed the estimate
// of the noise, but keep no estimate of their own.
func (c *comparison) estimateRows() {
	groups := map[trace.Scope][]*row{}
	for _, r := range c.rows {
		groups[partScope(r.Scope())] = append(groups[partScope(r.Scope())], r)
	}
	c.machines = map[trace.Scope]estimate.Machine{}
	for kind, rows := range groups {
		index := make(map[*match.Pair]int, len(rows))
		for i, r := range rows {
			index[r.Pair] = i
		}
		figures := parallel.Map(rows, func(r *row) estimate.Row { return r.figures(index) })
		var estimates []*estimate.Estimate
		switch {
		case kind == trace.Metric:
			estimates = estimate.Metrics(figures, c.policy.Paired)
		case c.Model():
			estimates, c.machines[kind] = estimate.Model(figures, c.policy.Paired)
		default:
			estimates = estimate.Suite(figures, c.policy.Paired)
		}
		for i, r := range rows {
			if !r.rule.ignore && !r.rule.skipped {
				r.estimate = estimates[i]
			}
		}
	}
}

// figures is the row as package estimate sees it. index gives the place of a type's members.
func (r *row) figures(index map[*match.Pair]int) estimate.Row {
	figures := estimate.Row{Unit: r.Unit(), Rate: r.isRate(), Statistic: r.rule.statistic}
	switch r.Scope() {
	case trace.Total:
		figures.Role = estimate.Total
	case trace.Type:
		figures.Role = estimate.Sum
		figures.Members = slice.Map(r.Members, func(p *match.Pair) int { return index[p] })
	}
	for side, column := range r.Judged {
		if column != nil && r.Obstacle == match.None && r.FusedIn == nil && r.Latest().Better != trace.Neither {
			figures.Runs[side] = column.EachRun(r.Cycles)
		}
	}
	return figures
}

func (c *comparison) diffGraphs() {
	c.diffs = map[trace.Scope]graphdiff.Diff{}
	for _, kind := range partScopes {
		if c.Model() && !c.policy.TotalsOnly {
			c.diffs[kind] = graphdiff.Find(c.Sides, pairsOf(c.ofScope(kind)), func(p *match.Pair) bool { return c.rowOf[p].rule.ignore })
		}
	}
}

func (c *comparison) ofScope(kind trace.Scope) []*row {
	return slice.Where(c.rows, func(r *row) bool { return r.Scope() == kind })
}

// partScope is the kind of row that the total and the types are made of; any other kind stays.
func partScope(kind trace.Scope) trace.Scope {
	if kind == trace.Total || kind == trace.Type {
		return trace.Operator
	}
	return kind
}

func (r *row) isRate() bool { return r.Latest().Better == trace.Higher }

func pairsOf(rows []*row) []*match.Pair {
	return slice.Map(rows, func(r *row) *match.Pair { return r.Pair })
}
