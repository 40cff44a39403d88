package github

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/github/githubtest"
	"github.com/optrace-gate/optrace-gate/internal/gitref"
)

// Repositories as the API gives them. The last two have the same owner.
const (
	ownRepo    = `{"id": 1, "full_name": "acme/models"}`
	forkRepo   = `{"id": 2, "full_name": "fork/models"}`
	secondFork = `{"id": 3, "full_name": "fork/copy"}`
)

// openPull returns a pull request whose head is newCommit.
func openPull(number int, branch, source, target string) json.RawMessage {
	return fmt.Appendf(nil, `{"number": %d, "head": {"sha": %q, "ref": %q, "repo": %s}, "base": {"sha": "base", "repo": %s}}`,
		number, newCommit, branch, source, target)
}

func pushEvent(ref string) string {
	return fmt.Sprintf(`{"ref": %q, "after": %q, "repository": %s}`, ref, newCommit, ownRepo)
}

// runEvent returns the event of a workflow run on the branch x.
func runEvent(source string, listed ...any) string {
	pulls, _ := json.Marshal(listed)
	return fmt.Sprintf(`{"repository": %s, "workflow_run": {"head_sha": %q, "head_branch": "x", "head_repository": %s, "pull_requests": %s}}`,
		ownRepo, newCommit, source, pulls)
}

// startedBy replaces the fixture's job with one that an event started.
func (f *fixture) startedBy(name, payload string) {
	path := filepath.Join(f.TempDir(), "event.json")
	if err := os.WriteFile(path, []byte(payload), 0o600); err != nil {
		f.Fatal(err)
	}
	var err error
	f.client.job, err = ReadJob(environment(map[string]string{
		"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": path, "GITHUB_API_URL": f.api.URL, "GITHUB_REPOSITORY": githubtest.Repository,
	}))
	if err != nil {
		f.Fatal(err)
	}
}

func TestFindPull(t *testing.T) {
	for name, test := range map[string]struct {
		pull Pull
		want int
	}{
		"push":            {Pull{Head: newCommit}, githubtest.PullNumber},
		"old push":        {Pull{Head: oldCommit}, 0},
		"fork":            {Pull{Head: newCommit, origin: origin{owner: "fork", branch: "a&b"}}, githubtest.PullNumber},
		"old run of fork": {Pull{Head: oldCommit, origin: origin{owner: "fork", branch: "a&b"}}, 0},
		"another fork":    {Pull{Head: newCommit, origin: origin{owner: "other", branch: "a&b"}}, 0},
		"schedule":        {Pull{}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.api.With(func(s *githubtest.State) { s.Branch = "fork:a&b" })
			f.client.job.Pull = test.pull
			if got, err := f.client.findPull(t.Context()); got != test.want || errors.Is(err, ErrNoPull) != (test.want == 0) {
				t.Errorf("got %d, %v", got, err)
			}
		})
	}
}

// The mock takes comments only on pull request 7, so that is always the right one.
func TestPullRequestsThatShareACommit(t *testing.T) {
	ours, twin := openPull(7, "x", ownRepo, ownRepo), openPull(3, "x", ownRepo, ownRepo)
	otherBranch, fromFork := openPull(4, "y", ownRepo, ownRepo), openPull(5, "x", forkRepo, ownRepo)
	intoFork, oursFromFork := openPull(6, "x", ownRepo, `{"id": 2}`), openPull(7, "x", forkRepo, ownRepo)
	closed := map[string]any{"number": 8, "state": "closed"}
	pages := slices.Repeat([]any{otherBranch}, 70)
	push := pushEvent("refs/heads/x")

	for name, test := range map[string]struct {
		event, payload string
		listed         []any // by the API
		want           error
	}{
		"push":                         {"push", push, []any{otherBranch, fromFork, intoFork, closed, ours}, nil},
		"push of a branch with none":   {"push", push, []any{otherBranch, fromFork}, ErrNoPull},
		"push of a branch with two":    {"push", push, []any{ours, twin}, ErrSeveralPulls},
		"on the last page":             {"push", push, slices.Concat(pages, []any{ours}), nil},
		"a second on the last page":    {"push", push, slices.Concat([]any{ours}, pages, []any{twin}), ErrSeveralPulls},
		"one on two pages":             {"push", push, slices.Concat([]any{ours}, pages, []any{ours}), nil},
		"tag":                          {"push", pushEvent("refs/tags/v1"), []any{ours}, nil},
		"tag on two":                   {"push", pushEvent("refs/tags/x"), []any{ours, otherBranch}, ErrSeveralPulls},
		"run":                          {"workflow_run", runEvent(ownRepo, otherBranch, fromFork, intoFork, ours), []any{}, nil},
		"run that lists two":           {"workflow_run", runEvent(ownRepo, ours, twin), []any{ours}, ErrSeveralPulls},
		"run that lists only a fork's": {"workflow_run", runEvent(ownRepo, intoFork), []any{}, ErrNoPull},
		"run of a fork":                {"workflow_run", runEvent(forkRepo, twin), []any{openPull(9, "x", secondFork, ownRepo), oursFromFork}, nil},
		"run of a fork with two":       {"workflow_run", runEvent(forkRepo), []any{oursFromFork, fromFork}, ErrSeveralPulls},
		"run of a deleted fork":        {"workflow_run", runEvent("null"), []any{otherBranch}, ErrNoPull},
		"the event names one":          {"pull_request", fmt.Sprintf(`{"pull_request": %s}`, ours), []any{twin, ours}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.api.With(func(s *githubtest.State) { s.Listed, s.Base = test.listed, "base" })

			f.startedBy(test.event, test.payload)
			base, err := gitref.Base(t.Context(), GitJob(f.client.job, f.client))
			if (base == "base") != (test.want == nil) || errors.Is(err, gitref.ErrNoBase) || (err != nil) != errors.Is(test.want, ErrSeveralPulls) {
				t.Errorf("the base is %q, %v", base, err)
			}
			f.startedBy(test.event, test.payload)
			if _, err := f.client.CurrentPull(t.Context()); !errors.Is(err, test.want) {
				t.Errorf("reading the labels gave %v, want %v", err, test.want)
			}
			f.startedBy(test.event, test.payload)
			if err := f.try("", "text"); !errors.Is(err, test.want) || (len(f.api.Comments()) == 1) != (test.want == nil) {
				t.Errorf("posting gave %v and %d comments, want %v", err, len(f.api.Comments()), test.want)
			}
		})
	}
}
