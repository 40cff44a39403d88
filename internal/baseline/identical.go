package baseline

import (
	"crypto/sha256"
	"reflect"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Skipped is a run that was not appended, because it is a copy of another.
type Skipped struct {
	Run, Original *trace.Run
	Stored        bool // the original is in the baseline, and not among the new runs
}

// SkipIdentical returns the added runs whose measurements would not be stored exactly like those of a
// stored run or an earlier added one, whatever their files are called.
func SkipIdentical(stored, added []*trace.Run) (fresh []*trace.Run, skipped []Skipped, err error) {
	originals := map[[sha256.Size]byte]*trace.Run{}
	for i, run := range slices.Concat(stored, added) {
		data, err := Encode([]*trace.Run{withoutTimeline(withModel(run, ""))})
		if err != nil {
			return nil, nil, err
		}
		sum := sha256.Sum256(data)
		if originals[sum] == nil {
			originals[sum] = run
		}
		if i < len(stored) {
			continue
		}
		if k := slices.IndexFunc(stored, func(old *trace.Run) bool { return sameAsOneWorkload(old, run) }); k >= 0 {
			originals[sum] = stored[k]
		}
		if original := originals[sum]; original != run {
			skipped = append(skipped, Skipped{run, original, slices.Contains(stored, original)})
		} else {
			fresh = append(fresh, run)
		}
	}
	return fresh, skipped, nil
}

// withoutTimeline returns a copy of the run without start times and calls. Two files that were saved from
// one trace may have those of different inferences.
func withoutTimeline(run *trace.Run) *trace.Run {
	bare := run.Copy()
	for _, row := range bare.Rows {
		row.Starts, row.Bars = nil, nil
	}
	if run.Cases != nil {
		bare.Cases = slice.Map(run.Cases, withoutTimeline)
	}
	return bare
}

// sameAsOneWorkload compares two runs of which one has no cases. Their stored forms can differ although they
// come from one trace, because format 1 lacks some rows and details, so it compares the measurements.
func sameAsOneWorkload(old, run *trace.Run) bool {
	if !old.Unsplit && !run.Unsplit {
		return false
	}
	old, run = toStore(cases.Whole(old)), toStore(cases.Whole(run))
	common := false
	for _, column := range trace.Columns([]*trace.Run{old, run}) {
		a, b := column.Runs[0], column.Runs[1]
		switch {
		case a == nil && column.Scope != trace.Operator:
		case a == nil || b == nil || !sameSeries(a.Value, b.Value) || !sameSeries(a.Cycles, b.Cycles) || nodeChange([]*trace.Row{a}, []*trace.Row{b}) != "":
			return false
		default:
			common = true
		}
	}
	return common
}

func sameSeries(a, b trace.Series) bool { return reflect.DeepEqual(storeSeries(a), storeSeries(b)) }
