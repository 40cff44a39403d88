package action_test

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// onNode24 lists the actions that we may use or recommend. Before adding one, check that its
// action.yml has `using: node24` at that version: runners no longer have Node 20.
var onNode24 = []string{
	"actions/checkout@v7",
	"actions/download-artifact@v8",
	"actions/setup-go@v7",
	"actions/setup-node@v7",
	"actions/setup-python@v7",
	"actions/upload-artifact@v7",
	"goreleaser/goreleaser-action@v7",
	"mamba-org/setup-micromamba@v3",
}

// eachMatch calls check with the pattern's group, for each match in our workflows, examples, manual and Dockerfile.
func eachMatch(t *testing.T, pattern string, check func(file, value string)) {
	t.Helper()
	expression, matched := regexp.MustCompile(pattern), false
	for _, root := range []string{"../.github", "../examples", "../docs", "../README.md", "../Dockerfile", "testdata"} {
		err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || file != root && !slices.Contains([]string{".yml", ".yaml", ".md"}, filepath.Ext(file)) {
				return err
			}
			for _, match := range expression.FindAllStringSubmatch(readFile(t, file), -1) {
				matched = true
				check(file, match[1])
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if !matched {
		t.Errorf("nothing matches %s", pattern)
	}
}

func findIn(t *testing.T, file, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(readFile(t, file))
	if match == nil {
		t.Fatalf("nothing in %s matches %s", file, pattern)
	}
	return match[1]
}

func goMinorVersion(t *testing.T) string { return findIn(t, "../go.mod", `(?m)^go (\d+\.\d+)`) }

func TestEveryActionRunsOnNode24(t *testing.T) {
	eachMatch(t, `uses: ["']?([\w./-]+@[\w.-]+)`, func(file, action string) {
		if !strings.HasPrefix(action, "optrace-gate/") && !slices.Contains(onNode24, action) {
			t.Errorf("%s uses %s, which is not known to run on Node 24; use a version in onNode24, or check this one and add it", file, action)
		}
	})
}

func TestWorkflowsUseTheActionsNode(t *testing.T) {
	want := findIn(t, "../action.yml", `using: ["']?node(\d+)`)
	eachMatch(t, `node-version: ["']?([\w.]+)`, func(file, version string) {
		if version != want {
			t.Errorf("%s installs Node %s, but the Action runs on Node %s", file, version, want)
		}
	})
}

func TestGoVersionsFollowGoMod(t *testing.T) {
	want := goMinorVersion(t)
	eachMatch(t, `(?:golang:|go-version: ["']?)(\d[\d.]*\d)`, func(file, version string) {
		if version != want {
			t.Errorf("%s asks for Go %s; write %s, which is the latest patch of go.mod's version", file, version, want)
		}
	})
}

// Without check-latest, setup-go takes whichever patch the runner has cached.
func TestReleasesUseTheLatestPatchOfGo(t *testing.T) {
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct {
				Uses string
				With map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(readFile(t, "../.github/workflows/release.yml")), &workflow); err != nil {
		t.Fatal(err)
	}
	var with map[string]string
	for _, step := range workflow.Jobs["release"].Steps {
		if strings.HasPrefix(step.Uses, "actions/setup-go@") {
			with = step.With
		}
	}
	if want := goMinorVersion(t); with["go-version"] != want || with["check-latest"] != "true" {
		t.Errorf("release.yml gives setup-go %v; give it go-version: %q and check-latest: true", with, want)
	}
}
