// Package parsetest has the fixtures and helpers that the tests of parse and of its readers share.
package parsetest

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// fixtureRoot returns testdata/traces, which it finds above the directory of the package under test.
func fixtureRoot(tb testing.TB) string {
	tb.Helper()
	for _, up := range []string{"../..", "../../.."} {
		if _, err := os.Stat(up + "/testdata/traces"); err == nil {
			return up + "/testdata/traces"
		}
	}
	tb.Fatal("testdata/traces is not above the package's directory")
	return ""
}

// Fixtures lists the input files, which lie in a directory for each format.
func Fixtures(tb testing.TB) []string {
	tb.Helper()
	paths, err := filepath.Glob(fixtureRoot(tb) + "/*/*")
	if err != nil {
		tb.Fatal(err)
	}
	var inputs []string
	for _, path := range paths {
		if ext := filepath.Ext(path); ext != ".golden" && ext != ".md" {
			inputs = append(inputs, path)
		}
	}
	return inputs
}

// ReadFixture reads data as if it were the file at path.
func ReadFixture(path string, data []byte) ([]*trace.Run, error) {
	beside := func(name string) (io.ReadCloser, error) { return os.Open(filepath.Join(filepath.Dir(path), name)) }
	return parse.Read(filepath.Base(path), bytes.NewReader(data), parse.Options{Beside: beside})
}

// LoadFixture returns the path and content of a fixture such as "genie/synthetic-dialog.json".
func LoadFixture(tb testing.TB, name string) (path string, data []byte) {
	tb.Helper()
	path = filepath.Join(fixtureRoot(tb), name)
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return path, data
}

// FixtureText returns the content of a fixture as a string.
func FixtureText(tb testing.TB, name string) string {
	tb.Helper()
	_, data := LoadFixture(tb, name)
	return string(data)
}

// ReadText reads text as a file called t.csv.
func ReadText(text string, options parse.Options) ([]*trace.Run, error) {
	return parse.Read("t.csv", strings.NewReader(text), options)
}
