//go:build act

package action_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/github/githubtest"
)

// TestUnderAct runs testdata/workflow.yml on a pull request that gets several commits, one at a time. The
// Action builds itself from source, in a shallow checkout of the test merge. .ci/action runs this.
func TestUnderAct(t *testing.T) {
	p := &project{job: newJob(t), api: githubtest.NewServer()}
	defer p.api.Close()
	p.create()

	p.push(map[string]string{"current.csv": traceWith(101)})
	p.act(true, "", "verdict=pass accepted=false regressed=0", "Passed")

	p.push(map[string]string{"current.csv": traceWith(150), "baseline.csv": traceWith(150), ".optrace-gate.yml": "threshold: 90%\n"})
	p.act(false, "", "verdict=fail accepted=false regressed=1", "`conv`", "changes the baseline", "did not apply it")
	p.act(true, "perf-accepted", "verdict=fail accepted=true", "optrace-gate baseline --out")

	p.push(map[string]string{"current.csv": ""})
	p.act(false, "perf-accepted", "verdict=error accepted=false", "Could not judge")
}

// project is a user's repository with one pull request.
type project struct {
	*job
	api        *githubtest.Server
	base, head string
}

func traceWith(conv int) string {
	text := "iteration,name,duration_us\n"
	for i := range 20 {
		text += fmt.Sprintf("%d,conv,%d.%d\n%[1]d,matmul,300.%[3]d\n", i, conv, i%3)
	}
	return text
}

func (p *project) git(args ...string) string {
	p.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...)
	cmd.Dir = p.path("origin")
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (p *project) commit(files map[string]string) string {
	for name, text := range files {
		p.write("origin/"+name, text)
	}
	p.git("add", "-A")
	p.git("commit", "-q", "-m", "change")
	return p.git("rev-parse", "HEAD")
}

// create makes the repository, with a copy of the Action in it so that act has nothing to download.
func (p *project) create() {
	for _, dir := range []string{"action", "cmd", "internal"} {
		p.check(os.CopyFS(p.path("origin/gate/"+dir), os.DirFS("../"+dir)))
	}
	files := map[string]string{"baseline.csv": traceWith(100), ".github/workflows/gate.yml": readFile(p.T, "testdata/workflow.yml")}
	for _, name := range []string{"action.yml", "go.mod", "go.sum"} {
		files["gate/"+name] = readFile(p.T, "../"+name)
	}
	files["gate/action/release.json"] = readFile(p.T, p.path("the action/action/release.json")) // names no release
	p.git("init", "-q", "-b", "main")
	p.base = p.commit(files)
	p.git("branch", "pull")
}

func (p *project) push(files map[string]string) {
	p.git("checkout", "-q", "pull")
	p.head = p.commit(files)
	p.api.With(func(s *githubtest.State) { s.Head = p.head })
	p.git("checkout", "-q", "-B", "merge", "main")
	p.git("merge", "-q", "--no-ff", "--no-edit", "pull")
}

// act runs the workflow, and checks the job's result, the step's outputs and the one comment.
func (p *project) act(passes bool, label, outputs string, comment ...string) {
	p.Helper()
	checkout := filepath.Join(p.TempDir(), "models")
	p.git("clone", "-q", "--depth=1", "file://"+p.path("origin"), checkout)
	p.write("event.json", fmt.Sprintf(`{"pull_request": {"number": %d, "base": {"sha": %q}, "head": {"sha": %q}, "labels": [{"name": %q}]}}`,
		githubtest.PullNumber, p.base, p.head, label))
	cmd := exec.Command("act", "pull_request", "-P", "ubuntu-latest=-self-hosted", "--action-offline-mode", "--no-cache-server",
		"--action-cache-path", p.path("act"), "--eventpath", p.path("event.json"), "--secret", "GITHUB_TOKEN="+githubtest.Token,
		"--env", "GITHUB_API_URL="+p.api.URL, "--env", "GITHUB_REPOSITORY="+githubtest.Repository)
	cmd.Dir = checkout
	cmd.Env = append(cmd.Environ(), "ACT_DISABLE_VERSION_CHECK=1")
	log, err := cmd.CombinedOutput()
	comments := p.api.Comments()
	if (err == nil) != passes || !strings.Contains(string(log), outputs) || len(comments) != 1 {
		p.Fatalf("want passing=%v, %q and one comment; got %v and %d comments:\n%s", passes, outputs, err, len(comments), log)
	}
	for _, want := range comment {
		if !strings.Contains(comments[0].Body, want) {
			p.Errorf("the comment lacks %q:\n%s", want, comments[0].Body)
		}
	}
	p.Logf("%s\n%s", log, comments[0].Body)
}
