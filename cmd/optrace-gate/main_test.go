package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

func noEnv(string) string { return "" }

// inTraceDir moves to a directory that has the trace t.csv.
func inTraceDir(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("t.csv", []byte("name,duration_us\nconv,5\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestUnwritableStdoutNeverPasses(t *testing.T) {
	inTraceDir(t)
	lines := []string{"--help", "--version", "completion bash", "inspect t.csv"}
	for _, format := range []string{"text", "markdown", "json", "junit", "html"} {
		lines = append(lines, "--baseline t.csv --current t.csv --fail-on never --format "+format)
	}
	for _, line := range lines {
		var stderr bytes.Buffer
		if got := run(strings.Fields(line), noEnv, nil, fullDisk{}, &stderr); got != exitUnjudged || !strings.Contains(stderr.String(), "standard output: cannot be written") {
			t.Errorf("%s: status %d, %s", line, got, &stderr)
		}
	}
}

func TestClosedPipeExits2(t *testing.T) {
	inTraceDir(t)
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer writer.Close()
	cmd := exec.Command("optrace-gate", "--baseline", "t.csv", "--current", "t.csv", "--json", "r.json") // TestMain put it on PATH
	cmd.Stdout, cmd.Stderr, cmd.Env = writer, writer, []string{}
	err = cmd.Run()
	report, _ := os.ReadFile("r.json")
	if cmd.ProcessState.ExitCode() != exitUnjudged || !bytes.Contains(report, []byte("standard output")) {
		t.Errorf("%v, and the report is %s", err, report)
	}
}

func TestRedirectedStdinIsAnInput(t *testing.T) {
	inTraceDir(t)
	stdin, err := os.Open("t.csv")
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	var stderr bytes.Buffer
	if run([]string{"inspect", "--json", "t.csv", "-"}, noEnv, stdin, io.Discard, &stderr); !strings.Contains(stderr.String(), "would overwrite an input") {
		t.Errorf("got %q", &stderr)
	}
}

func TestQuote(t *testing.T) {
	for text, want := range map[string][2]string{
		"out/run-1.csv":   {`out/run-1.csv`, `out/run-1.csv`},
		"my traces/*.csv": {`"my traces/*.csv"`, `"my traces/*.csv"`},
		"name=a,time=b":   {`"name=a,time=b"`, `"name=a,time=b"`},
		"it's $HOME":      {`'it'\''s $HOME'`, `'it''s $HOME'`},
		"":                {`""`, `""`},
	} {
		if got := [2]string{quote(text, "linux"), quote(text, "windows")}; got != want {
			t.Errorf("quote(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestQuotedTextSurvivesTheShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	for _, text := range []string{"a b", "~", "#x", "a;b", "`echo x`", "$(echo x)", `a\b`, `"'`, "*", "é!"} {
		if got, err := exec.Command("sh", "-c", "printf %s "+quote(text, "linux")).Output(); err != nil || string(got) != text {
			t.Errorf("%q became %q (%v)", text, got, err)
		}
	}
}

func TestAPanicIsAnError(t *testing.T) {
	_, err := new(job).guarded(func(*job) (*result.Result, error) { panic("a bug") })
	if err == nil || !strings.Contains(err.Error(), "internal error: a bug") {
		t.Errorf("got %v", err)
	}
}
