package main

import (
	"os"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse"
)

// A benchmark would be meaningless if the product misread its generated file, or warned about it.
func TestGeneratedFilesAreRead(t *testing.T) {
	for _, f := range []*format{qnnCSV, ortProfile, torchTrace} {
		path, err := spec{format: f, operators: 16, inferences: 5, gzip: f == torchTrace}.generate(t.TempDir(), true)
		if err != nil {
			t.Fatal(err)
		}
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		runs, err := parse.Read(path, file, parse.Options{})
		if file.Close(); err != nil {
			t.Fatal(err)
		}
		if run := runs[0]; run.Inferences != 5 || len(run.Rows) <= 16 || len(run.Warnings) > 0 {
			t.Errorf("%s: %d inferences, %d rows, warnings %q", f.name, run.Inferences, len(run.Rows), run.Warnings)
		}
	}
}
