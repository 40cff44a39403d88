package parse

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func isMusaHeader(h tableHeader) bool {
	return h.has("op", "mode", "backward") && h.column("testconfig", "testcase") >= 0
}

func sniffMusaCSV(in *input) bool { return in.hasHeader(isMusaHeader) }

func readMusaCSV(in *input) ([]*trace.Run, error) {
	in.limitWhole()
	t, err := in.openTable(isMusaHeader, "write it with torch_musa's op_bench_json2csv.py")
	if err != nil {
		return nil, err
	}
	t.threeDecimals = true
	// The two layouts differ in these names, and in which of the first two comes first.
	columns := [len(musaFigures{})]int{
		t.column("latmean", "latencymean"), t.column("latvariance", "latencyvariance"),
		t.column("0pct"), t.column("25pct"), t.column("50pct", "latency"), t.column("75pct"), t.column("100pct"),
	}
	if slices.Contains(columns[:], -1) {
		return nil, t.fail("the header lacks the mean, the variance or a quartile", "keep all the columns that op_bench_json2csv.py writes")
	}
	var cases []opbenchCase
	var times []trace.Series
	for t.next() {
		if t.isHeader() {
			continue
		}
		c, figures, err := musaCSVRow(t, columns)
		if err = cmp.Or(err, in.checkSize(len(cases), 1)); err != nil {
			return nil, err
		}
		cases, times = append(cases, c), append(times, figures.series())
	}
	if t.column("testcase") < 0 {
		nameMusaCases(cases)
	}
	run := benchmarks(nil)
	for i, c := range cases {
		run.Rows = append(run.Rows, c.row(times[i]))
	}
	run.Warnings = t.warnings
	return []*trace.Run{run}, t.err
}

func musaCSVRow(t *table, columns [len(musaFigures{})]int) (c opbenchCase, figures musaFigures, err error) {
	if err := t.checkWidth(); err != nil {
		return c, figures, err
	}
	for i, column := range columns {
		if figures[i], err = t.number(column); err != nil {
			return c, figures, err
		}
	}
	c = opbenchCase{
		op: t.text(t.column("op")), name: t.text(t.column("testcase")), mode: t.text(t.column("mode")),
		config: opbenchConfig(t.text(t.column("testconfig"))),
	}
	if name := t.column("testcase", "op"); t.text(name) == "" {
		return c, figures, t.failCell(name, "is not a name", recordAgain)
	}
	c.backward, err = opbenchFlag(t, t.column("backward"))
	return c, figures, err
}

// nameMusaCases rebuilds the test names, which the newer layout leaves out. Backward cases of one
// config follow one another: first with a gradient for every input, then for each in turn.
func nameMusaCases(cases []opbenchCase) {
	for i := range cases {
		cases[i].name = musaTestName(cases[i])
	}
	for first := 0; first < len(cases); {
		c, end := cases[first], first+1
		for c.backward && end < len(cases) && cases[end].backward && cases[end].name == c.name && cases[end].mode == c.mode {
			cases[end].name += "_bwd" + strconv.Itoa(end-first)
			end++
		}
		if end > first+1 {
			cases[first].name += "_bwdall"
		}
		first = end
	}
}

func musaTestName(c opbenchCase) string {
	parts := []string{c.op}
	for _, setting := range c.config {
		switch setting.key {
		case "op_func": // the harness adds it to the saved config, after naming the case
		case "device":
			parts = append(parts, setting.value)
		default:
			parts = append(parts, setting.key+setting.value)
		}
	}
	return opbenchSpelling.Replace(strings.Join(parts, "_"))
}
