package action_test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/github"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

type metadata struct {
	Inputs, Outputs map[string]struct{ Description, Default string }
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func readMetadata(t *testing.T) (m metadata) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(readFile(t, "../action.yml")), &m); err != nil {
		t.Fatal(err)
	}
	return m
}

// namesIn returns the words that pattern's group matches in text.
func namesIn(text, pattern string) (names []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		names = append(names, regexp.MustCompile(`[a-z][a-z-]*`).FindAllString(match[1], -1)...)
	}
	return names
}

// documented returns the names in the first column of the tables under a heading of the manual.
func documented(t *testing.T, heading string) []string {
	_, section, _ := strings.Cut(readFile(t, "../docs/reference/action.md"), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	return namesIn(section, "(?m)^\\| (`[^|]*)")
}

func sameNames(t *testing.T, where string, got, want []string) {
	t.Helper()
	for _, name := range want {
		if !slices.Contains(got, name) {
			t.Errorf("%s lacks %s", where, name)
		}
	}
	for _, name := range got {
		if !slices.Contains(want, name) {
			t.Errorf("%s has %s, which does not exist", where, name)
		}
	}
}

func TestInputsMirrorTheSettings(t *testing.T) {
	inputs := readMetadata(t).Inputs
	launcher := readFile(t, "inputs.mjs")
	want := namesIn(launcher, `launcherInputs = new Set\((.*)\)`)
	var repeated []string
	for _, setting := range config.For(config.Judge | config.Run | config.Save | config.Comment) {
		want = append(want, setting.Name)
		if setting.Repeated {
			repeated = append(repeated, setting.Name)
		}
		input := inputs[setting.Name]
		if input.Default != "" {
			t.Errorf("the default of %s would beat the config", setting.Name)
		}
		// Where commands differ, the description does not follow one of them.
		differs := setting.Name == "comment" || setting.Name == "paired"
		if setting.Default != "" && !differs && !strings.HasSuffix(input.Description, "If unset: "+setting.Default+".") {
			t.Errorf("the description of %s does not end with its default, %s", setting.Name, setting.Default)
		}
	}
	sameNames(t, "action.yml", slices.Collect(maps.Keys(inputs)), want)
	sameNames(t, "docs/reference/action.md", documented(t, "Inputs"), want)
	sameNames(t, "inputs.mjs's repeatable", namesIn(launcher, `repeatable = new Set\((.*)\)`), repeated)
}

func TestOutputsAreDeclared(t *testing.T) {
	want := []string{"markdown-path", "json-path", "junit-path", "html-path", "comment-url", "binary"}
	for _, output := range github.Outputs([]*result.Result{result.Skip("no baseline")}) {
		want = append(want, output.Name)
	}
	sameNames(t, "action.yml", slices.Collect(maps.Keys(readMetadata(t).Outputs)), want)
	sameNames(t, "docs/reference/action.md", documented(t, "Outputs"), want)
}

func readmeWorkflow(t *testing.T) string {
	_, block, _ := strings.Cut(readFile(t, "../README.md"), "```yaml\n")
	block, _, _ = strings.Cut(block, "```")
	return block
}

// The example is the copy that actionlint checks.
func TestTheREADMEsWorkflowIsTheExample(t *testing.T) {
	if block := readmeWorkflow(t); !strings.Contains(block, "jobs:") || !strings.HasSuffix(readFile(t, "../examples/workflows/history.yml"), block) {
		t.Error("examples/workflows/history.yml differs from the README")
	}
}
