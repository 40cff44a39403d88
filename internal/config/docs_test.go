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

const docsPage = "../../docs/configuration.md"

func readDocs(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile(docsPage)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func docsRow(s Setting) string {
	var commands []string
	for i, name := range []string{"judge", "run", "inspect", "baseline", "calibrate", "comment"} {
		if s.Commands&(1<<i) != 0 {
			commands = append(commands, name)
		}
	}
	usage, byDefault := "`"+strings.TrimSpace("--"+s.Name+" "+strings.ReplaceAll(s.Arg, "|", `\|`))+"`", ""
	if s.FlagOnly {
		usage += " †"
	}
	if s.Default != "" {
		byDefault = "`" + s.Default + "`"
	}
	return fmt.Sprintf("| %s | %s | %s | %s |\n", usage, byDefault, s.Help, strings.Join(commands, ", "))
}

func TestDocsListEverySetting(t *testing.T) {
	const heading = "| flag | default | meaning | commands |\n|---|---|---|---|\n"
	page := readDocs(t)
	before, rest, found := strings.Cut(page, heading)
	if !found {
		t.Fatal("the table is gone")
	}
	_, after, _ := strings.Cut("\n"+rest, "\n\n")
	var rows strings.Builder
	for _, setting := range Table {
		rows.WriteString(docsRow(setting))
	}
	want := before + heading + rows.String() + "\n" + after
	if *update {
		if err := os.WriteFile(docsPage, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if page != want {
		t.Error("the table is out of date; run go test ./internal/config -update")
	}
}

func TestDocsListEveryKeyOfARule(t *testing.T) {
	_, rules, _ := strings.Cut(readDocs(t), "## Rules")
	for _, name := range ruleKeyNames() {
		if !regexp.MustCompile("(?m)^\\| [^|]*`" + name + "`").MatchString(rules) {
			t.Errorf("%s is missing", name)
		}
	}
}

func TestDocsExampleIsValid(t *testing.T) {
	_, text, _ := strings.Cut(readDocs(t), "```yaml\n")
	text, _, _ = strings.Cut(text, "```")
	equal(t, "rules", len(mustResolve(t, Judge, nil, text).Policy.Rules), strings.Count(text, "\n  - "))
}
