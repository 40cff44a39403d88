package load

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/progress"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const table = "name,duration_us\nconv,9\nconv,5\nconv,5\n"

// tree makes a directory of traces and returns it.
func tree(t *testing.T, names ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, name := range names {
		write(t, filepath.Join(root, name), table)
	}
	return root
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// pathsIn returns a path relative to root for each of the space-separated names.
func pathsIn(root, names string) []pathspec.Path {
	paths := pathspec.Paths(strings.Fields(names)...)
	for i := range paths {
		paths[i].Root = root
	}
	return paths
}

func TestWhichFilesInWhichOrder(t *testing.T) {
	root := tree(t, "d/run-10", "d/run-2", "d/.hidden", "d/old/run-1", "nest/r10/t", "nest/r9/t", "odd[1]", "odd1", "build[arm64]/t")
	if err := os.Link(filepath.Join(root, "d/run-2"), filepath.Join(root, "link")); err != nil {
		t.Fatal(err)
	}
	for names, want := range map[string]string{
		"d":                    "d/run-2 d/run-10",
		"build[arm64]/*":       "build[arm64]/t",
		"d/run-*":              "d/run-2 d/run-10",
		"./d/run-{10,2}":       "d/run-2 d/run-10",
		"d/run-10 d":           "d/run-10 d/run-2",
		"d/run-2 ./d/run-2":    "d/run-2",
		"link d":               "link d/run-10",
		"d/**":                 "d/old/run-1 d/run-2 d/run-10",
		"d/**/*":               "d/old/run-1 d/run-2 d/run-10",
		"nest":                 "nest/r9/t nest/r10/t",
		"nest/r*":              "nest/r9/t nest/r10/t",
		"nest/../d/run-? odd1": "d/run-2 odd1",
		"odd[1]":               "odd[1]",
		"odd[0-9]":             "odd1",
	} {
		sides, err := Sides(Options{}, pathsIn(root, names))
		if err != nil {
			t.Errorf("%s: %v", names, err)
			continue
		}
		var got []string
		for _, run := range sides[0] {
			got = append(got, filepath.ToSlash(run.Source))
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %v, want %s", names, got, want)
		}
	}
}

func TestTheEarliestErrorIsReported(t *testing.T) {
	root := t.TempDir()
	for i := range 40 {
		text := table
		if i >= 17 {
			text = ""
		}
		write(t, filepath.Join(root, fmt.Sprint("run-", i)), text)
	}
	for range 20 {
		if _, err := Sides(Options{}, pathsIn(root, "run-*"), pathsIn(root, "run-39")); err == nil || diag.AsError(err).File != "run-17" {
			t.Fatalf("got %v", err)
		}
	}
}

func TestLongRunsAreThinnedAndCounted(t *testing.T) {
	text := table + strings.Repeat("conv,5\n", 3*trace.MaxSamples)
	root := t.TempDir()
	write(t, filepath.Join(root, "long"), text)
	counter := &progress.Bytes{}
	sides, err := Sides(Options{Warmup: 3, Iterations: 3 * trace.MaxSamples, Progress: counter}, pathsIn(root, "long long"))
	if err != nil {
		t.Fatal(err)
	}
	series := sides[0][0].Rows[0].Value
	if len(series.Samples) != trace.MaxSamples || series.Describe().N != 3*trace.MaxSamples {
		t.Errorf("%d samples of %d", len(series.Samples), series.Describe().N)
	}
	if done, total := counter.Counts(); done != total || total != int64(len(text)) {
		t.Errorf("read %d of %d bytes, want %d", done, total, len(text))
	}
}

type faultyReader struct{}

func (faultyReader) Read([]byte) (int, error) { panic("a bug") }

func TestAPanicIsAnError(t *testing.T) {
	if _, err := Sides(Options{Stdin: faultyReader{}}, pathspec.Paths(pathspec.Stdin)); err == nil || !strings.Contains(err.Error(), "internal error: a bug") {
		t.Errorf("got %v", err)
	}
}
