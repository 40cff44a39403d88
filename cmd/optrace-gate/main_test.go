package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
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
