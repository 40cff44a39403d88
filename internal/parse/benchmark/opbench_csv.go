package benchmark

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// OpbenchCSV is the CSV from PyTorch's operator_benchmark.
var OpbenchCSV = source.Format{Name: "opbench-csv", Sniff: sniffOpbenchCSV, Read: readOpbenchCSV}

func isOpbenchHeader(h table.Header) bool {
	return h.Has("casename", "executiontime") && h.Column("benchmarkingframework", "benchmarkingmodulename", "runbackward") >= 0
}

func sniffOpbenchCSV(in *source.Input) bool { return table.HasHeader(in, isOpbenchHeader) }

// readOpbenchCSV takes a repeated name as another sample, since the tool appends to its file.
func readOpbenchCSV(in *source.Input) ([]*trace.Run, error) {
	in.LimitToSummarySize()
	t, err := table.Open(in, isOpbenchHeader, "write it with operator_benchmark's --output-csv")
	if err != nil {
		return nil, err
	}
	run, byName, repeats := newRun(nil), map[string]*trace.Row{}, 0
	for t.Next() {
		if t.RepeatsHeader() {
			continue
		}
		row, err := opbenchCSVRow(t)
		if err = cmp.Or(err, in.CheckSize(len(run.Rows)+repeats, 1)); err != nil {
			return nil, err
		}
		if first := byName[row.Name]; first != nil {
			first.Value.Samples = append(first.Value.Samples, row.Value.Samples...)
			repeats++
			continue
		}
		byName[row.Name], run.Rows = row, append(run.Rows, row)
	}
	for _, row := range run.Rows {
		row.Value = medians(row.Value.Samples...)
	}
	if run.Warnings = t.Warnings; repeats > 0 {
		run.Warnings = append(run.Warnings, fmt.Sprintf("%d of the rows repeat a case and were taken as further samples of it; "+
			"the benchmark appends to its CSV, so delete the file before measuring another build", repeats))
	}
	return []*trace.Run{run}, t.Err
}

func opbenchCSVRow(t *table.Table) (*trace.Row, error) {
	if err := t.CheckWidth(); err != nil {
		return nil, err
	}
	time, err := t.Number(t.Column("executiontime"))
	if err != nil {
		return nil, err
	}
	c := opbenchCase{op: t.Text(t.Column("benchmarkingmodulename")), name: t.Text(t.Column("casename"))}
	if c.name == "" {
		return nil, t.FailCell(t.Column("casename"), "is not a name", source.RecordAgain)
	}
	if column := t.Column("runbackward"); column >= 0 {
		c.backward, err = opbenchFlag(t, column)
	}
	return c.row(summary.Samples(time)), err
}

func opbenchFlag(t *table.Table, column int) (bool, error) {
	flag, err := strconv.ParseBool(strings.ToLower(t.Text(column)))
	if err != nil {
		return false, t.FailCell(column, "is not True or False", "use the file as the benchmark wrote it")
	}
	return flag, nil
}
