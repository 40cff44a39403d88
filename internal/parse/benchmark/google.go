package benchmark

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/summary"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Google is Google Benchmark's JSON.
var Google = source.Format{Name: "google-benchmark", Sniff: sniffGoogle, Read: readGoogle}

type googleFile struct {
	Context struct {
		CPUs    jsonscan.Optional `json:"num_cpus"`
		Build   string            `json:"library_build_type"`
		Version string            `json:"library_version"`
	} `json:"context"`
	Items []googleItem `json:"benchmarks"`
}

// googleItem is one repetition of a benchmark, or one statistic of its repetitions.
type googleItem struct {
	Name, RunName, RunType, Aggregate, Unit string
	Family, Repetitions                     jsonscan.Optional
	Time                                    any // may be NaN in a statistic that is not used
	Failed, Skipped                         bool
}

// UnmarshalJSON reads the library's own members. The user's counters follow them in the same object. A counter
// is a number and may have any name, even "real_time" or "skipped". So a name must match exactly, only its
// first member counts, and a number where the library writes text or a flag is left out.
func (item *googleItem) UnmarshalJSON(text []byte) error {
	fields := map[string]any{
		"name": &item.Name, "run_name": &item.RunName, "run_type": &item.RunType, "aggregate_name": &item.Aggregate,
		"family_index": &item.Family, "repetitions": &item.Repetitions, "real_time": &item.Time, "time_unit": &item.Unit,
		"error_occurred": &item.Failed, "skipped": &item.Skipped,
	}
	c := jsonscan.NewCursor(text)
	for c.Open('{'); c.Next(); {
		key, value := string(c.Key()), c.Value()
		if field := fields[key]; field != nil && json.Unmarshal(value, field) == nil {
			delete(fields, key)
		}
	}
	return nil // readGoogle names any member that is missing
}

// googleOldAggregate matches the name of a statistic in versions that have no run_type.
var googleOldAggregate = lazy.Regexp(`^(.*)_(mean|median|stddev|BigO|RMS)$`)

func sniffGoogle(in *source.Input) bool {
	return jsonscan.HasMember(in, "benchmarks", "[") && (jsonscan.HasKey(in, "context") || jsonscan.HasKey(in, "real_time"))
}

func readGoogle(in *source.Input) ([]*trace.Run, error) {
	var file googleFile
	if err := jsonscan.Decode(in, &file); err != nil {
		return nil, err
	}
	run := newRun(nil)
	if file.Context.CPUs > 0 {
		run.SetFact("CPU count", strconv.Itoa(file.Context.CPUs.Int()))
	}
	run.SetFact("library build", file.Context.Build)
	run.SetFact(trace.FactSoftware, file.Context.Version)
	rows := map[string]*trace.Row{}
	for i, item := range file.Items {
		name, statistic := item.identity()
		id := strconv.Itoa(item.Family.Int()) + " " + name // two families may have one name
		switch {
		case name == "":
			return nil, in.MissingField(fmt.Sprintf("benchmark %d", i+1), "name")
		case item.Failed || item.Skipped:
			in.Warn("benchmark " + diag.Quote(name) + " failed or was skipped, and those repetitions were left out")
			run.Failed = append(run.Failed, name)
			continue
		case statistic != "" && statistic != "mean" && statistic != "median" && statistic != "stddev":
			continue
		case rows[id] == nil:
			rows[id] = summary.TimeRow(trace.Operator, name, trace.Series{})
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
			return nil, in.MissingField("benchmark "+diag.Quote(row.Name), "mean")
		}
	}
	return []*trace.Run{run}, nil
}

// identity returns the benchmark's name and, unless the item is a repetition, its statistic.
func (item *googleItem) identity() (name, statistic string) {
	old := googleOldAggregate().FindStringSubmatch(item.Name)
	switch {
	case item.Aggregate == "" && item.RunType != "iteration" && old != nil:
		return cmp.Or(item.RunName, old[1]), old[2]
	case item.RunType == "aggregate":
		return cmp.Or(item.RunName, item.Name), cmp.Or(item.Aggregate, "unnamed")
	}
	return cmp.Or(item.RunName, item.Name), ""
}

// addTo adds the item to the row as a sample or a statistic. A summary's mean is -1 until the file gives
// it.
func (item *googleItem) addTo(in *source.Input, row *trace.Row, statistic string) error {
	owner := "benchmark " + diag.Quote(item.Name)
	if statistic != "" && len(row.Value.Samples) > 0 {
		return nil
	}
	number, ok := item.Time.(float64)
	if !ok {
		return in.MissingField(owner, "real_time")
	}
	time, err := summary.InMicroseconds(in, summary.Samples(number), item.Unit, owner)
	if err != nil {
		return err
	}
	if statistic != "" && row.Value.Summary == nil {
		row.Value = summary.Mean(-1, item.Repetitions.Int())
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
