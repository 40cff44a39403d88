package measure

import (
	"io"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// A command's output stays out of the reports, since it may hold anything. But if the command is our own
// `record`, its error says what to do, so it is handed over in a file.

// errorVariable names the file for a command's error.
const errorVariable = "OPTRACE_GATE_ERROR_FILE"

// InRound reports whether this process is part of a command that `run` started.
func InRound(getenv func(string) string) bool {
	return getenv(errorVariable) != "" && getenv(OutVariable) != ""
}

// LeaveError gives an error to the `run` that started this process, if there is one.
func LeaveError(getenv func(string) string, e *diag.Error) {
	if path := getenv(errorVariable); path != "" {
		data, _ := json.Marshal(e, jsontext.AllowInvalidUTF8(true))
		_ = os.WriteFile(path, data, 0o666) // the error is printed too
	}
}

// errorFile returns the file for the error of the command that writes into dir.
func errorFile(dir string) string { return filepath.Join(dir, ".optrace-gate-error") }

// takeError returns the error that a command has left in dir, or nil, and removes it.
func takeError(dir string) *diag.Error {
	const maxBytes = 4 << 10
	file, err := os.Open(errorFile(dir))
	if err != nil {
		return nil
	}
	defer os.Remove(file.Name())
	defer file.Close()
	var e diag.Error
	if json.UnmarshalRead(io.LimitReader(file, maxBytes), &e) != nil || e.Cause == "" {
		return nil
	}
	return &e
}
