package history

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/baseline"
	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var start = time.Date(2026, 3, 14, 9, 26, 53, 0, time.UTC)

// synthetic returns a warm run of a model with two blocks of four operators. slower multiplies the times of those
// whose names begin with a key.
func synthetic(random *rand.Rand, slower map[string]float64) []*trace.Run {
	const inferences = 12
	total := &trace.Row{Scope: trace.Total, Name: "run", Unit: trace.Microseconds, Value: trace.Series{Samples: make([]float64, inferences)}}
	run := &trace.Run{Format: "synthetic", Warm: true, Inferences: inferences, Rows: []*trace.Row{total}}
	for i := range 8 {
		row := &trace.Row{Scope: trace.Operator, Name: fmt.Sprintf("/b%d/op%d", i/4, i), Unit: trace.Microseconds}
		time := 100 * (1 + 0.004*random.NormFloat64())
		for prefix, factor := range slower {
			if strings.HasPrefix(row.Name, prefix) {
				time *= factor
			}
		}
		for k := range inferences {
			row.Value.Samples = append(row.Value.Samples, time*(1+0.01*random.NormFloat64()))
			total.Value.Samples[k] += row.Value.Samples[k]
		}
		run.Rows = append(run.Rows, row)
	}
	return []*trace.Run{run}
}

// filled returns a directory with the commits c0, c1 and so on, an hour apart.
func filled(t *testing.T, commits int, slower func(commit int) map[string]float64) *Store {
	t.Helper()
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	s := &Store{Name: "store", Files: Directory(dir)}
	for i := range commits {
		when := start.Add(time.Duration(i) * time.Hour)
		if _, err := s.Add(t.Context(), "NPU", Commit{ID: "c" + strconv.Itoa(i), Time: when}, synthetic(random, slower(i)), when); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func unchanged(int) map[string]float64 { return nil }

func judge(t *testing.T, s *Store, now time.Time, slower map[string]float64) (*result.Result, error) {
	t.Helper()
	current := synthetic(rand.New(rand.NewPCG(2, 2)), slower)
	b, err := s.Baseline(t.Context(), Query{Machine: "npu", Window: 10, Threshold: 0.1, Now: now, Current: current})
	if err != nil {
		return nil, err
	}
	return b.Compare(current, compare.DefaultPolicy(), isFailed)
}

func isFailed(res *result.Result) bool { return res.Verdict == result.Failed }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fileOf(s *Store, commit string) string {
	return must(filepath.Glob(filepath.Join(string(s.Files.(Directory)), "*", "*", "*-"+commit+extension)))[0]
}

func TestADamagedFileIsNamedAndLeftOut(t *testing.T) {
	for name, damage := range map[string]func(file, other []byte) []byte{
		"empty":            func(_, _ []byte) []byte { return nil },
		"text":             func(_, _ []byte) []byte { return []byte("<<<<<<< HEAD") },
		"cut early":        func(file, _ []byte) []byte { return file[:40] },
		"cut late":         func(file, _ []byte) []byte { return file[:len(file)-1] },
		"a changed byte":   func(file, _ []byte) []byte { file[len(file)-200]++; return file },
		"another commit's": func(_, other []byte) []byte { return other },
	} {
		t.Run(name, func(t *testing.T) {
			s := filled(t, 4, unchanged)
			path := fileOf(s, "c3")
			if err := os.WriteFile(path, damage(must(os.ReadFile(path)), must(os.ReadFile(fileOf(s, "c0")))), 0o666); err != nil {
				t.Fatal(err)
			}
			h := must(s.Show(t.Context(), "", 0.1, ""))
			if len(h.Machines[0].Commits) != 3 || len(h.Warnings) != 1 || !strings.Contains(h.Warnings[0], filepath.Base(path)) {
				t.Errorf("%d commits, and the warnings %q", len(h.Machines[0].Commits), h.Warnings)
			}
			if res := must(judge(t, s, start, map[string]float64{"/b0": 1.3})); res.Verdict != result.Failed || len(res.History.Commits) != 3 {
				t.Errorf("the verdict is %s, against %v", res.Verdict, res.History.Commits)
			}
			added := must(s.Add(t.Context(), "npu", Commit{ID: "c3"}, synthetic(rand.New(rand.NewPCG(3, 3)), nil), start))
			if h := must(s.Show(t.Context(), "", 0.1, "")); added.Kept || len(h.Machines[0].Commits) != 4 {
				t.Error("adding the commit again did not replace the file")
			}
		})
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	s := filled(t, 3, unchanged)
	path := fileOf(s, "c2")
	text := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path)))))))
	text = bytes.Replace(text, []byte(`"schema_version":1,`), []byte(`"schema_version":2,"cases":7,`), 1)
	if err := os.WriteFile(path, must(pack(bytes.Replace(text, []byte(`,"cases":[`), []byte(`,"new":[`), 1))), 0o666); err != nil {
		t.Fatal(err)
	}
	_, showErr := s.Show(t.Context(), "", 0.1, "")
	_, judgeErr := judge(t, s, start, nil)
	_, addErr := s.Add(t.Context(), "npu", Commit{ID: "c3"}, synthetic(rand.New(rand.NewPCG(3, 3)), nil), start)
	for _, err := range []error{showErr, judgeErr, addErr} {
		if err == nil || errors.Is(err, ErrEmpty) || !strings.Contains(err.Error(), "format version 2") || !strings.Contains(err.Error(), "upgrade") {
			t.Errorf("the error is %v", err)
		}
	}
}

// testdata/version1 was written by the first release with a history, and is never written again. It has two imported
// commits, and then eight of the synthetic model, whose second block is 30% slower from c5 on.
func TestVersion1StillOpens(t *testing.T) {
	if Version == 1 && baseline.Version != 2 {
		t.Fatal("version 1 holds baselines of format 2; a new baseline format needs a new version of the history")
	}
	s := &Store{Name: "version1", Files: Directory("testdata/version1")}
	h := must(s.Show(t.Context(), "", 0.1, ""))
	m := h.Machines[0]
	if e := m.Events; m.Name != "NPU" || len(m.Commits) != 10 || len(h.Warnings) > 0 || len(e) != 1 || m.Commits[e[0].To].ID != "c5" || e[0].Behind[0].Name != "/b1" {
		t.Errorf("the machine %s has the commits %v and the events %+v; warnings: %q", m.Name, m.Commits, e, h.Warnings)
	}
	if res := must(judge(t, s, start, map[string]float64{"/b1": 1.3})); res.Verdict != result.Passed || !slices.Equal(res.History.Commits, []string{"c5", "c6", "c7"}) {
		t.Errorf("the verdict is %s, against %v", res.Verdict, res.History.Commits)
	}
}

func TestAnyNameSurvivesItsPath(t *testing.T) {
	for _, name := range []string{"npu", "a/b", "..", "con", "nul.x", "Snapdragon X", "µ", "50%", "a\nb", `c:\x`, "x.", "-1-2"} {
		for _, when := range []time.Time{{}, start} {
			want := newEntry(name, name, when, 7)
			if got, ok := parseEntry(want.path); !ok || got != want || !filepath.IsLocal(want.path) || strings.Count(want.path, "/") != 2 || reserved().MatchString(strings.Split(want.path, "/")[0]) {
				t.Errorf("%q has the path %q, which reads as %+v", name, want.path, got)
			}
		}
	}
	for _, path := range []string{"README.md", "npu/notes.json.gz", "npu/imported/x-c.json.gz", "npu/imported/.1-c.json.gz.tmp", "npu/imported/1-.json.gz"} {
		if _, ok := parseEntry(path); ok {
			t.Errorf("%s is taken for a record", path)
		}
	}
}

func TestOrderFollowsTheGraph(t *testing.T) {
	// a ← b ← (unmeasured) ← merge → side → a
	parents := map[string][]string{"b": {"a"}, "gap": {"b"}, "side": {"a"}, "merge": {"gap", "side"}}
	got := inOrder([]string{"imported", "merge", "side", "b", "a", "label"}, func(id string) string { return id }, parents)
	if want := []string{"imported", "a", "b", "side", "merge", "label"}; !slices.Equal(got, want) {
		t.Errorf("the order is %v, want %v", got, want)
	}
}

func TestStoredParentsGiveTheOrderOutsideARepository(t *testing.T) {
	s, random := &Store{Files: Directory(t.TempDir())}, rand.New(rand.NewPCG(1, 1))
	for _, i := range []int{5, 1, 4, 0, 3, 2} {
		commit := Commit{ID: strconv.Itoa(i), Parents: []string{strconv.Itoa(i - 1)}, Time: start}
		must(s.Add(t.Context(), "npu", commit, synthetic(random, from(4, map[string]float64{"/b0": 1.4})(i)), start))
	}
	if res := must(judge(t, s, start, map[string]float64{"/b0": 1.4})); !slices.Equal(res.History.Commits, []string{"4", "5"}) || res.Verdict != result.Passed {
		t.Errorf("the verdict is %s, against %v", res.Verdict, res.History.Commits)
	}
}
