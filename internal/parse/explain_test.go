package parse_test

import (
	"archive/tar"
	"bytes"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
)

func TestTarIsNotMistakenForItsContent(t *testing.T) {
	for _, name := range []string{"onnxruntime/synthetic-qnn-basic.json", "tflite/synthetic-console.txt"} {
		_, data := parsetest.LoadFixture(t, name)
		var archive bytes.Buffer
		w := tar.NewWriter(&archive)
		if err := w.WriteHeader(&tar.Header{Name: name, Size: int64(len(data))}); err != nil {
			t.Fatal(err)
		}
		if _, err := w.Write(data); err != nil {
			t.Fatal(err)
		}
		if _, err := parse.Read("traces.tar", &archive, parse.Options{}); err == nil || !strings.Contains(err.Error(), "this is a tar archive") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
