package github

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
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

func TestHiddenFilesAreReadOnlyByName(t *testing.T) {
	t.Chdir(t.TempDir())
	report := &fstest.MapFile{Data: []byte(`{"schema_version": 1, "verdict": "pass"}`)}
	files := fstest.MapFS{"r[1]/a/report.json": report, "r[1]/.old/report.json": report, "r[1]/a/.optrace-gate-1.tmp": {}}
	if err := os.CopyFS(".", files); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"r[1]", "r[1]/**", "r[1]/*/*", "r[1]/.old"} {
		if results, failures := ReadReports([]string{path}, nil); len(results) != 1 || failures != nil {
			t.Errorf("%s: there are %d results, and the failures are %v", path, len(results), failures)
		}
	}
}
