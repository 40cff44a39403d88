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
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/diag"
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
			if name := v.Type().Field(i).Name; name != "Cases" && name != "Work" && name != "Family" {
				fill(t, v.Field(i), next)
			}
		}
	default:
		t.Fatalf("cannot fill a %v", v.Type())
	}
}

// TestEveryFieldSurvives fails when the trace model gains a field that the file does not carry.
func TestEveryFieldSurvives(t *testing.T) {
	var run trace.Run
	fill(t, reflect.ValueOf(&run).Elem(), new(int))
	row := run.Rows[0]
	run.Source, run.Kept = "b.json", []int{1}
	run.WarmupFound, run.Failed = false, nil // they matter only in a current side
	row.Scope, row.Device, row.Better, row.Gating = trace.Metric, trace.NPU, trace.Higher, trace.Advisory
	run.Case, run.Inputs, run.Unsplit, run.Basis = trace.Case{}, nil, false, trace.ColdInference
	row.Role, row.Measure = trace.Opaque|trace.HostCall, trace.Number // the other roles follow from names
	row.Workload = trace.Workload{PromptTokens: trace.NewAmount(3, 9, 5.55), GeneratedTokens: trace.NewAmount(0, 0, 0)}
	row.Scaling.Kind = trace.RateOver
	if got := decode(t, encode(t, &run))[0]; !reflect.DeepEqual(got, &run) {
		have, _ := json.Marshal(got)
		want, _ := json.Marshal(run)
		t.Errorf("add the missing field to format.go:\n got %s\nwant %s", have, want)
	}
}

func TestACaseIsNotDroppedInSilence(t *testing.T) {
	run := model(1, 3, 1, "a")
	run.Case.Phase = "prefill"
	if _, err := Encode([]*trace.Run{run}); err == nil || !strings.Contains(err.Error(), "prefill") {
		t.Errorf("got %v", err)
	}
}

// TestVersion1 reads a file that must never be edited: users have committed ones like it.
func TestVersion1(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	runs := decode(t, data)
	want := &trace.Row{
		Scope: trace.Operator, Name: "/stem/Conv_3", Key: "/stem/Conv", Unit: "us", Node: trace.Node{Type: "Conv", Provider: "QNN", Device: trace.NPU, Partition: "graph 1", Shape: "1x8", Precision: "uint8", Calls: 2, Attrs: map[string]string{"fused": "Relu"}},
		Role: trace.Opaque, Measure: trace.DeviceTime,
		Derived: true, Starts: []float64{0, 1.5}, Value: trace.Series{Samples: []float64{10, 10.5, 11}},
		Cycles: trace.Series{Samples: []float64{10000, 10500, 11000}},
	}
	if len(runs) != 2 || !reflect.DeepEqual(runs[0].Rows[1], want) {
		t.Errorf("got %d runs, and the row %+v", len(runs), runs[0].Rows[1])
	}
	if again := encode(t, runs...); Version == 1 && !bytes.Equal(again, data) {
		t.Errorf("version 1 is now written as\n%s", again)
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
	data := encode(t, model(1, 3, 1, "a"))
	var tree any
	if err := json.Unmarshal(data, &tree); err != nil {
		t.Fatal(err)
	}
	sorted, _ := json.MarshalIndent(tree, "", "\t")
	if !reflect.DeepEqual(decode(t, bytes.ReplaceAll(sorted, []byte("\n"), []byte("\r\n"))), decode(t, data)) {
		t.Error("the runs differ")
	}
	for _, other := range []string{`{"format": "onnxruntime"}`, `[{"name": "optrace-gate baseline"}]`, "name,time\n"} {
		if Is([]byte(other)) {
			t.Errorf("%s is taken for a baseline", other)
		}
	}
}

func TestRefusals(t *testing.T) {
	good, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, new, want string }{
		{`"schema_version": 1`, `"schema_version": 2, "more": true`, "b.json: the baseline has format version 2, which is newer"},
		{`"schema_version": 1`, `"schema_version": 0`, "b.json:3: the baseline is damaged: its version"},
		{`"schema_version": 1,`, ``, "it lacks its format, its version or its runs"},
		{`[10,10.5,11]`, `[10,null,11]`, `b.json:7: the baseline is damaged: "samples" has a value of the wrong kind`},
		{`[10,10.5,11]`, `[10,NaN,11]`, "b.json:7: the baseline is damaged: it is not valid JSON"},
		{`[10,10.5,11]`, `[10,1e999,11]`, "b.json:7: "},
		{`[10,10.5,11]`, `[10,20.5,11]`, `b.json:7: the baseline is damaged: the row "/stem/Conv_3" has a mean that is not`},
		{`[10000,`, `[-10000,`, "cannot be a measurement"},
		{`"kind":"operator"`, `"kind":"type"`, `unknown kind "type"`},
		{`21 prompt tokens`, `21 apples`, `unknown workload "21 apples"`},
		{`"opaque"`, `"opaqe"`, `b.json:7: the baseline is damaged: it has the unknown member "opaqe"`},
		{`"opaque":true`, `"opaque":true,"opaque":true`, "b.json:7: "},
		{`"kept":[0,2,4]`, `"kept":[0,2,5]`, `"kept" that does not fit`},
		{`"inferences":5`, `"inferences":-5`, "out of range"},
		{`"rows":[`, `"rows":[null,`, "a row that is null"},
		{`"runs": [`, `"runs": [null,`, "its runs"},
		{`{"kind":"operator"`, "<<<<<<< HEAD\n" + `{"kind":"operator"`, "b.json:7: the baseline is damaged: it has an unresolved merge conflict"},
		{"]\n}\n", "]\n}\n{}", "more follows its end"},
		{`"Relu"`, `"` + strings.Repeat("x", 2*maxRowBytes) + `"`, "b.json: a row of the baseline is longer than the limit"},
	} {
		_, err := Decode("b.json", strings.NewReader(strings.Replace(string(good), c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s gives %v, want %s", c.new, err, c.want)
		}
	}
	for n := range len(bytes.TrimSpace(good)) {
		if _, err := Decode("b.json", bytes.NewReader(good[:n])); err == nil || n > 0 && !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut at %d: %v", n, err)
		}
	}
}

func TestNewerVersionWithSortedMembers(t *testing.T) {
	for _, runs := range []string{`[{"new":1,"rows":[{}]}]`, `[{"rows":[{"kind":"new"}]}]`, `{"a":1}`, `[{"rows":[{"value":{"samples":"packed"}}]}]`} {
		for version, want := range map[int]string{1: "is damaged", 2: "version 2, which is newer"} {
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

func TestAppend(t *testing.T) {
	var stored []*trace.Run
	for seed := range uint64(4) {
		stored = append(stored, model(seed, 30, 1, "a", "b"))
	}
	added := model(9, 30, 1.5, "a", "b")
	runs, err := Append(stored, []*trace.Run{added}, 3)
	if err != nil || !reflect.DeepEqual(runs, []*trace.Run{stored[2], stored[3], added}) {
		t.Fatalf("%d runs, %v", len(runs), err)
	}
	for _, window := range []int{1, 10} {
		_, err := Append(stored, []*trace.Run{model(9, 30, 1, "x", "y")}, window)
		if err == nil || !strings.Contains(err.Error(), "different model") {
			t.Errorf("window %d: %v", window, err)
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
	runs, err := Append(suite("retired", "a", "b", "c", "a", "b", "c"), suite("a", "b", "c"), 2)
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
	unlock, err := lock(path, lockTimeout)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	_, err = lock(path, time.Millisecond)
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
	frozen, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(frozen)
	f.Add(encode(f, model(1, 4, 1, "a", "b"), model(2, 4, 1, "a", "b")))
	f.Fuzz(func(t *testing.T, data []byte) {
		runs, err := Decode("b.json", bytes.NewReader(data))
		if err != nil {
			if diag.AsError(err).File != "b.json" {
				t.Errorf("no place in %v", err)
			}
			return
		}
		decode(t, encode(t, runs...))
		if validate.Repeats(runs) != nil {
			return
		}
		res, err := compare.Compare(runs, runs, compare.DefaultPolicy())
		if _, bad := json.Marshal([]any{compare.Inspect(runs), res}); bad != nil {
			t.Errorf("a figure is not finite: %v (%v)", bad, err)
		}
	})
}
