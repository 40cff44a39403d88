// Package action_test runs the Action's launcher under Node, with fakes in place of the binary.
package action_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

// TestMain lets the test binary act as a fake optrace-gate, which prints how it was started,
// or as a fake go.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == goProgram() {
		os.Exit(actAsGo())
	}
	if os.Getenv("OPTRACE_GATE_ACTION") == "" {
		os.Exit(m.Run())
	}
	dir, _ := os.Getwd()
	fmt.Printf("args=%q dir=%s token=%s input=%q\n", os.Args[1:], filepath.Base(dir), os.Getenv("GITHUB_TOKEN"), os.Getenv("INPUT_TOKEN"))
	if name := os.Getenv("FAKE_LOOK_UP"); name != "" {
		path, _ := exec.LookPath(name)
		found, _ := os.ReadFile(path)
		self, _ := os.ReadFile(os.Args[0])
		fmt.Printf("%s is this program: %v\n", name, bytes.Equal(found, self))
	}
	status, _ := strconv.Atoi(os.Getenv("FAKE_STATUS"))
	os.Exit(status)
}

// job holds a runner's directories, and a copy of the Action with a tiny program as its Go source.
type job struct {
	*testing.T
	dir, node, self string
}

func newJob(t *testing.T) *job {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("node is not installed")
	}
	t.Parallel()
	j := &job{T: t, dir: t.TempDir(), node: node}
	j.self, err = os.Executable()
	j.check(err)
	j.check(os.CopyFS(j.path("the action/action"), os.DirFS(".")))
	j.write("the action/action.yml", readFile(j.T, "../action.yml"))
	j.write("the action/action/release.json", `{"version": "", "url": "", "sha256": {}}`)
	j.write("the action/go.mod", "module fake\n")
	j.write("the action/cmd/optrace-gate/main.go", `package main; func main() { println("built from source") }`)
	j.write("workspace/models/keep", "")
	return j
}

func (j *job) check(err error) {
	j.Helper()
	if err != nil {
		j.Fatal(err)
	}
}

func (j *job) path(name string) string { return filepath.Join(j.dir, name) }

func (j *job) write(name, text string) {
	j.check(os.MkdirAll(filepath.Dir(j.path(name)), 0o755))
	j.check(os.WriteFile(j.path(name), []byte(text), 0o600))
}

// launch runs the Action, checks its status, and checks that its log or its outputs hold want.
func (j *job) launch(status int, want string, env ...string) string {
	j.Helper()
	j.write("output", "")
	cmd := exec.Command(j.node, j.path("the action/action/main.mjs"))
	cmd.Dir = j.path("workspace")
	cmd.Env = append(cmd.Environ(), "RUNNER_TEMP="+j.dir, "RUNNER_TOOL_CACHE="+j.path("cache"), "GITHUB_OUTPUT="+j.path("output"), "GITHUB_TOKEN=")
	cmd.Env = append(cmd.Env, env...)
	log, _ := cmd.CombinedOutput()
	got := string(log) + readFile(j.T, j.path("output"))
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(got, want) {
		j.Fatalf("want status %d and %s, got status %d and:\n%s", status, want, cmd.ProcessState.ExitCode(), got)
	}
	if strings.Contains(got, "verdict=error\n") != (status != 0) {
		j.Errorf("the verdict does not fit status %d:\n%s", status, got)
	}
	return got
}

// release pins a release of the fake binary, as the release workflow does, and serves it on loopback.
func (j *job) release(serve http.HandlerFunc) {
	server := httptest.NewServer(serve)
	j.Cleanup(server.Close)
	var sums strings.Builder
	sum := sha256.Sum256([]byte(readFile(j.T, j.self)))
	for _, platform := range []string{"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64", "windows_amd64.exe", "windows_arm64.exe"} {
		fmt.Fprintf(&sums, "%x  optrace-gate_%s\n", sum, platform)
	}
	j.write("checksums.txt", sums.String())
	pinned, err := exec.Command(j.node, "pin.mjs", "v1.2.3", server.URL+"/v1.2.3", j.path("checksums.txt")).Output()
	j.check(err)
	j.write("the action/action/release.json", string(pinned))
}

func TestAProfilingCommandFindsTheActionsBinary(t *testing.T) {
	j := newJob(t)
	for _, name := range []string{"old/optrace-gate", "old/optrace-gate.exe"} {
		j.write(name, "an older release")
		j.check(os.Chmod(j.path(name), 0o755))
	}
	j.launch(0, "optrace-gate is this program: true", "INPUT_BINARY="+j.self, "INPUT_CURRENT-CMD=c", "FAKE_LOOK_UP=optrace-gate", "PATH="+j.path("old"))
}

func TestInputsBecomeFlags(t *testing.T) {
	j := newJob(t)
	binary := "INPUT_BINARY=" + j.self
	j.launch(0, `args=["--baseline=a b.json" "--current=x/*.csv" "--current=--help" "--fail-on=warn"] dir=models token=secret input=""`,
		binary, "INPUT_BASELINE=a b.json", "INPUT_CURRENT=x/*.csv\r\n\n --help\n", "INPUT_FAIL-ON=warn", "INPUT_THRESHOLD=",
		"INPUT_UNDECLARED=1", "INPUT_TOKEN=secret", "INPUT_WORKING-DIRECTORY=models")
	j.launch(0, `args=["run" "--baseline-cmd=a\nb" "--current-cmd=c"]`, binary, "INPUT_BASELINE-CMD=a\nb", "INPUT_CURRENT-CMD=c")
	j.launch(0, `args=["comment" "--comment-key=k" "--" "a.json" "b.json"]`, binary, "INPUT_REPORTS=a.json\nb.json", "INPUT_COMMENT-KEY=k")
	j.launch(0, `args=["baseline" "--out=b.json" "--append=true" "--" "runs"]`, binary, "INPUT_OUT=b.json", "INPUT_APPEND=true", "INPUT_CURRENT=runs")
}

func TestANamedBinary(t *testing.T) {
	j := newJob(t)
	j.launch(1, "binary="+j.self, "INPUT_BINARY="+j.self, "FAKE_STATUS=1")
	j.launch(0, "args=[]", "INPUT_BINARY="+filepath.Base(j.self), "PATH="+filepath.Dir(j.self)+string(os.PathListSeparator)+os.Getenv("PATH"))
	j.launch(2, "::error title=optrace-gate::the binary input names ./absent", "INPUT_BINARY=./absent")
	j.launch(2, "does not exist", "INPUT_BINARY="+j.self, "INPUT_WORKING-DIRECTORY=absent")
}

func TestAReleaseIsDownloadedOnceAndCheckedEachTime(t *testing.T) {
	j := newJob(t)
	var downloads atomic.Int32
	j.release(func(w http.ResponseWriter, r *http.Request) {
		downloads.Add(1)
		if !strings.HasPrefix(r.URL.Path, "/v1.2.3/optrace-gate_"+runtime.GOOS) || r.Header.Get("Authorization") != "" {
			t.Errorf("asked for %s with %v", r.URL, r.Header)
		}
		http.ServeFile(w, r, j.self)
	})
	j.launch(0, "args=[]", "INPUT_TOKEN=secret")
	_, cached, _ := strings.Cut(j.launch(0, "binary="+j.path("cache")), "binary=")
	if downloads.Load() != 1 {
		t.Errorf("%d downloads", downloads.Load())
	}
	j.check(os.WriteFile(strings.TrimSpace(cached), []byte("damaged"), 0o600))
	j.launch(0, "args=[]")
	j.launch(0, "args=[]", "RUNNER_TOOL_CACHE="+j.path("checksums.txt")) // not a directory
}

func TestAMismatchIsFatal(t *testing.T) {
	j := newJob(t)
	j.release(http.NotFound)
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "something else") }))
	defer mirror.Close()
	log := j.launch(2, "has the SHA-256", "INPUT_DOWNLOAD-URL="+mirror.URL)
	if _, err := os.Stat(j.path("cache")); err == nil || strings.Contains(log, "Building") {
		t.Errorf("it was cached, or a build followed:\n%s", log)
	}
}

func TestBuildsFromSource(t *testing.T) {
	j := newJob(t)
	j.launch(0, "built from source", "GOOS=plan9", "GOFLAGS=-mod=vendor")

	// The job's settings are for another Go and another machine, in the environment and from `go env -w`.
	j.write("go.env", "GOOS=plan9\nGOARCH=386\nGOFLAGS=-unknown\nGO111MODULE=off\n")
	j.launch(0, "built from source", "GOENV="+j.path("go.env"), "GOROOT="+j.path("workspace"), "GOFLAGS=-race", "GOEXPERIMENT=unknown")

	j.release(http.NotFound)
	if log := j.launch(0, "built from source"); !strings.Contains(log, "::warning title=optrace-gate::cannot download") {
		t.Errorf("no warning in:\n%s", log)
	}
	j.write("the action/cmd/optrace-gate/main.go", "broken")
	j.launch(2, "go build failed")
}
