package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

func succeeds(args ...string) bool { return run(args, noEnv, nil, io.Discard, io.Discard) == exitPass }

func judged(t *testing.T, baseline, current string) result.Result {
	t.Helper()
	var stdout bytes.Buffer
	run([]string{"--baseline", baseline, "--current", current, "--format", "json"}, noEnv, nil, &stdout, io.Discard)
	var res result.Result
	if err := json.Unmarshal(stdout.Bytes(), &res); err != nil {
		t.Fatal(err)
	}
	res.Warnings, res.Advice, res.UpdateCommand = nil, nil, "" // they name the files
	return res
}

// TestBaselineJudgesAsItsTraces saves every fixture that can be read, and checks that the saved
// baseline gives the same result as the fixture itself, against this fixture and the previous one.
func TestBaselineJudgesAsItsTraces(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/traces/*/*")
	if err != nil {
		t.Fatal(err)
	}
	saved, previous, compared := filepath.Join(t.TempDir(), "b.json"), "", 0
	for _, path := range paths {
		if filepath.Ext(path) == ".golden" || !succeeds("inspect", path) {
			continue
		}
		if !succeeds("baseline", "--out", saved, path) {
			t.Fatalf("%s can be read but not saved", path)
		}
		for _, current := range []string{path, previous} {
			want := judged(t, path, current)
			if want.Verdict == result.Unjudged {
				continue
			}
			if compared++; !reflect.DeepEqual(judged(t, saved, current), want) {
				t.Errorf("%s gives a different result on %s once it is saved", path, current)
			}
		}
		previous = path
	}
	if compared == 0 {
		t.Error("nothing was compared")
	}
}

func TestBaselineSurvivesAPowerShellRedirect(t *testing.T) {
	const example = "../../baselines/qnn-synthetic.json"
	text, err := os.ReadFile(example)
	if err == nil {
		text, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
	}
	redirected := filepath.Join(t.TempDir(), "b.json")
	if err == nil {
		err = os.WriteFile(redirected, text, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := judged(t, redirected, example); got.Verdict != result.Passed || !reflect.DeepEqual(got, judged(t, example, example)) {
		t.Errorf("got %s: %v", got.Verdict, got.Error)
	}
}
