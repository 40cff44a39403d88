package parse

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func TestThousandths(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "12": 12000, "1.5": 1500, "0.0005": 1, "0.00049": 0, "1e3": 1e6, "-2.5": -2500,
		"4203669604595.407": 4203669604595407, "1661203462584767.001": 1661203462584767001,
	} {
		if got, ok := thousandths([]byte(text)); !ok || got != want {
			t.Errorf("%s: got %d, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", "NaN", "Infinity", "null", "1,5", "1.2.3", "12us", "99999999999999999999999"} {
		if got, ok := thousandths([]byte(text)); ok {
			t.Errorf("%q was read as %d", text, got)
		}
	}
}

// A cut gives an error, or a warning and only inferences that are whole.
func TestCutEventFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for _, path := range fixtures(t) {
		format := filepath.Base(filepath.Dir(path))
		if !slices.Contains([]string{ortFormat, pytorchFormat, chromeFormat, optraceFormat}, format) {
			continue
		}
		_, data := loadFixture(t, filepath.Join(format, filepath.Base(path)))
		whole, err := readFixture(path, data)
		if err != nil || len(whole) > 1 {
			continue
		}
		for size := len(bytes.TrimSpace(data)) - 1; size >= 0; size -= 1 + random.IntN(1+len(data)/100) {
			runs, err := readFixture(path, data[:size])
			if err != nil {
				continue
			}
			if !slices.Contains(runs[0].Warnings, unclosedWarning) || format == ortFormat && !samplesAreOf(runs[0], whole[0]) {
				t.Fatalf("%s cut to %d bytes:\n%s", path, size, dump(t, runs, nil))
			}
		}
	}
}

// samplesAreOf reports whether each inference of part is one of whole's, in every row that part has.
func samplesAreOf(part, whole *trace.Run) bool {
	columns := trace.Columns([]*trace.Run{part, whole})
	for i := range part.Inferences {
		found := false
		for k := range whole.Inferences {
			found = found || !slices.ContainsFunc(columns, func(c *trace.Column) bool {
				return c.Runs[0] != nil && c.Runs[1] != nil && !c.Once && c.Runs[0].Value.Samples[i] != c.Runs[1].Value.Samples[k]
			})
		}
		if !found {
			return false
		}
	}
	return true
}

// The profile is long enough to be summed in batches, and to cross the stream's window.
func TestORTEventOrderChangesNothing(t *testing.T) {
	const nodes, inferences = 70, 250
	lines := strings.Split(strings.Trim(string(ortProfile(nodes, inferences)), "[]\n")+",", "\n")
	starts := map[string]int{}
	for _, line := range lines {
		_, rest, _ := strings.Cut(line, `"ts" :`)
		starts[line], _ = strconv.Atoi(rest[:strings.IndexByte(rest, ',')])
	}
	for _, reorder := range []func(){
		func() {},
		func() { slices.Reverse(lines) },
		func() { slices.SortFunc(lines, func(a, b string) int { return cmp.Compare(starts[a], starts[b]) }) },
		func() {
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
		},
	} {
		reorder()
		runs, err := Read("f", strings.NewReader("["+strings.Join(lines, "")+"]"), Options{})
		if err != nil || runs[0].Inferences != inferences || len(runs[0].Rows) != nodes+1 || len(runs[0].Warnings) > 0 {
			t.Fatalf("%.500s", dump(t, runs, err))
		}
		for i, row := range runs[0].Rows[1:] {
			for k, got := range row.Value.Samples {
				if want := float64(i%50 + 1 + k%2*100); got != want {
					t.Fatalf("%s in inference %d: got %v, want %v", row.Name, k, got, want)
				}
			}
		}
	}
}

// Only metadata fits in the head, so the format shows itself late.
func TestDialectShownLate(t *testing.T) {
	padding := strings.Repeat(`{"ph":"M","name":"thread_name","args":{"name":"worker"}},`, 2000)
	for events, want := range map[string]string{
		`{"ph":"X","cat":"cpu_op","name":"aten::mm","ts":1,"dur":2}]}`:                      `"Format":"pytorch"`,
		`{"ph":"X","cat":"Session","name":"model_run","ts":1,"dur":2}]}`:                    "pass --input-format onnxruntime",
		`{"ph":"X","name":"q::Add","ts":1,"dur":2}],"header":{"artifact_type":"OP_TRACE"}}`: "pass --input-format qnn-optrace",
	} {
		runs, err := Read("f", strings.NewReader(`{"traceEvents":[`+padding+events), Options{})
		if got := dump(t, runs, err); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPartitionLosesItsHash(t *testing.T) {
	args := ortNodeArgs{ortOpName: []byte(`"12345678901_CoreML_12345678901_0"`), ortProvider: []byte(`"CoreMLExecutionProvider"`)}
	node := describeORTNode("CoreMLExecutionProvider_12345678901_CoreML_12345678901_0_0_kernel_time", &args)
	if node.Name != "CoreMLExecutionProvider_CoreML_0_0" || node.Type != "CoreML_0" {
		t.Errorf("got the name %q and the type %q", node.Name, node.Type)
	}
}
