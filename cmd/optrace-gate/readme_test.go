package main

import (
	"io"
	"os"
	"strings"
	"testing"
)

// Each command in the README's console block is followed by the start of its output and "…".
func TestTheREADMEShowsRealOutput(t *testing.T) {
	t.Chdir("../..")
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := strings.Split(string(readme), "\n$ optrace-gate ")[1:]
	if len(examples) < 2 {
		t.Fatal("the README should show a failing run and a passing one")
	}
	terminal := map[string]string{"COLUMNS": "110"}
	for _, example := range examples {
		command, rest, _ := strings.Cut(example, "\n")
		shown, _, _ := strings.Cut(rest, "…")
		var out strings.Builder
		run(append(strings.Fields(command), "--format", "text"), func(name string) string { return terminal[name] }, nil, &out, io.Discard)
		if shown == "" || !strings.HasPrefix(out.String(), shown) {
			t.Errorf("optrace-gate %s prints:\n%s", command, &out)
		}
	}
}
