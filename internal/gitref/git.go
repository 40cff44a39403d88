package gitref

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
)

// gitTimeout limits one git command. The slowest is fetching a commit of a large repository.
const gitTimeout = 5 * time.Minute

// git runs git in a directory.
type git struct {
	dir string
	env []string // added to the environment; only the cache has any
}

func (g git) run(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = g.dir, stdin, stdout, &stderr
	cmd.Env = slices.Concat(cmd.Environ(), []string{"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never"}, g.env)
	if g.env != nil { // the cache is bare, whatever a hook's environment says of the checkout
		cmd.Env = slices.DeleteFunc(cmd.Env, func(v string) bool {
			return strings.HasPrefix(v, "GIT_WORK_TREE=") || strings.HasPrefix(v, "GIT_COMMON_DIR=")
		})
	}
	cmd.WaitDelay = time.Second
	if err := cmd.Run(); errors.Is(err, exec.ErrNotFound) {
		return errors.New("git is not on PATH")
	} else if err != nil {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return fmt.Errorf("git %s: %s", args[0], cmp.Or(urlCredentials().ReplaceAllString(firstLine, "://"), err.Error()))
	}
	return nil
}

// urlCredentials matches the user and password in a URL, which must stay out of messages.
var urlCredentials = lazy.Regexp(`://[^/@\s]+@`)

// text returns what a command printed, without the final newline.
func (g git) text(ctx context.Context, args ...string) (string, error) {
	return g.textFor(ctx, nil, args...)
}

// textFor is text for a command that reads lines from standard input.
func (g git) textFor(ctx context.Context, lines []string, args ...string) (string, error) {
	var stdout strings.Builder
	var stdin io.Reader
	if len(lines) > 0 {
		stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	}
	err := g.run(ctx, stdin, &stdout, args...)
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

// findCheckout returns the root of the working directory's repository, and the working directory
// relative to that root.
func findCheckout(ctx context.Context) (root git, prefix string, err error) {
	text, err := git{}.text(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	top, prefix, _ := strings.Cut(text, "\n")
	return git{dir: filepath.FromSlash(top)}, path.Clean(prefix), err
}

// inRepository reports whether the working directory is in a checkout. It does not use git, so it
// also works when git is missing or refuses to read the checkout.
func inRepository() bool {
	dir, _ := os.Getwd()
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return true
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}

// parents returns the parents of HEAD.
func (g git) parents(ctx context.Context) []string {
	head, _ := g.describe(ctx, "HEAD") // with no HEAD there are no parents
	return head.Parents
}

var (
	firstParent = lazy.Regexp(`^HEAD[~^]1?$`)
	// fetchable matches a commit's id or a ref's name, but not a refspec, which could write to refs.
	fetchable = lazy.Regexp(`^\w[\w./+-]*$`)
)

// nameFirstParent replaces HEAD^ with its hash, which a shallow checkout cannot resolve. Any other rev stays as it is.
func (g git) nameFirstParent(ctx context.Context, rev string) string {
	if firstParent().MatchString(rev) {
		if parents := g.parents(ctx); len(parents) > 0 {
			return parents[0]
		}
	}
	return rev
}

// resolve returns the commit that rev names. If the checkout lacks it, it is fetched from origin.
func (g git) resolve(ctx context.Context, rev string) (string, error) {
	rev = g.nameFirstParent(ctx, rev)
	if commit, err := g.commit(ctx, rev); err == nil {
		return commit, nil
	}
	if !fetchable().MatchString(rev) {
		return "", errors.New("the repository has no such commit")
	}
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}
	// Only a shallow clone gets a depth, which would cut the history of a full one.
	if shallow, _ := g.text(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		args = append(args, "--depth=1")
	}
	if _, err := g.text(ctx, append(args, "origin", strings.TrimPrefix(rev, "origin/"))...); err != nil {
		return "", fmt.Errorf("the repository has no such commit, and could not fetch it (%w)", err)
	}
	return g.commit(ctx, "FETCH_HEAD")
}

func (g git) commit(ctx context.Context, rev string) (string, error) {
	return g.text(ctx, "rev-parse", "--verify", "--quiet", rev+"^{commit}")
}

func (g git) snapshot(ctx context.Context, rev, prefix string) (*snapshot, error) {
	commit, err := g.resolve(ctx, rev)
	if err != nil {
		return nil, err
	}
	base, err := g.files(ctx, 2, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	head, err := g.checkedOut(ctx)
	if err != nil {
		return nil, err
	}
	read := func(ctx context.Context, id string, to io.Writer) error {
		return g.run(ctx, nil, to, "cat-file", "blob", id)
	}
	return &snapshot{commit: commit, base: tree{files: base}, head: tree{files: head}, root: g.dir, prefix: prefix, read: read}, nil
}

// checkedOut lists the tracked files. A file that was edited or deleted since it was staged gets an
// empty id. git makes that comparison, so line-ending conversion and LFS are taken into account.
func (g git) checkedOut(ctx context.Context) ([]file, error) {
	files, err := g.files(ctx, 1, "ls-files", "-z", "--stage")
	if err != nil {
		return nil, err
	}
	names, err := g.text(ctx, "ls-files", "-z", "--modified")
	modified := map[string]bool{}
	for name := range strings.SplitSeq(names, "\x00") {
		modified[name] = true
	}
	for i, f := range files {
		if modified[f.path] {
			files[i].id = ""
		}
	}
	return files, err
}

// files runs ls-tree or ls-files and parses its records: three fields, a tab and a path. The mode is
// the first field, and the id is at index idField.
func (g git) files(ctx context.Context, idField int, args ...string) ([]file, error) {
	text, err := g.text(ctx, args...)
	var files []file
	for record := range strings.SplitSeq(text, "\x00") {
		head, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) == 3 {
			files = append(files, file{path: name, mode: fields[0], id: fields[idField]})
		}
	}
	return files, err
}
