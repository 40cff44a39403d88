package baseline

import (
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func TestSkipIdenticalComparesTheStoredForm(t *testing.T) {
	long := func(seed uint64) *trace.Run { return model(seed, 3*MaxSamples, 1, "a", "b") }
	for _, unsplit := range []bool{false, true} {
		first := long(1)
		first.Unsplit = unsplit
		stored, outlier := decode(t, encode(t, first)), long(1)
		outlier.Rows[1].Value.Samples[1] *= 2 // the mean tells, whether or not this sample is stored
		fresh, skipped, err := SkipIdentical(stored, []*trace.Run{long(1), long(2), long(2), outlier})
		if err != nil || len(fresh) != 2 || len(skipped) != 2 || !skipped[0].Stored || skipped[1].Stored {
			t.Errorf("unsplit %v: %d fresh, skipped %v, %v", unsplit, len(fresh), skipped, err)
		}
	}
}

func TestGraphChange(t *testing.T) {
	extra := func(edit func(*trace.Run, *trace.Row)) func(*trace.Run) {
		return func(run *trace.Run) {
			row := model(3, 4, 0.001, "x").Rows[1]
			run.Rows = append(run.Rows, row)
			edit(run, row)
		}
	}
	for name, c := range map[string]struct {
		edit func(*trace.Run)
		want string
	}{
		"unchanged":     {func(*trace.Run) {}, ""},
		"tiny operator": {extra(func(*trace.Run, *trace.Row) {}), `"x" is new`},
		"removed":       {func(r *trace.Run) { r.Rows = r.Rows[:2] }, `"b" is gone`},
		"precision":     {func(r *trace.Run) { r.Rows[1].Precision = "int8" }, `"a" has another precision`},
		"shape":         {func(r *trace.Run) { r.Rows[1].Shape = "2x8" }, `"a" has other shapes`},
		"calls":         {func(r *trace.Run) { r.Rows[1].Calls = 3 }, `"a" runs another number of times`},
		"polling":       {func(r *trace.Run) { r.Rows[1].Calls = 2.25 }, ""},
		"some steps":    {extra(func(_ *trace.Run, row *trace.Row) { row.Value.Samples[2] = 0 }), ""},
		"wait":          {extra(func(_ *trace.Run, row *trace.Row) { row.Role = trace.Wait }), ""},
		"kernel":        {extra(func(_ *trace.Run, row *trace.Row) { row.Scope = trace.Launched }), ""},
		"one capture":   {extra(func(run *trace.Run, _ *trace.Row) { run.Capture = true }), ""},
		"cut table":     {func(r *trace.Run) { r.Rows, r.Partial = r.Rows[:2], true }, ""},
		"mixed inputs":  {func(r *trace.Run) { r.Rows[1].Shape, r.Case.Input, r.Unsplit = "2x8", "*x8", true }, ""},
	} {
		var runs []*trace.Run
		for seed := range uint64(3) {
			run := model(seed, 4, 1, "a", "b")
			run.Rows[1].Node = trace.Node{Shape: "1x8", Precision: "float", Calls: 2}
			runs = append(runs, run)
		}
		c.edit(runs[2])
		if got := graphChange(runs[:2], runs[2:]); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestRestartDropsOneModel(t *testing.T) {
	// A file's name is followed by its operators, a letter each.
	files := func(specs string) []*trace.Run {
		return slice.Map(strings.Fields(specs), func(spec string) *trace.Run {
			name, operators, _ := strings.Cut(spec, ":")
			run := model(1, 5, 1, strings.Split(operators, "")...)
			run.Source = name + ".csv"
			return run
		})
	}
	for _, c := range []struct{ stored, added, want string }{
		{"small:abc large:abc small:abc large:abc", "large:abd", "small,small,large"},
		{"small:abc large:abc", "large:abd", "small,large"},
		{"small:abc large:abc", "small:abd large:abd", "small,large"},
		{"a:abc b:abc", "a:abd", ""},
		{"cnn:abc rnn:xyz", "profile:abd", "rnn,cnn"},
		{"cnn:abc rnn:xyz", "cnn:abd rnn:xyz", "rnn,cnn,rnn"},
		{"small:abc large:abc", "profile:abd", "profile.csv: this run fits several sessions"},
		{"bert:abc rnn:xyz", "roberta:abd", "roberta.csv: a different model"},
		{"cnn:abc", "cnn:abc gan:abd", "gan.csv: a different model"},
		{"cnn:abc", "cnn:abd cnn:abe", "cnn.csv: a different model"},
	} {
		stored, err := appendRuns(nil, files(c.stored), 10)
		if err != nil {
			t.Fatal(err)
		}
		runs, err := appendRuns(stored, files(c.added), 10)
		got := strings.Join(slice.Map(runs, modelOf), ",")
		if err != nil {
			got = err.Error()[:min(len(err.Error()), max(len(c.want), 1))]
		}
		if got != c.want {
			t.Errorf("%s and %s give %q, %v; want %q", c.stored, c.added, got, err, c.want)
		}
	}
}
