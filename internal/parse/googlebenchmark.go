package parse

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

type gbenchFile struct {
	Context struct {
		CPUs    detail `json:"num_cpus"`
		Build   string `json:"library_build_type"`
		Version string `json:"library_version"`
	} `json:"context"`
	Items []gbenchItem `json:"benchmarks"`
}

// gbenchItem is one repetition of a benchmark, or one statistic of its repetitions.
type gbenchItem struct {
	Name        string `json:"name"`
	RunName     string `json:"run_name"`
	RunType     string `json:"run_type"`
	Aggregate   string `json:"aggregate_name"`
	Family      detail `json:"family_index"`
	Repetitions detail `json:"repetitions"`
	Time        any    `json:"real_time"` // NaN in a statistic that we pass over
	Unit        string `json:"time_unit"`
	Failed      bool   `json:"error_occurred"`
	Skipped     bool   `json:"skipped"`
}

// gbenchOldAggregate is how versions without run_type mark a statistic.
var gbenchOldAggregate = newPattern(`^(.*)_(mean|median|stddev|BigO|RMS)$`)

func sniffGoogleBenchmark(in *input) bool {
	return in.hasMember("benchmarks", "[") && (in.hasKey("context") || in.hasKey("real_time"))
}

func readGoogleBenchmark(in *input) ([]*trace.Run, error) {
	var file gbenchFile
	if err := in.decodeJSON(&file); err != nil {
		return nil, err
	}
	run := benchmarks(nil)
	if file.Context.CPUs > 0 {
		run.SetFact("CPU count", strconv.Itoa(file.Context.CPUs.count()))
	}
	run.SetFact("library build", file.Context.Build)
	run.SetFact(trace.FactSoftware, file.Context.Version)
	rows := map[string]*trace.Row{}
	for i, item := range file.Items {
		name, statistic := item.identity()
		id := strconv.Itoa(item.Family.count()) + " " + name // two families may have one name
		switch {
		case name == "":
			return nil, in.lacks(fmt.Sprintf("benchmark %d", i+1), "name")
		case item.Failed || item.Skipped:
			in.warn("benchmark " + diag.Quote(name) + " failed or was skipped, and those repetitions were left out")
			run.Failed = append(run.Failed, name)
			continue
		case statistic != "" && statistic != "mean" && statistic != "median" && statistic != "stddev":
			continue
		case rows[id] == nil:
			rows[id] = timed(trace.Operator, name, trace.Series{})
			run.Rows = append(run.Rows, rows[id])
		}
		if err := item.addTo(in, rows[id], statistic); err != nil {
			return nil, err
		}
	}
	for _, row := range run.Rows {
		if len(row.Value.Samples) > 0 {
			row.Value.Summary = nil
		} else if row.Value.Summary.Mean < 0 {
			return nil, in.lacks("benchmark "+diag.Quote(row.Name), "mean")
		}
	}
	return []*trace.Run{run}, nil
}

// identity returns the benchmark's name and, unless the item is a repetition, its statistic.
func (item *gbenchItem) identity() (name, statistic string) {
	old := gbenchOldAggregate().FindStringSubmatch(item.Name)
	switch {
	case item.Aggregate == "" && item.RunType != "iteration" && old != nil:
		return cmp.Or(item.RunName, old[1]), old[2]
	case item.RunType == "aggregate":
		return cmp.Or(item.RunName, item.Name), cmp.Or(item.Aggregate, "unnamed")
	}
	return cmp.Or(item.RunName, item.Name), ""
}

// addTo adds a sample or a statistic. A summary's mean is negative until the file gives it.
func (item *gbenchItem) addTo(in *input, row *trace.Row, statistic string) error {
	owner := "benchmark " + diag.Quote(item.Name)
	if statistic != "" && len(row.Value.Samples) > 0 {
		return nil
	}
	number, ok := item.Time.(float64)
	if !ok {
		return in.lacks(owner, "real_time")
	}
	time, err := in.inMicroseconds(samplesOf(number), item.Unit, owner)
	if err != nil {
		return err
	}
	if statistic != "" && row.Value.Summary == nil {
		row.Value = meanOf(-1, item.Repetitions.count())
	}
	switch value := time.Samples[0]; statistic {
	case "":
		row.Value.Samples = append(row.Value.Samples, value)
	case "mean":
		row.Value.Summary.Mean = value
	case "median":
		row.Value.Summary.Median = &value
	case "stddev":
		row.Value.Summary.StdDev = &value
	}
	return nil
}
