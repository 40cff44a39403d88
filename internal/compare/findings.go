package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// checks lists everything that a comparison looks for besides slower rows. Findings of one level
// are reported in this order.
var checks = []check{
	inputCheck,
	rewriteCheck,
	partitionsCheck,
	fallbackCheck,
	vanishedCheck,
	lostFusionCheck,
	conversionsCheck,
	shapeCheck,
	precisionCheck,
	newModulesCheck,
	syncCheck,
	hostCopiesCheck,
	callsCheck,
	launchesCheck,
	kernelsCheck,
	newOperatorsCheck,
	zeroTimeCheck,
	softwareCheck,
	setupCheck,
	workloadCheck,
	captureCheck,
	unmeasuredCheck,
	casesCheck,
	boundCheck,
	uniformCheck,
	driftCheck,
	warmupCheck,
	creepCheck,
}

// check looks for one kind of finding. Checks are defined in the files finding_*.go, where related ones
// share a file.
//
// find gets every row with its decision; comparison.ofScope selects rows, and names lists them in a
// message. A message is whole sentences that end with what to do.
type check struct {
	kind  result.FindingKind // its name in reports and in the config; any new string will do
	title string             // sums the finding up for a headline
	// levels has the default level for each severity. One that is not listed warns.
	levels map[severity]result.Level
	find   func(*comparison, []outcome) []finding
}

// finding is what a check found, before decideFinding gives it a level.
type finding struct {
	severity severity
	rows     []*row
	message  string
	title    string // replaces the check's, if it is set
}

// severity says whether a finding matters more or less than others of its kind.
type severity int

const (
	usual severity = iota
	minor
	severe
	symptom // it follows from a changed input or a rewrite, and is only noted
)

func newFinding(severity severity, rows []*row, format string, args ...any) finding {
	return finding{severity: severity, rows: rows, message: fmt.Sprintf(format, args...)}
}

// titled returns the finding with a sentence as its title.
func (f finding) titled(sentence string) []finding {
	f.title = strings.ToLower(sentence[:1]) + strings.TrimSuffix(sentence[1:], ".")
	return []finding{f}
}

// FindingKinds lists the kinds of finding that a policy can set a level for.
func FindingKinds() []result.FindingKind {
	var kinds []result.FindingKind
	for _, check := range checks {
		if !slices.Contains(kinds, check.kind) {
			kinds = append(kinds, check.kind)
		}
	}
	return kinds
}

// findings runs every check, and returns what the policy does not hide, worst first.
func (c *comparison) findings(outcomes []outcome) []result.Finding {
	findings := []result.Finding{}
	var rows [][]*row // of each finding
	for _, check := range checks {
		for _, f := range check.find(c, outcomes) {
			if c.isSymptom(check.kind) {
				f.severity = symptom
			}
			if level := decideFinding(check, f.severity, c.policy); level != "" {
				ids := slice.Map(f.rows, func(r *row) string { return r.described.ID })
				findings = append(findings, result.Finding{
					Kind: check.kind, Level: level, Title: cmp.Or(f.title, check.title), Message: f.message, Rows: ids, Symptom: f.severity == symptom && !level.Counts(),
				})
				rows = append(rows, f.rows)
			}
		}
	}
	c.markCause(findings, rows, outcomes)
	slices.SortStableFunc(findings, func(a, b result.Finding) int { return b.Level.Rank() - a.Level.Rank() })
	return findings
}
