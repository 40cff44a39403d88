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
	"github.com/optrace-gate/optrace-gate/internal/record/recordtest"
	"github.com/optrace-gate/optrace-gate/internal/starter"
)

// TestUnderAct runs testdata/workflow.yml on a pull request that gets several commits, one at a time. The
// Action builds itself from source, in a shallow checkout of the test merge. .ci/action runs this.
func TestUnderAct(t *testing.T) {
	p := &project{job: newJob(t), api: githubtest.NewServer()}
	defer p.api.Close()
	p.create(map[string]string{"baseline.csv": traceWith(100), ".github/workflows/gate.yml": readFile(t, "testdata/workflow.yml")})

	p.push(map[string]string{"current.csv": traceWith(101)})
	p.act(true, "", "verdict=pass accepted=false regressed=0", "Passed")

	p.push(map[string]string{"current.csv": traceWith(150), "baseline.csv": traceWith(150), ".optrace-gate.yml": "threshold: 90%\n"})
	p.act(false, "", "verdict=fail accepted=false regressed=1", "`conv`", "changes the baseline", "did not apply it")
	p.act(true, "perf-accepted", "verdict=fail accepted=true", "optrace-gate baseline --out")

	p.push(map[string]string{"current.csv": ""})
	p.act(false, "perf-accepted", "verdict=error accepted=false", "Could not judge")
}

// TestUnderActWithAHistory runs the README's workflow on main and on pull requests. Only the Action's address is changed.
func TestUnderActWithAHistory(t *testing.T) {
	p := &project{job: newJob(t), api: githubtest.NewServer()}
	defer p.api.Close()
	p.write("origin/profile.sh", "#!/bin/sh\nmkdir \"$1\" && cp current.csv \"$1\"\n")
	p.check(os.Chmod(p.path("origin/profile.sh"), 0o755))
	workflow := strings.ReplaceAll(readmeWorkflow(t), "optrace-gate/optrace-gate@main", "./gate")
	p.create(map[string]string{"current.csv": traceWith(100), ".github/workflows/gate.yml": workflow})

	p.push(map[string]string{"current.csv": traceWith(101)})
	p.act(true, "", "verdict=warn", "no history here yet")
	p.pushMain("1")
	p.push(map[string]string{"current.csv": traceWith(150)})
	p.act(false, "", "verdict=fail", "`conv`", "Compared with 1 commit of the machine `ci`")

	p.git("checkout", "-q", "main")
	p.git("merge", "-q", "--ff-only", "pull")
	p.pushMain("2")
	p.push(map[string]string{"current.csv": traceWith(151)})
	p.act(true, "", "verdict=pass", "Trend of the total over 2 commits")
	if p.git("rev-list", "--count", "perf-history") != "2" {
		t.Error("a pull request wrote the history")
	}
}

// TestUnderActFromAModel goes from a model to a red comment with what `init` writes, and a real ONNX Runtime.
// Only the Action's address is changed.
func TestUnderActFromAModel(t *testing.T) {
	python, err := recordtest.Python()
	if err != nil {
		t.Fatal(err)
	} else if python == "" {
		t.Skip("needs a Python with onnxruntime and onnx; the variable PYTHON names one")
	}
	p := &project{job: newJob(t), api: githubtest.NewServer(), programs: filepath.Dir(python)}
	defer p.api.Close()
	run := func(dir, program string, args ...string) {
		t.Helper()
		cmd := exec.Command(program, args...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", program, err, out)
		}
	}
	makeModel := func(args ...string) {
		run("../examples/onnxruntime", python, append([]string{"make_model.py", p.path("origin/model.onnx")}, args...)...)
	}
	p.write("origin/.gitignore", "")
	makeModel()
	run("..", "go", "build", "-o", p.path("optrace-gate"), "./cmd/optrace-gate")
	run(p.path("origin"), p.path("optrace-gate"), "init", "model.onnx")
	workflow := readFile(t, p.path("origin/"+starter.WorkflowFile))
	p.create(map[string]string{starter.WorkflowFile: strings.ReplaceAll(workflow, "optrace-gate/optrace-gate@main", "./gate")})
	p.pushMain("1")

	makeModel("--widen", "block3", "--factor", "8")
	p.push(nil)
	p.act(false, "", "verdict=fail", "`/block3", "add the label `perf-accepted`")
}

// project is a user's repository with one pull request.
type project struct {
	*job
	api        *githubtest.Server
	base, head string
	programs   string // a directory to put first on the runner's PATH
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
func (p *project) create(files map[string]string) {
	for _, dir := range []string{"action", "cmd", "internal"} {
		p.check(os.CopyFS(p.path("origin/gate/"+dir), os.DirFS("../"+dir)))
	}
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

// pushMain runs the workflow for main's commit, after which the history must have that many commits.
func (p *project) pushMain(commits string) {
	p.Helper()
	p.git("checkout", "-q", "main")
	p.base = p.git("rev-parse", "HEAD")
	log, err := p.runWorkflow("push", fmt.Sprintf(`{"ref": "refs/heads/main", "after": %q, "deleted": false, "repository": {"default_branch": "main"}}`, p.base))
	if err != nil || p.git("rev-list", "--count", "perf-history") != commits {
		p.Fatalf("want %s commits in the history; got %v:\n%s", commits, err, log)
	}
}

// runWorkflow runs act on an event, in a shallow clone of what the repository has checked out. act's own
// checkout step only copies that clone, so its depth is chosen here.
func (p *project) runWorkflow(name, event string) (log []byte, err error) {
	checkout := filepath.Join(p.TempDir(), "models")
	depth := "--depth=1"
	if workflow, _ := os.ReadFile(p.path("origin/" + starter.WorkflowFile)); name == "pull_request" && strings.Contains(string(workflow), "fetch-depth: 2") {
		depth = "--depth=2"
	}
	p.git("clone", "-q", depth, "file://"+p.path("origin"), checkout)
	p.write("event.json", event)
	cmd := exec.Command("act", name, "-P", "ubuntu-latest=-self-hosted", "--action-offline-mode", "--no-cache-server",
		"--action-cache-path", p.path("act"), "--eventpath", p.path("event.json"), "--secret", "GITHUB_TOKEN="+githubtest.Token,
		"--env", "GITHUB_API_URL="+p.api.URL, "--env", "GITHUB_REPOSITORY="+githubtest.Repository)
	cmd.Dir = checkout
	cmd.Env = append(cmd.Environ(), "ACT_DISABLE_VERSION_CHECK=1")
	if p.programs != "" {
		cmd.Env = append(cmd.Env, "PATH="+p.programs+string(filepath.ListSeparator)+os.Getenv("PATH"))
	}
	return cmd.CombinedOutput()
}

// act runs the workflow, and checks the job's result, the step's outputs and the one comment.
func (p *project) act(passes bool, label, outputs string, comment ...string) {
	p.Helper()
	log, err := p.runWorkflow("pull_request", fmt.Sprintf(`{"pull_request": {"number": %d, "base": {"sha": %q}, "head": {"sha": %q}, "labels": [{"name": %q}]}}`,
		githubtest.PullNumber, p.base, p.head, label))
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
