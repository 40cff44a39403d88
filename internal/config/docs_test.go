package config

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table of settings in the docs")

const (
	referencePage = "../../docs/reference/commands.md"
	guidePage     = "../../docs/guides/thresholds.md"
)

func readDocs(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// docsRows returns the rows of the table of settings, grouped by the commands that take them.
func docsRows() string {
	var order []Command
	groups := map[Command]string{}
	for _, setting := range Table {
		if groups[setting.Commands] == "" {
			order = append(order, setting.Commands)
		}
		groups[setting.Commands] += docsRow(setting)
	}
	var rows strings.Builder
	for _, commands := range order {
		var names []string
		for i, name := range []string{"judge", "run", "inspect", "baseline", "calibrate", "comment", "history add", "history import", "history show", "record", "init"} {
			if commands&(1<<i) != 0 {
				names = append(names, name)
			}
		}
		fmt.Fprintf(&rows, "| **For %s** | |\n%s", strings.Join(names, ", "), groups[commands])
	}
	return rows.String()
}

func docsRow(s Setting) string {
	usage, meaning := "`"+strings.TrimSpace("--"+s.Name+" "+strings.ReplaceAll(s.Arg, "|", `\|`))+"`", s.Help
	if s.FlagOnly {
		usage += "†"
	}
	if s.Default != "" {
		meaning += " (default `" + s.Default + "`)"
	}
	return fmt.Sprintf("| %s | %s |\n", usage, meaning)
}

func TestDocsListEverySetting(t *testing.T) {
	const heading = "| flag | meaning |\n|---|---|\n"
	page := readDocs(t, referencePage)
	before, rest, found := strings.Cut(page, heading)
	if !found {
		t.Fatal("the table is gone")
	}
	_, after, _ := strings.Cut("\n"+rest, "\n\n")
	want := before + heading + docsRows() + "\n" + after
	if *update {
		if err := os.WriteFile(referencePage, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if page != want {
		t.Error("the table is out of date; run go test ./internal/config -update")
	}
}

func TestDocsListEveryKeyOfARule(t *testing.T) {
	_, rules, _ := strings.Cut(readDocs(t, referencePage), "## Rules")
	for _, name := range ruleKeyNames() {
		if !regexp.MustCompile("(?m)^\\| [^|]*`" + name + "`").MatchString(rules) {
			t.Errorf("%s is missing", name)
		}
	}
}

func TestDocsExampleIsValid(t *testing.T) {
	_, text, _ := strings.Cut(readDocs(t, guidePage), "```yaml\n")
	text, _, _ = strings.Cut(text, "```")
	equal(t, "rules", len(mustResolve(t, Judge, nil, text).Policy.Rules), strings.Count(text, "\n  - "))
}
