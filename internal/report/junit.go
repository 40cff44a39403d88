package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/safe"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []junitSuite `xml:"testsuite"`
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitSuite struct {
	junitTotals
	Cases  []junitCase `xml:"testcase"`
	Output string      `xml:"system-out"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Seconds string        `xml:"time,attr,omitempty"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a test case for each row and each finding. A test fails if its level is fail, and a
// result that could not be judged is an error. Each of several workloads has a suite of its own.
func JUnit(w io.Writer, res *result.Result) error {
	all := junitSuites{junitTotals: junitTotals{Name: safe.Line(strings.TrimSpace("optrace-gate " + res.Key))}}
	// Viewers merge tests that have the same class and name. So repeated names get a number, and the
	// class includes the job's key and the workload.
	used := trace.IDs{}
	add := func(name string, tests []junitCase, output ...string) {
		suite := junitSuite{Cases: tests, Output: inertLines(output...)}
		suite.Name = safe.Line(name)
		for i := range tests {
			c := &tests[i]
			c.Class = safe.Line(strings.ReplaceAll(suite.Name, " ", ".") + "." + c.Class)
			c.Name = strings.TrimPrefix(used.Next(trace.Scope(c.Class), safe.Line(c.Name)), c.Class+":")
			suite.count(c)
			all.count(c)
		}
		all.Suites = append(all.Suites, suite)
	}
	g := groupRows(res)
	own := *res
	if len(g.cases) > 0 {
		own.Rows, own.Findings = nil, g.listed
	}
	add(all.Name, junitCases(&own), append([]string{g.headline().String()}, res.Advice...)...)
	for _, c := range g.cases {
		add(all.Name+" "+elide(c.name, maxNameLength), junitCases(c.Result), append([]string{c.headline().String()}, c.Advice...)...)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return fmt.Errorf("writing the JUnit report: %w", err)
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

func (t *junitTotals) count(c *junitCase) {
	t.Tests++
	t.Failures += ifElse(c.Failure != nil, 1, 0)
	t.Errors += ifElse(c.Error != nil, 1, 0)
	t.Skipped += ifElse(c.Skipped != nil, 1, 0)
}

func junitCases(res *result.Result) []junitCase {
	var cases []junitCase
	switch whole := (junitCase{Class: "gate", Name: "comparison"}); {
	case res.Error != nil && !res.Accepted:
		whole.Error = &junitMessage{inertLines(res.Error.Cause), inertLines(res.Error.Error())}
		cases = append(cases, whole)
	case res.Error != nil || res.Skipped != "":
		whole.Skipped = &junitMessage{inertLines(headlineText(res)), inertLines(res.Skipped)}
		cases = append(cases, whole)
	}
	for _, row := range res.Rows {
		cases = append(cases, rowCase(row))
	}
	for _, finding := range res.Findings {
		cases = append(cases, judgedCase("finding", string(finding.Kind), finding.Level, sentence(finding.Message).String(), sentence(finding.Symptoms).String()))
	}
	return cases
}

func rowCase(row *result.Row) junitCase {
	c := judgedCase(string(row.Kind), row.Name, row.Level, RowSummary(row), sentence(Why(row)).String())
	if row.Current != nil && row.Unit == trace.Microseconds {
		c.Seconds = strconv.FormatFloat(row.Current.Mean/1e6, 'f', 6, 64)
	}
	if c.Failure == nil && (row.Status == result.Ignored || row.Status == result.Removed) {
		c.Skipped = &junitMessage{Message: string(row.Status)}
	}
	return c
}

func judgedCase(class, name string, level result.Level, summary, why string) junitCase {
	c := junitCase{Class: class, Name: name}
	switch level {
	case result.Fail:
		c.Failure = &junitMessage{summary, inertLines(summary, why)}
	case result.Warn:
		c.Output = inertLines("Warning: "+summary, why)
	default:
		c.Output = summary
	}
	return c
}

// inertLines puts each text on one line that is safe to print.
func inertLines(texts ...string) string {
	inert := make([]string, len(texts))
	for i, text := range texts {
		inert[i] = safe.Line(text)
	}
	return strings.TrimSpace(strings.Join(inert, "\n"))
}
