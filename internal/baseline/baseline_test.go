package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/classify"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
	"github.com/optrace-gate/optrace-gate/internal/validate"
)

// model returns a warm run of a total and the named operators, of 100 us each times the scale.
func model(seed uint64, inferences int, scale float64, names ...string) *trace.Run {
	random := rand.New(rand.NewPCG(seed, 0))
	total := &trace.Row{Scope: trace.Total, Name: "model_run", Unit: "us", Value: trace.Series{Samples: make([]float64, inferences)}}
	run := &trace.Run{Format: "test", Source: "b.json", Warm: true, Inferences: inferences, Rows: []*trace.Row{total}}
	for _, name := range names {
		row := &trace.Row{Scope: trace.Operator, Name: name, Unit: "us"}
		for i := range inferences {
			row.Starts = append(row.Starts, total.Value.Samples[i])
			row.Value.Samples = append(row.Value.Samples, scale*(100+random.NormFloat64()))
			total.Value.Samples[i] += row.Value.Samples[i]
		}
		run.Rows = append(run.Rows, row)
	}
	return run
}

func encode(tb testing.TB, runs ...*trace.Run) []byte {
	tb.Helper()
	data, err := Encode(runs)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func decode(tb testing.TB, data []byte) []*trace.Run {
	tb.Helper()
	if !Is(data) {
		tb.Fatalf("not known as a baseline: %.80s", data)
	}
	runs, err := Decode("b.json", bytes.NewReader(data))
	if err != nil {
		tb.Fatal(err)
	}
	return runs
}

// fill gives every field of v, at any depth, a value of its own that is not zero.
func fill(t *testing.T, v reflect.Value, next *int) {
	*next++
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int:
		v.SetInt(int64(*next))
	case reflect.Uint16:
		v.SetUint(uint64(*next))
	case reflect.Float64:
		v.SetFloat(float64(*next) / 7)
	case reflect.String:
		v.SetString(fmt.Sprintf("<\"é%d\n", *next))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem(), next)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(t, v.Index(0), next)
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]string{"b": fmt.Sprint(*next), "a": "first"}))
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).Type() != reflect.TypeFor[[]*trace.Run]() { // a run's cases would never end
				fill(t, v.Field(i), next)
			}
		}
	default:
		t.Fatalf("cannot fill a %v", v.Type())
	}
}

// filledRun returns a run without cases in which every other field has a value that a file can hold.
func filledRun(t *testing.T, next *int) *trace.Run {
	run := &trace.Run{}
	fill(t, reflect.ValueOf(run).Elem(), next)
	run.Source, run.Kept, run.Case.Phase, run.Basis = "b.json", []int{1}, trace.Decode, trace.ColdInference
	row := run.Rows[0]
	row.Scope, row.Device, row.Better, row.Gating = trace.Operator, trace.NPU, trace.Higher, trace.Advisory
	row.Type, row.Measure, row.Scaling.Kind = "ConvInteger", trace.Rate, trace.RateOver
	row.Role, row.StartsFrom = 0, 3
	for role := trace.Role(1); role.String() != ""; role <<= 1 {
		row.Role |= role
	}
	return run
}

// TestEveryFieldSurvives fails when the trace model gains a field that the file does not carry.
func TestEveryFieldSurvives(t *testing.T) {
	next := new(int)
	single, session := filledRun(t, next), filledRun(t, next)
	session.Cases, session.Unsplit = []*trace.Run{filledRun(t, next), filledRun(t, next)}, false
	got := decode(t, encode(t, single, session))

	for _, run := range append([]*trace.Run{single, session}, session.Cases...) {
		run.Saved = false                              // package load sets it
		run.WarmupFound, run.Failed = false, nil       // they matter only in a current side
		run.Rows[0].Work, run.Rows[0].Family = nil, "" // only a raw run has the one, and classify sets the other
		run.Rows[0].CallTime = 0
		classify.Run(run)
	}
	session.Rows, session.Inputs, session.Dropped, session.Kept = nil, nil, nil, nil // its cases have them
	if want := []*trace.Run{single, session}; !reflect.DeepEqual(got, want) {
		have, _ := json.Marshal(got)
		wanted, _ := json.Marshal(want)
		t.Errorf("add the missing field to format.go or row.go:\n got %s\nwant %s", have, wanted)
	}
}

func TestRepeatsAreStoredOnce(t *testing.T) {
	run := model(1, 100, 1, "a")
	run.Inputs = slices.Repeat([]string{"1x8x192", "1x64x192"}, 50)
	weights := &trace.Row{Scope: trace.Metric, Measure: trace.Bytes, Name: trace.Weights, Unit: trace.SizeUnit}
	weights.Value.Samples, run.Rows = slices.Repeat([]float64{23068672}, 100), append(run.Rows, weights)
	data := encode(t, run)
	for _, text := range []string{"1x64x192", "23068672"} {
		if n := bytes.Count(data, []byte(text)); n != 1 {
			t.Errorf("%s is stored %d times", text, n)
		}
	}
	if got := decode(t, data)[0]; !slices.Equal(got.Inputs, run.Inputs) || !reflect.DeepEqual(got.Rows[2], weights) {
		t.Errorf("got the inputs %q and the row %+v", got.Inputs, got.Rows[2])
	}
}

func TestLongRunIsBoundedAndExact(t *testing.T) {
	run := model(1, 20_000, 1, "a", "b")
	run.Source, run.Warmup, run.Dropped = "/home/someone/trace.json", 5000, make([]float64, 5000)
	want := run.Rows[1].Value.Describe()
	data := encode(t, run)
	if len(run.Rows[1].Value.Samples) != 20_000 {
		t.Error("Encode changed its argument")
	}
	if len(data) > 20_000 || bytes.Contains(data, []byte("someone")) {
		t.Errorf("%d bytes, beginning %.200s", len(data), data)
	}
	got := decode(t, data)[0]
	if series := got.Rows[1].Value; len(series.Samples) != MaxSamples || !reflect.DeepEqual(series.Describe(), want) {
		t.Errorf("%d samples described as %+v, want %+v", len(series.Samples), series.Describe(), want)
	}
	if !bytes.Equal(encode(t, got), data) {
		t.Error("saving a baseline again changed it")
	}
}

func TestReadsAnyLayout(t *testing.T) {
	for _, data := range [][]byte{encode(t, model(1, 3, 1, "a")), frozen(t, 1), frozen(t, 2)} {
		var tree any
		if err := json.Unmarshal(data, &tree); err != nil {
			t.Fatal(err)
		}
		sorted, _ := json.MarshalIndent(tree, "", "\t")
		if !reflect.DeepEqual(decode(t, bytes.ReplaceAll(sorted, []byte("\n"), []byte("\r\n"))), decode(t, data)) {
			t.Errorf("the runs differ in\n%s", sorted)
		}
	}
	for _, other := range []string{`{"format": "onnxruntime"}`, `[{"name": "optrace-gate baseline"}]`, "name,time\n"} {
		if Is([]byte(other)) {
			t.Errorf("%s is taken for a baseline", other)
		}
	}
}

func TestNewerVersionWithSortedMembers(t *testing.T) {
	for _, runs := range []string{`[{"new":1,"rows":[{}]}]`, `[{"rows":[{"kind":"new"}]}]`, `{"a":1}`, `[{"rows":[{"value":{"samples":"packed"}}]}]`} {
		for version, want := range map[int]string{1: "is damaged", 2: "is damaged", 3: "version 3, which is newer"} {
			text := fmt.Sprintf(`{"format":%q,"runs":%s,"schema_version":%d}`, signature, runs, version)
			if _, err := Decode("b.json", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s gives %v", text, err)
			}
		}
	}
}

func TestWeightIsBounded(t *testing.T) {
	d := &meter{weight: maxWeight - rowWeight}
	if d.charge(0, 0) != nil || d.charge(0, 0) == nil {
		t.Error("want the last row within the limit accepted, and the next refused")
	}
}

// appendRuns is Append with the default comparison as its judge.
func appendRuns(stored, added []*trace.Run, window int) ([]*trace.Run, error) {
	out, err := Append(stored, added, window, func(stored, added []*trace.Run) error {
		_, err := compare.Compare(stored, added, compare.DefaultPolicy())
		return err
	})
	if err != nil {
		return nil, err
	}
	return out.Runs, nil
}

func TestAppend(t *testing.T) {
	var stored []*trace.Run
	for seed := range uint64(4) {
		stored = append(stored, model(seed, 30, 1, "a", "b"))
	}
	added := model(9, 30, 1.5, "a", "b")
	runs, err := appendRuns(stored, []*trace.Run{added}, 3)
	if err != nil || !bytes.Equal(encode(t, runs...), encode(t, stored[2], stored[3], added)) {
		t.Fatalf("%d runs, %v", len(runs), err)
	}
	for _, window := range []int{1, 10} {
		_, err := appendRuns(stored, []*trace.Run{model(9, 30, 1, "x", "y")}, window)
		if err == nil || !strings.Contains(err.Error(), "different model") {
			t.Errorf("window %d: %v", window, err)
		}
	}
}

func TestAppendNamesRunsAsStored(t *testing.T) {
	// A file's name is followed by the name of its model's only operator.
	files := func(specs string) []*trace.Run {
		return slice.Map(strings.Fields(specs), func(spec string) *trace.Run {
			name, operator, _ := strings.Cut(spec, ":")
			run := model(1, 5, 1, operator)
			run.Source = name + ".csv"
			return run
		})
	}
	for _, c := range []struct{ stored, added, want string }{
		{"cnn:a", "nightly:a nightly:a", ",,"},
		{"cnn:a rnn:b", "nightly:b", "cnn,rnn,rnn"},
		{"cnn:a rnn:b cnn:a rnn:b cnn:a rnn:b", "cnn:a cnn:a", "rnn,rnn,cnn,rnn,cnn,cnn"},
		{"monday:a tuesday:a", "friday:a", "monday,tuesday,"},
		{"small:a large:a small:a large:a", "large-3:a", "small,large,small,large,large"},
		{"small:a large:a small:a large:a", "medium:a", "medium.csv: this run fits several sessions"},
		{"cnn:a rnn:b", "cnn:a gan:c", "gan.csv: a different model cannot be appended"},
	} {
		stored, err := appendRuns(nil, files(c.stored), 10)
		if err != nil {
			t.Fatal(err)
		}
		runs, err := appendRuns(stored, files(c.added), 3)
		if got := strings.Join(slice.Map(runs, modelOf), ","); got != c.want && (err == nil || !strings.HasPrefix(err.Error(), c.want)) {
			t.Errorf("%s and %s give %q, %v; want %q", c.stored, c.added, got, err, c.want)
		}
	}
}

func TestBenchmarksKeepAWindowEach(t *testing.T) {
	suite := func(names ...string) (runs []*trace.Run) {
		for _, name := range names {
			run := model(1, 5, 1, name)
			run.Independent, run.Rows = true, run.Rows[1:]
			runs = append(runs, run)
		}
		return runs
	}
	runs, err := appendRuns(suite("retired", "a", "b", "c", "a", "b", "c"), suite("a", "b", "c"), 2)
	var got string
	for _, run := range runs {
		got += run.Rows[0].Name
	}
	if err != nil || got != "abcabc" {
		t.Errorf("kept %q, %v", got, err)
	}
}

func TestLockTimeoutSaysWhatToDo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "b.json")
	unlock, err := atomicfile.Lock(path, atomicfile.LockTimeout)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	_, err = atomicfile.Lock(path, time.Millisecond)
	if e, ok := errors.AsType[*diag.Error](err); !ok || e.File != path || !strings.Contains(e.Cure, "wait for that process") {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentSavesLoseNothing(t *testing.T) {
	const savers = 16
	dir := t.TempDir()
	path := filepath.Join(dir, "b.json")
	read := func() ([]*trace.Run, error) {
		data, err := os.ReadFile(path)
		if os.IsNotExist(err) {
			return nil, nil
		}
		return Decode(path, bytes.NewReader(data))
	}
	var group sync.WaitGroup
	for seed := range uint64(savers) {
		group.Go(func() {
			err := Save(path, func() ([]*trace.Run, error) {
				runs, err := read()
				return append(runs, model(seed, 3, 1, "a")), err
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if runs, err := read(); len(runs) != savers {
		t.Errorf("%d runs, %v", len(runs), err)
	}
	if held, _ := os.ReadDir(dir); len(held) != 1 {
		t.Errorf("the directory holds %v", held)
	}
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "b.json")
	if err := os.WriteFile(path, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, choose := range []func() ([]*trace.Run, error){
		func() ([]*trace.Run, error) { return nil, io.ErrUnexpectedEOF },
		func() ([]*trace.Run, error) {
			return []*trace.Run{model(1, 3, 1, strings.Repeat("x", 2*maxRowBytes))}, nil
		},
	} {
		err := Save(path, choose)
		if data, _ := os.ReadFile(path); err == nil || string(data) != "old" {
			t.Errorf("got %v, and the file holds %.40q", err, data)
		}
	}
}

// FuzzDecode checks that any text gives an error with the file's name, or runs that can be
// summarised, judged and saved again.
func FuzzDecode(f *testing.F) {
	f.Add(frozen(f, 1))
	f.Add(frozen(f, 2))
	f.Add(encode(f, decode(f, frozen(f, 2))[:2]...)) // without the unsplit run, so that its cases are judged
	f.Add(encode(f, model(1, 4, 1, "a", "b"), model(2, 4, 1, "a", "b")))
	f.Add(encode(f, withBars(2, 2, 2)))
	f.Fuzz(func(t *testing.T, data []byte) {
		runs, err := Decode("b.json", bytes.NewReader(data))
		if err != nil {
			if diag.AsError(err).File != "b.json" {
				t.Errorf("no place in %v", err)
			}
			return
		}
		decode(t, encode(t, runs...))
		if cases.AnyUnsplit(runs) && validate.Repeats(slice.Map(runs, cases.Whole)) != nil {
			return
		}
		res, err := compare.Compare(runs, runs, compare.DefaultPolicy())
		if _, bad := json.Marshal([]any{compare.Inspect(runs), res}); bad != nil {
			t.Errorf("a figure is not finite: %v (%v)", bad, err)
		}
	})
}
