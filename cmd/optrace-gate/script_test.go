package main

import (
	"errors"
	"flag"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/optrace-gate/optrace-gate/internal/record/recordtest"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts and docs")

// scriptPrograms are what a script can exec. A test file may add its own, in an init function.
var scriptPrograms = map[string]func(){"optrace-gate": main}

// scriptCommands are the scripts' own commands. A test file may add its own, in an init function.
var scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string){"status": status}

func TestMain(m *testing.M) { testscript.Main(m, scriptPrograms) }

// TestScripts runs testdata/script. In a script, $REPO is the repository, $TRACES its traces, $MODELS its
// models and $GATE the program's path. If the condition onnxruntime holds, $PYTHON in $PYTHON_DIR has it.
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	gate, err := exec.LookPath("optrace-gate") // TestMain put it on PATH
	if err != nil {
		t.Fatal(err)
	}
	python, err := recordtest.Python()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(repo, "testdata", "script"),
		UpdateScripts: *update,
		Cmds:          scriptCommands,
		Condition: func(name string) (bool, error) {
			if name != "onnxruntime" {
				return false, errors.New("unknown condition")
			}
			return python != "", nil
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			env.Setenv("TRACES", filepath.Join(repo, "testdata", "traces"))
			env.Setenv("MODELS", filepath.Join(repo, "testdata", "models"))
			env.Setenv("GATE", gate)
			env.Setenv("PYTHON", python)
			env.Setenv("PYTHON_DIR", filepath.Dir(python))
			return nil
		},
	})
}

// status is `status N program args...`. Unlike `! exec`, it tells a regression from an error.
func status(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: status N program args...")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}
