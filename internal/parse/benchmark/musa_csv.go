package benchmark

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// MusaCSV is the CSV that torch_musa's op_bench_json2csv.py writes.
var MusaCSV = source.Format{Name: "musa-csv", Sniff: sniffMusaCSV, Read: readMusaCSV}

func isMusaHeader(h table.Header) bool {
	return h.Has("op", "mode", "backward") && h.Column("testconfig", "testcase") >= 0
}

func sniffMusaCSV(in *source.Input) bool { return table.HasHeader(in, isMusaHeader) }

func readMusaCSV(in *source.Input) ([]*trace.Run, error) {
	in.LimitToSummarySize()
	t, err := table.Open(in, isMusaHeader, "write it with torch_musa's op_bench_json2csv.py")
	if err != nil {
		return nil, err
	}
	t.ThreeDecimals = true
	// The two layouts differ in these names, and in which of the first two comes first.
	columns := [len(musaFigures{})]int{
		t.Column("latmean", "latencymean"), t.Column("latvariance", "latencyvariance"),
		t.Column("0pct"), t.Column("25pct"), t.Column("50pct", "latency"), t.Column("75pct"), t.Column("100pct"),
	}
	if slices.Contains(columns[:], -1) {
		return nil, t.Fail("the header lacks the mean, the variance or a quartile", "keep all the columns that op_bench_json2csv.py writes")
	}
	var cases []opbenchCase
	var times []trace.Series
	for t.Next() {
		if t.RepeatsHeader() {
			continue
		}
		c, figures, err := musaCSVRow(t, columns)
		if err = cmp.Or(err, in.CheckSize(len(cases), 1)); err != nil {
			return nil, err
		}
		cases, times = append(cases, c), append(times, figures.series())
	}
	if t.Column("testcase") < 0 {
		nameMusaCases(cases)
	}
	run := newRun(nil)
	for i, c := range cases {
		run.Rows = append(run.Rows, c.row(times[i]))
	}
	run.Warnings = t.Warnings
	return []*trace.Run{run}, t.Err
}

func musaCSVRow(t *table.Table, columns [len(musaFigures{})]int) (c opbenchCase, figures musaFigures, err error) {
	if err := t.CheckWidth(); err != nil {
		return c, figures, err
	}
	for i, column := range columns {
		if figures[i], err = t.Number(column); err != nil {
			return c, figures, err
		}
	}
	c = opbenchCase{
		op: t.Text(t.Column("op")), name: t.Text(t.Column("testcase")), mode: t.Text(t.Column("mode")),
		config: opbenchConfig(t.Text(t.Column("testconfig"))),
	}
	if name := t.Column("testcase", "op"); t.Text(name) == "" {
		return c, figures, t.FailCell(name, "is not a name", source.RecordAgain)
	}
	c.backward, err = opbenchFlag(t, t.Column("backward"))
	return c, figures, err
}

// nameMusaCases rebuilds the test names, which the newer layout leaves out. The backward cases of one
// config are consecutive: first one with gradients for all inputs, then one for each input.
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
