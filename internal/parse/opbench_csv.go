package parse

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func isOpbenchHeader(h tableHeader) bool {
	return h.has("casename", "executiontime") && h.column("benchmarkingframework", "benchmarkingmodulename", "runbackward") >= 0
}

func sniffOpbenchCSV(in *input) bool { return in.hasHeader(isOpbenchHeader) }

// readOpbenchCSV takes a name that repeats as another sample, since the tool appends to its file.
func readOpbenchCSV(in *input) ([]*trace.Run, error) {
	in.limitWhole()
	t, err := in.openTable(isOpbenchHeader, "write it with operator_benchmark's --output-csv")
	if err != nil {
		return nil, err
	}
	run, byName, repeats := benchmarks(nil), map[string]*trace.Row{}, 0
	for t.next() {
		if t.isHeader() {
			continue
		}
		row, err := opbenchCSVRow(t)
		if err = cmp.Or(err, in.checkSize(len(run.Rows)+repeats, 1)); err != nil {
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
	if run.Warnings = t.warnings; repeats > 0 {
		run.Warnings = append(run.Warnings, fmt.Sprintf("%d of the rows repeat a case and were taken as further samples of it; "+
			"the benchmark appends to its CSV, so delete the file before measuring another build", repeats))
	}
	return []*trace.Run{run}, t.err
}

func opbenchCSVRow(t *table) (*trace.Row, error) {
	if err := t.checkWidth(); err != nil {
		return nil, err
	}
	time, err := t.number(t.column("executiontime"))
	if err != nil {
		return nil, err
	}
	c := opbenchCase{op: t.text(t.column("benchmarkingmodulename")), name: t.text(t.column("casename"))}
	if c.name == "" {
		return nil, t.failCell(t.column("casename"), "is not a name", recordAgain)
	}
	if column := t.column("runbackward"); column >= 0 {
		c.backward, err = opbenchFlag(t, column)
	}
	return c.row(samplesOf(time)), err
}

func opbenchFlag(t *table, column int) (bool, error) {
	flag, err := strconv.ParseBool(strings.ToLower(t.text(column)))
	if err != nil {
		return false, t.failCell(column, "is not True or False", "use the file as the benchmark wrote it")
	}
	return flag, nil
}
