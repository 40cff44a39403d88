package github

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAnnotationsAreInert(t *testing.T) {
	var log strings.Builder
	runner := NewRunner(environment(map[string]string{"GITHUB_ACTIONS": "true"}), &log)
	runner.Annotate(Error, "a::b,file=c", "50%0A\r::add-mask::x ##[error]y")
	if want := "::error title=a%3A%3Ab%2Cfile=c::50%250A ::add-mask::x ## [error]y\n"; log.String() != want {
		t.Errorf("got %q, want %q", log.String(), want)
	}
}

func TestAnnotationsKeepWithinLimits(t *testing.T) {
	var log strings.Builder
	runner := NewRunner(environment(map[string]string{"GITHUB_ACTIONS": "true"}), &log)
	for range 12 {
		runner.Annotate(Warning, "title", strings.Repeat("µ", 5000))
	}
	if count := strings.Count(log.String(), "::warning "); count != 10 {
		t.Errorf("%d annotations", count)
	}
	for line := range strings.Lines(log.String()) {
		if len(line) > 4096 || !utf8.ValidString(line) {
			t.Fatalf("a line has %d bytes, or a broken character", len(line))
		}
	}
}

func TestAnOutputCannotSetAnother(t *testing.T) {
	path := filepath.Join(t.TempDir(), "output")
	runner := NewRunner(environment(map[string]string{"GITHUB_OUTPUT": path}), nil)
	if err := runner.SetOutputs(Output{"verdict", "fail"}, Output{"path", "a\nverdict=pass"}); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	match := regexp.MustCompile(`^verdict=fail\npath<<(\w{20,})\na\nverdict=pass\n(\w+)\n$`).FindStringSubmatch(string(text))
	if match == nil || match[1] != match[2] {
		t.Errorf("got %q", text)
	}
}

func TestSummariesShareTheStepsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "summary")
	runner := NewRunner(environment(map[string]string{"GITHUB_STEP_SUMMARY": path}), nil)
	fill := func(limit int) string { return strings.Repeat("x", min(limit, 600_000)) }
	for i, fits := range []bool{true, true, false} {
		if err := runner.AddSummary(fill); (err == nil) != fits {
			t.Errorf("summary %d: %v", i, err)
		}
	}
	if text, _ := os.ReadFile(path); len(text) != 1<<20 {
		t.Errorf("the summary has %d bytes", len(text))
	}
}
