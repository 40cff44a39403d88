package gitref_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/github"
	"github.com/optrace-gate/optrace-gate/internal/github/githubtest"
	"github.com/optrace-gate/optrace-gate/internal/gitref"
)

// files maps a path to its text. "" deletes it, and "-> target" makes it a link.
type files map[string]string

// repo is a repository that is the test's working directory.
type repo struct {
	*testing.T
	dir string
}

func newRepo(t *testing.T) *repo {
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "none"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := &repo{t, t.TempDir()}
	t.Chdir(r.dir)
	r.git("init", "-q", "-b", "main")
	return r
}

func (r *repo) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *repo) git(args ...string) string {
	r.Helper()
	out, err := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...).CombinedOutput()
	if err != nil {
		r.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r *repo) write(changes files) {
	for name, text := range changes {
		r.check(os.RemoveAll(name))
		if text == "" {
			continue
		}
		r.check(os.MkdirAll(filepath.Dir(name), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); !isLink {
			r.check(os.WriteFile(name, []byte(text), 0o600))
		} else if os.Symlink(target, name) != nil {
			r.Skip("this machine cannot create symbolic links")
		}
	}
}

func (r *repo) commit(changes files) string {
	r.write(changes)
	r.git("add", "-A")
	r.git("commit", "-q", "--allow-empty", "-m", "change")
	return r.git("rev-parse", "HEAD")
}

// cloneShallow changes directory to a new clone of one commit, like the one actions/checkout makes.
func (r *repo) cloneShallow(branch string) {
	clone := r.TempDir()
	r.git("clone", "-q", "--depth=1", "--branch", branch, "file://"+filepath.ToSlash(r.dir), clone)
	r.Chdir(clone)
}

const companion = "names.json"

func auto(base, head string) gitref.Options {
	return gitref.Options{Ref: gitref.Auto, Job: gitref.Job{Pull: gitref.Pull{Number: 7, Base: base, Head: head}}, Companions: []string{companion}}
}

func named(rev string) gitref.Options { return gitref.Options{Ref: rev} }

func (r *repo) open(o gitref.Options) *gitref.Revision {
	r.Helper()
	revision, err := gitref.Open(r.Context(), o)
	r.check(err)
	r.Cleanup(func() { r.check(revision.Close()) })
	return revision
}

// wantBaseline checks which files are taken from the commit for a PATH, and the notice. A nil want
// means that the disk is used.
func (r *repo) wantBaseline(revision *gitref.Revision, name string, want files, notice string) {
	r.Helper()
	path, err := revision.Baseline(r.Context(), name)
	r.check(err)
	got := files{}
	mirror := os.DirFS(revision.Mirror())
	r.check(fs.WalkDir(mirror, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = fs.ReadFile(mirror, name)
			got[name] = string(data)
		}
		return err
	}))
	if !maps.Equal(got, want) || (path.Root == "") != (want == nil) {
		r.Errorf("took %v as %+v, want %v", got, path, want)
	}
	if matches, _ := filepath.Glob(filepath.Join(path.Root, path.Name)); want != nil && len(matches) == 0 && !strings.Contains(name, "[") {
		r.Errorf("%+v does not lead to the files", path)
	}
	r.wantNotice(revision, notice)
}

func (r *repo) wantNotice(revision *gitref.Revision, want string) {
	r.Helper()
	if got := strings.Join(revision.Notices, "\n"); !strings.Contains(got, want) || (got == "") != (want == "") {
		r.Errorf("the notices are %q, want %q", got, want)
	}
}

func TestBaseline(t *testing.T) {
	one, runs := files{"b.json": "base"}, files{"runs/1.csv": "one", "runs/2.csv": "two"}
	timer := files{"d/timer.json": "stamps", "d/" + companion: "names"}
	for name, test := range map[string]struct {
		base, pull, onDisk files
		path               string
		want               files
		notice             string
	}{
		"unchanged":             {one, nil, nil, "./b.json", one, ""},
		"edited":                {one, files{"b.json": "loose"}, nil, "b.json", one, "This pull request changes the baseline `b.json`"},
		"edited, not committed": {one, nil, files{"b.json": "loose"}, "b.json", one, "changes the baseline"},
		"renamed away":          {one, files{"b.json": "", "c.json": "base"}, nil, "b.json", one, "removes the baseline"},
		"renamed to":            {one, files{"b.json": "", "c.json": "loose"}, nil, "c.json", nil, "took it from this pull request"},
		"turned into a link":    {one, files{"b.json": "-> ../elsewhere"}, nil, "b.json", one, "changes the baseline"},
		"untracked":             {nil, nil, one, "b.json", nil, ""},
		"nowhere":               {nil, nil, nil, "b.json", nil, ""},
		"outside":               {one, nil, nil, "../b.json", nil, ""},
		"standard input":        {files{"-": "base"}, nil, nil, "-", nil, ""},
		"directory":             {runs, files{"runs2/1.csv": "other"}, nil, "runs/", runs, ""},
		"added to a directory":  {runs, files{"runs/3.csv": "loose"}, nil, "runs", runs, "changes the baseline"},
		"only kept in git":      {files{"runs/.gitkeep": " ", "runs/README.md": "hi"}, nil, runs, "runs", nil, ""},
		"glob":                  {runs, files{"runs/a.txt": "other"}, nil, "r*/1.*", files{"runs/1.csv": "one"}, ""},
		"glob of directories":   {runs, files{"runs/2.csv": ""}, nil, "run?", runs, "changes the baseline"},
		"glob below brackets":   {files{"b[1]/1.csv": "base"}, files{"b[1]/1.csv": "loose"}, nil, "b[1]/*", files{"b[1]/1.csv": "base"}, "changes the baseline"},
		"hidden directory":      {runs, files{"runs/.old/1.csv": "other"}, nil, "runs", runs, ""},
		"hidden, but named":     {files{".b/1.csv": "base"}, nil, nil, ".b", files{".b/1.csv": "base"}, ""},
		"with a companion":      {timer, nil, nil, "d/timer.json", timer, ""},
		"name like a glob":      {files{"b[1].json": "base", "b1.json": "other"}, nil, nil, "b[1].json", files{"b[1].json": "base"}, ""},
		"odd name":              {files{"-µ x.json": "base"}, nil, nil, "-µ x.json", files{"-µ x.json": "base"}, ""},
		"link's target edited":  {files{"d/b.json": "-> ../v1.json", "v1.json": "base"}, files{"v1.json": "loose"}, nil, "d/b.json", files{"d/b.json": "base"}, "changes the baseline"},
		"linked directory":      {files{"now": "-> v1", "v1/b.json": "base"}, nil, nil, "now/b.json", files{"now/b.json": "base"}, ""},
		"glob through a link":   {files{"now": "-> v1", "v1/b.json": "base"}, files{"v1/b.json": "loose"}, nil, "now/*.json", files{"now/b.json": "base"}, "changes the baseline"},
		"cycle of links":        {files{"a": "-> b", "b": "-> a"}, nil, nil, "a", nil, ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			base, head := r.commit(test.base), r.commit(test.pull)
			r.write(test.onDisk)
			r.wantBaseline(r.open(auto(base, head)), test.path, test.want, test.notice)
		})
	}
}

func TestConfig(t *testing.T) {
	strict, loose := files{"gate.yml": "strict"}, files{"gate.yml": "loose"}
	for name, test := range map[string]struct {
		base, pull, onDisk files
		named              bool
		want, notice       string
	}{
		"unchanged":           {strict, nil, nil, false, "strict", ""},
		"edited":              {strict, loose, nil, false, "strict", "changes the config `gate.yml`"},
		"deleted":             {strict, files{"gate.yml": ""}, nil, false, "strict", "removes the config"},
		"added":               {nil, loose, nil, false, "", "did not apply it"},
		"added and named":     {nil, loose, nil, true, "", "did not apply it"},
		"left by the build":   {nil, nil, loose, false, "", "did not apply it"},
		"generated and named": {nil, nil, loose, true, "loose", "not tracked"},
		"nowhere":             {nil, nil, nil, true, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			base, head := r.commit(test.base), r.commit(test.pull)
			r.write(test.onDisk)
			revision := r.open(auto(base, head))
			path, err := revision.Config(t.Context(), "gate.yml", test.named)
			r.check(err)
			if got, _ := os.ReadFile(path); string(got) != test.want {
				t.Errorf("the config is %q, want %q", got, test.want)
			}
			r.wantNotice(revision, test.notice)
		})
	}
}

func TestFromASubdirectory(t *testing.T) {
	r := newRepo(t)
	r.commit(files{"b.json": "top", "sub/b.json": "sub"})
	t.Chdir("sub")
	r.wantBaseline(r.open(named("main")), "b.json", files{"sub/b.json": "sub"}, "")
	r.wantBaseline(r.open(named("main")), "../b.json", files{"b.json": "top"}, "")
	r.wantBaseline(r.open(named("main")), filepath.Join(r.dir, "b.json"), files{"b.json": "top"}, "")
}

func TestAShallowTestMerge(t *testing.T) {
	r := newRepo(t)
	stale := r.commit(files{"b.json": "older"})
	r.git("checkout", "-q", "-b", "pull")
	head := r.commit(files{"model": "new"})
	r.git("checkout", "-q", "main")
	r.commit(files{"b.json": "tested"})
	r.git("checkout", "-q", "-b", "merge")
	r.git("merge", "-q", "--no-edit", "pull")
	for _, options := range []gitref.Options{auto(stale, head), named("HEAD^1"), named("origin/main"), named("main")} {
		r.cloneShallow("merge")
		r.wantBaseline(r.open(options), "b.json", files{"b.json": "tested"}, "")
	}
}

func TestARevisionThatCannotBeRead(t *testing.T) {
	r := newRepo(t)
	r.commit(nil)
	r.cloneShallow("main")
	for _, options := range []gitref.Options{named("--output=x"), named("main:refs/heads/x"), named("absent"), auto(strings.Repeat("a", 40), "")} {
		if _, err := gitref.Open(t.Context(), options); err == nil || errors.Is(err, gitref.ErrNoBase) {
			t.Errorf("%s: the error is %v", options.Ref, err)
		}
	}
	if left := r.git("status", "--short") + r.git("branch", "--list", "x"); left != "" {
		t.Errorf("a revision left %q behind", left)
	}
}

func TestASubmoduleIsReadFromDiskAndItsChangeIsNoticed(t *testing.T) {
	r := newRepo(t)
	pin := func(digit string) string {
		r.git("update-index", "--add", "--cacheinfo", gitref.ModeSubmodule+","+strings.Repeat(digit, 40)+",data")
		r.git("commit", "-q", "-m", "pin")
		return r.git("rev-parse", "HEAD")
	}
	r.write(files{"data/b.json": "theirs"})
	base := pin("1")
	r.wantBaseline(r.open(auto(base, base)), "data/b.json", nil, "")
	r.wantBaseline(r.open(auto(base, pin("2"))), "data/b.json", nil, "took it from this pull request")
}

func TestLFS(t *testing.T) {
	r := newRepo(t)
	r.commit(files{"b.json": fmt.Sprintf("version https://git-lfs.invalid/spec/v1\noid sha256:%x\nsize 4\n", sha256.Sum256([]byte("base")))})
	r.git("update-index", "--assume-unchanged", "b.json") // the LFS filter would make it look unchanged
	r.write(files{"b.json": "base"})
	r.wantBaseline(r.open(named("main")), "b.json", files{"b.json": "base"}, "")

	r.write(files{"b.json": "loose"})
	if _, err := r.open(named("main")).Baseline(t.Context(), "b.json"); !strings.Contains(fmt.Sprint(err), "Git LFS pointer") {
		t.Errorf("the error is %v", err)
	}
}

func TestWithoutGit(t *testing.T) {
	r := &repo{t, t.TempDir()}
	t.Chdir(r.dir)
	r.write(files{"sub/b.json": "loose"})
	t.Chdir("sub")
	t.Setenv("PATH", "")
	api := githubtest.NewServer()
	defer api.Close()
	base, merge := strings.Repeat("a", 40), strings.Repeat("b", 40)
	job := &github.Job{APIURL: api.URL, Repository: githubtest.Repository, Workspace: r.dir, Commit: merge, Pull: github.Pull{Number: 7, Base: base}}
	client, err := github.NewClient(job, githubtest.Token)
	r.check(err)
	options := gitref.Options{Ref: gitref.Auto, Job: github.GitJob(job, client)}
	if _, err := gitref.Open(t.Context(), options); !errors.Is(err, gitref.ErrNoBase) {
		t.Errorf("with an API that lacks the commit, the error is %v", err)
	}

	holding := func(id string) any {
		return map[string]any{"tree": []map[string]string{{"path": "sub", "mode": gitref.ModeDirectory}, {"path": "sub/b.json", "mode": "100644", "sha": id}}}
	}
	api.With(func(s *githubtest.State) {
		s.Objects = map[string]any{"trees/" + base: holding("1"), "trees/" + merge: holding("2"), "blobs/1": map[string]string{"content": "YmFz\nZQ==\n"}}
	})
	r.wantBaseline(r.open(options), "b.json", files{"sub/b.json": "base"}, "changes the baseline")

	options.Job.Pull.Base = "" // as for a comment's event
	api.With(func(s *githubtest.State) { s.Base = base })
	r.wantBaseline(r.open(options), "b.json", files{"sub/b.json": "base"}, "changes the baseline")
}

func TestACheckoutThatCannotBeReadIsNotTrusted(t *testing.T) {
	r := newRepo(t)
	base := r.commit(files{"sub/b.json": "base"})
	t.Chdir("sub")
	t.Setenv("PATH", "")
	if _, err := gitref.Open(t.Context(), auto(base, base)); !strings.Contains(fmt.Sprint(err), "git is not on PATH") || errors.Is(err, gitref.ErrNoBase) {
		t.Errorf("the error is %v", err)
	}
}

func TestAPushToAPullRequest(t *testing.T) {
	r := newRepo(t)
	base, head := r.commit(files{"b.json": "base"}), r.commit(files{"b.json": "loose"})
	api := githubtest.NewServer()
	defer api.Close()
	api.With(func(s *githubtest.State) { s.Base, s.Head = base, head })
	push := func(commit, token string) gitref.Options {
		job := &github.Job{APIURL: api.URL, Repository: githubtest.Repository, Pull: github.Pull{Head: commit}}
		client, err := github.NewClient(job, token)
		r.check(err)
		return gitref.Options{Ref: gitref.Auto, Job: github.GitJob(job, client)}
	}
	r.wantBaseline(r.open(push(head, githubtest.Token)), "b.json", files{"b.json": "base"}, "pull request changes the baseline")
	if revision, err := gitref.Open(t.Context(), push(base, githubtest.Token)); revision != nil || err != nil {
		t.Errorf("with no pull request, got %v and %v", revision, err)
	}
	if _, err := gitref.Open(t.Context(), push(head, "refused")); !errors.Is(err, gitref.ErrNoBase) {
		t.Errorf("with an API that refuses the token, the error is %v", err)
	}

	// Once a pull request is known to exist, the files on disk must not be used.
	api.With(func(s *githubtest.State) {
		s.Intercept = func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
			if strings.Contains(r.URL.Path, "/pulls/") {
				githubtest.Refuse(w, http.StatusNotFound, "Not Found")
				return
			}
			serve.ServeHTTP(w, r)
		}
	})
	if _, err := gitref.Open(t.Context(), push(head, githubtest.Token)); err == nil || errors.Is(err, gitref.ErrNoBase) {
		t.Errorf("with a pull request whose base is unknown, the error is %v", err)
	}
}
