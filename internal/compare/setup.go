package compare

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/compare/match"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// setupFindings report what makes the two sides unlike, other than the model.
func (c *comparison) setupFindings(outcomes []outcome) []finding {
	if c.policy.TotalsOnly {
		return c.unlikeFacts()
	}
	return slices.Concat(c.unlikeFacts(), c.unmeasured(outcomes))
}

func (c *comparison) unlikeFacts() (findings []finding) {
	a, b := c.described[before].Facts, c.described[after].Facts
	var changes []string
	for _, key := range slices.Sorted(maps.Keys(a)) {
		switch {
		case !match.Differ(a[key], b[key]):
		case key == trace.FactSoftware:
			findings = append(findings, newFinding(result.UnlikeSoftware, usual, nil, "The software stack differs: %s.", difference(a[key], b[key])))
		default:
			changes = append(changes, fmt.Sprintf("%s %s", strings.Trim(result.Code(key), "`"), difference(a[key], b[key])))
		}
	}
	if len(changes) > 0 {
		findings = append(findings, newFinding(result.UnlikeSetup, usual, nil,
			"The two sides were not set up alike: %s. A difference may come from that and not from the model.", strings.Join(changes, "; ")))
	}
	return findings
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

// gates reports whether a row can fail the build.
func (r *row) gates() bool {
	return !r.rule.ignore && r.Scope() != trace.Type && r.Latest().Better != trace.Neither && (r.rule.level == result.Fail || r.rule.budget != nil)
}

// unmeasured finds rows that would gate the build and were not compared.
func (c *comparison) unmeasured(outcomes []outcome) (findings []finding) {
	var otherWork, otherWay, missing []*row
	for _, o := range outcomes {
		switch r := o.row; {
		case !r.gates():
		case o.Reason == result.OtherWorkload || r.Obstacle == match.OtherWorkload:
			otherWork = append(otherWork, r)
		case r.Obstacle != match.None:
			otherWay = append(otherWay, r)
		case r.Columns[after] == nil && (!c.Model() || !r.IsPart() || r.rule.budget != nil):
			missing = append(missing, r)
		}
	}
	if len(otherWork) > 0 {
		findings = append(findings, newFinding(result.UnlikeWorkload, usual, otherWork, "Not compared, as the two sides did different work: %s.", names(otherWork)))
	}
	if len(otherWay) > 0 {
		findings = append(findings, newFinding(result.Unmeasured, usual, otherWay, "Not compared: %s. %s. Profile both sides alike.", names(otherWay), otherWay[0].obstacle()))
	}
	if len(missing) > 0 {
		findings = append(findings, newFinding(result.Unmeasured, usual, missing, "The current side does not measure %s of the baseline: %s.", result.Count(len(missing), "row"), names(missing)))
	}
	if _, partly := c.failedBenchmarks(); len(partly) > 0 {
		findings = append(findings, newFinding(result.Unmeasured, usual, partly, "Some runs of %s ended in an error: %s.", result.Count(len(partly), "benchmark"), names(partly)))
	}
	for _, kind := range partScopes {
		parts := c.ofScope(kind)
		for side, name := range [2]string{"baseline", "current side"} {
			if c.Model() && len(parts) > 0 && !slices.ContainsFunc(parts, func(r *row) bool { return r.Columns[side] != nil }) {
				findings = append(findings, newFinding(result.Unmeasured, usual, nil, "The %s has no %ss, so none was judged. Profile both sides at the same level.", name, kind))
			}
		}
	}
	return findings
}

// obstacle says why a row's two measurements cannot be compared.
func (r *row) obstacle() string {
	switch r.Obstacle {
	case match.OtherWorkload:
		return fmt.Sprintf("It was measured on different work: %s and %s", result.Code(r.Workloads()[0].String()), result.Code(r.Workloads()[1].String()))
	case match.OtherUnit:
		return fmt.Sprintf("The baseline has it in %s and the current trace in %s", result.Code(r.units()[before]), result.Code(r.units()[after]))
	}
	return "The two sides measure it in different ways"
}

func (r *row) units() []string {
	return slice.Map(r.Columns[:], func(c *trace.Column) string {
		_, unit := c.Shown()
		return unit
	})
}

// identical reports whether both sides hold the same samples, which two measurements never do.
func (c *comparison) identical() bool {
	varies := false
	for _, r := range c.rows {
		if !r.Matched() || !reflect.DeepEqual(r.Columns[before].EachRun(r.Cycles), r.Columns[after].EachRun(r.Cycles)) {
			return false
		}
		varies = varies || r.facts.Current.StdDev != nil && *r.facts.Current.StdDev > 0
	}
	return varies
}

// failedBenchmarks names those that ended in an error in a current run, and lists the rows among
// them that other runs did measure.
func (c *comparison) failedBenchmarks() (names []string, partly []*row) {
	for _, run := range c.Sides[after] {
		names = append(names, run.Failed...)
	}
	names = distinct(names)
	return names, slice.Where(c.rows, func(r *row) bool {
		_, failed := slices.BinarySearch(names, r.facts.Name)
		return failed && r.gates() && r.Matched()
	})
}
