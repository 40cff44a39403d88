package github

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyAHarmlessUpdateCommandIsKept(t *testing.T) {
	for arguments, want := range map[string]bool{
		`--out baselines/model.json traces/`:                      true,
		`--out ./b.json --warmup 3 --independent=false "t/*.csv"`: true,
		`--out "modèle a.json" --columns "name=Layer,time=T" t`:   true,
		`--out b.json t; ./payload`:                               false,
		`--out b.json "$(./payload)"`:                             false,
		`--out b.json t *`:                                        false,
		`--out /home/me/b.json t`:                                 false,
		`--out C:/Users/me/b.json t`:                              false,
		`--out a/../../b.json t`:                                  false,
		`--out .vscode/tasks.json t`:                              false,
		`--out build.sh t`:                                        false,
		`--out b.json --out=build.sh t`:                           false,
		`--out b.json --o"ut" build.sh t`:                         false,
	} {
		report := fmt.Sprintf(`{"schema_version": 1, "verdict": "fail", "update_command": %q}`, "optrace-gate baseline "+arguments)
		results, failures := ReadReports([]string{"-"}, strings.NewReader(report))
		if kept := results[0].UpdateCommand != ""; kept != want || failures != nil {
			t.Errorf("%s: kept is %t, failures are %v", arguments, kept, failures)
		}
	}
}

func TestTooManyReportsAreCounted(t *testing.T) {
	dir := t.TempDir()
	for i := range maxReports + 3 {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".json")), []byte(`{"schema_version": 1, "verdict": "pass"}`), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	results, failures := ReadReports([]string{dir}, nil)
	if len(results) != maxReports+1 || !strings.Contains(fmt.Sprint(failures), "3 reports were left out") {
		t.Errorf("there are %d results, and the failures are %v", len(results), failures)
	}
}
