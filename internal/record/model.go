package record

import (
	"bytes"
	"io"
	"os"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// CheckModel finds what is wrong with a model's file, as far as that needs no Python.
func CheckModel(path string) error {
	const cure = "give the path of an .onnx file"
	file, err := os.Open(path)
	if err != nil {
		return &diag.Error{File: path, Cause: "the model cannot be read: " + diag.Reason(err), Cure: cure, Err: err}
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return &diag.Error{File: path, Cause: "this is a directory", Cure: cure}
	}
	const lfsPointer = "version https://git-lfs"
	switch head, _ := io.ReadAll(io.LimitReader(file, int64(len(lfsPointer)))); {
	case len(head) == 0:
		return &diag.Error{File: path, Cause: "the model is empty", Cure: "export it again"}
	case bytes.Equal(head, []byte(lfsPointer)):
		return &diag.Error{File: path, Cause: "this is a Git LFS pointer, not the model", Cure: "run git lfs pull or, in a workflow, check out with lfs: true"}
	}
	return nil
}
