package main

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// readREADME moves to the repository's root, where the README's commands are run, and returns its text.
func readREADME(t *testing.T) string {
	t.Helper()
	t.Chdir("../..")
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(readme)
}

// runInTerminal runs the program as a terminal of 100 columns would show it.
func runInTerminal(args string) (status int, output string) {
	terminal := map[string]string{"COLUMNS": "100"}
	var out strings.Builder
	status = run(append(strings.Fields(args), "--format", "text"), func(name string) string { return terminal[name] }, nil, &out, &out)
	return status, out.String()
}

// Every line must exit 0, so that the block also works under sh -e.
func TestTheREADMEsFirstBlockWorksAsPasted(t *testing.T) {
	const (
		goRun     = "go run ./cmd/optrace-gate "
		goTest    = "go test ./..."
		goInstall = "go install ./cmd/optrace-gate"
	)
	_, block, _ := strings.Cut(readREADME(t), "```")
	block, _, _ = strings.Cut(block, "\n```")
	lines := strings.Split(block, "\n")[1:] // the first names the language
	if !slices.Contains(lines, goTest) || !strings.HasPrefix(lines[0], goRun) {
		t.Fatalf("the block should start with a comparison, and run the tests:\n%s", block)
	}
	for _, line := range lines {
		if args, found := strings.CutPrefix(line, goRun); found {
			if status, output := runInTerminal(args); status != 0 || !strings.HasPrefix(output, "Passed") {
				t.Errorf("%s exits %d and prints:\n%s", line, status, output)
			}
		} else if line != goTest && line != goInstall {
			t.Errorf("this test cannot check %q", line)
		}
	}
}

// Each command in the README's console block is followed by the start of its output and "…".
func TestTheREADMEShowsRealOutput(t *testing.T) {
	examples := strings.Split(readREADME(t), "\n$ optrace-gate ")[1:]
	if len(examples) == 0 {
		t.Fatal("the README should show a run")
	}
	for _, example := range examples {
		args, rest, _ := strings.Cut(example, "\n")
		shown, _, _ := strings.Cut(rest, "…")
		if _, output := runInTerminal(args); shown == "" || !strings.HasPrefix(output, shown) {
			t.Errorf("optrace-gate %s prints:\n%s", args, output)
		}
	}
}
