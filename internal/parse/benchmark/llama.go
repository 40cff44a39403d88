package benchmark

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const llamaWholeOutput = "save the whole output of a run of llama-bench that succeeded"

// llamaTest is one result of llama.cpp's llama-bench. All its output formats are read into it, so
// that a test has the same name in each.
type llamaTest struct {
	name         string            // as in "pp512 @ d4096"
	settings     map[string]string // by the names that markdown gives them
	file         string            // tells two models of one description apart: the file's name, or its size
	build        string
	cpu, gpu     string
	mean, stddev float64   // tokens a second
	samples      []float64 // only JSON has them
	// table counts the markdown tables, whose rows may differ in a setting that they do not show. The
	// other formats show every setting, and leave it 0.
	table int
}

// llamaTests collects the tests of a file, since their names depend on each other.
type llamaTests struct {
	in     *source.Input
	all    []*llamaTest
	values int
}

func (l *llamaTests) add(test *llamaTest) error {
	l.all = append(l.all, test)
	if l.values += len(test.settings) + len(test.samples); l.values > source.MaxJSONValues {
		return l.in.Fail(0, fmt.Sprintf("the file has more than this format's limit of %d values", source.MaxJSONValues), "run fewer tests")
	}
	return l.in.CheckSize(len(l.all), 1)
}

// runs returns one run, or several if tests come again because the file was appended to.
func (l *llamaTests) runs() ([]*trace.Run, error) {
	type place struct {
		run  int
		test *llamaTest
	}
	l.separateModels()
	varying := llamaVarying(l.all)
	var runs []*trace.Run
	last, nameBytes := map[string]place{}, 0
	for _, test := range l.all {
		row := test.row(l.in, varying)
		if nameBytes += len(row.Name); nameBytes > source.MaxNameBytes {
			return nil, l.in.TooManyNames()
		}
		at, seen := last[row.Name]
		if seen && test.build != at.test.build && test.build != "" && at.test.build != "" {
			return nil, l.in.Fail(0, fmt.Sprintf("test %s was run by two builds, %s and %s", diag.Quote(row.Name), diag.Quote(at.test.build), diag.Quote(test.build)),
				"give each build its own file")
		}
		if seen && (test.table == 0 || test.table != at.test.table) {
			at.run++
		}
		if at.run == len(runs) {
			runs = append(runs, newRun(nil))
			test.describe(runs[at.run], varying)
		}
		runs[at.run].Rows, last[row.Name] = append(runs[at.run].Rows, row), place{at.run, test}
	}
	return runs, nil
}

// separateModels makes the file a setting of the tests whose model's description fits several files.
func (l *llamaTests) separateModels() {
	first, several := map[string]string{}, map[string]bool{}
	for _, test := range l.all {
		model := test.settings["model"]
		first[model] = cmp.Or(first[model], test.file)
		several[model] = several[model] || first[model] != test.file
	}
	for _, test := range l.all {
		if several[test.settings["model"]] {
			test.settings["file"] = test.file
		}
	}
}

// llamaVarying returns the settings in which tests differ.
func llamaVarying(tests []*llamaTest) map[string]bool {
	first, count, varying := map[string]string{}, map[string]int{}, map[string]bool{}
	for _, test := range tests {
		for key, value := range test.settings {
			if count[key]++; count[key] == 1 {
				first[key] = value
			}
			varying[key] = varying[key] || value != first[key]
		}
	}
	for key, n := range count { // a markdown table leaves out a setting that has its default
		varying[key] = varying[key] || n < len(tests) && (tests[0].table > 0 || key == "file")
	}
	return varying
}

// row returns the test's row, named as in "tg128 (llama 8B Q4_0, fa=1)" by the settings that vary.
func (t *llamaTest) row(in *source.Input, varying map[string]bool) *trace.Row {
	var own []string
	for _, key := range slices.Sorted(maps.Keys(t.settings)) {
		switch {
		case !varying[key]:
		case key == "model":
			own = slices.Insert(own, 0, t.settings[key])
		default:
			own = append(own, key+"="+t.settings[key])
		}
	}
	row := &trace.Row{Scope: trace.Operator, Name: t.name, Unit: "tokens/s", Better: trace.Higher, Value: summary.Figure(t.mean)}
	if len(own) > 0 {
		row.Name += " (" + strings.Join(own, ", ") + ")"
	}
	if samplesAgree(t.samples, t.mean) {
		row.Value = summary.Samples(t.samples...)
		return row
	}
	if len(t.samples) > 0 {
		in.Warn("the samples of test " + diag.Quote(row.Name) + " do not have its avg_ts, so they were left out")
	}
	if t.stddev > 0 { // it is 0 for a single repetition, or after rounding
		row.Value.Summary.StdDev = new(t.stddev)
	}
	return row
}

// describe records the set-up that the tests share.
func (t *llamaTest) describe(run *trace.Run, varying map[string]bool) {
	run.SetFact(trace.FactSoftware, t.build)
	run.SetFact(trace.FactDevice, t.gpu)
	run.SetFact(trace.FactProcessor, t.cpu)
	// Markdown leaves out a setting that has its default, and a fact is only compared if both sides
	// have it. So the settings with known defaults share one fact, which every file has.
	var changed []string
	for _, key := range slices.Sorted(maps.Keys(t.settings)) {
		value := t.settings[key]
		switch defaults, known := llamaDefaults[key]; {
		case varying[key]:
		case !known:
			run.SetFact(key, value)
		case !slices.Contains(defaults, value):
			changed = append(changed, key+"="+value)
		}
	}
	run.SetFact(trace.FactSettings, cmp.Or(strings.Join(changed, ", "), "default"))
}
