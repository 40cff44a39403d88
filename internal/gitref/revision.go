// Package gitref takes the baseline and the config from a git revision, so that a pull request
// cannot quietly loosen its own gate.
//
// Open lists the files of two trees, the revision's and the checkout's, with git or, failing that,
// GitHub's API. For each path that the gate asks about, a Revision copies the revision's files to
// a temporary directory, and adds a notice if the two trees differ there.
package gitref

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// Revision is a commit to judge by, beside the checkout that is being judged.
type Revision struct {
	// Notices says where the checkout differs from the commit, among the paths asked about.
	Notices []string
	// HasBaseline says that a baseline came from the commit, so that the checkout cannot replace it.
	HasBaseline bool

	*snapshot
	auto    bool   // the user did not name the commit, so it governs tracked files only
	changer string // what notices call the checkout
	mirror  string // the temporary directory, laid out like the repository
}

// snapshot is what git or the API knows.
type snapshot struct {
	commit     string
	base, head tree
	root       string // of the checkout
	prefix     string // the working directory, from root, with slashes
	read       func(ctx context.Context, id string, to io.Writer) error
}

// Close removes the files that were taken from the commit.
func (r *Revision) Close() error { return os.RemoveAll(r.mirror) }

// Baseline says where to read a --baseline PATH from: the commit if it has any of it, else the disk.
func (r *Revision) Baseline(ctx context.Context, name string) (pathspec.Path, error) {
	onDisk := pathspec.Path{Name: name}
	target, inside := r.locate(name)
	if name == pathspec.Stdin || !inside {
		return onDisk, nil
	}
	base, head := r.base.baselineFiles(target, parse.Companions), r.head.baselineFiles(target, parse.Companions)
	changed := !sameFiles(base, head)
	if !anyReadable(base) {
		untracked := len(base)+len(head) == 0
		if (changed || untracked && !r.auto) && !pathspec.Missing([]pathspec.Path{onDisk}) {
			r.note("The baseline %s is not in %s, so the gate took it from this %s.", result.Code(name), r.name(), r.changer)
		}
		return onDisk, nil
	}
	r.HasBaseline = true
	if changed {
		r.noteChange("baseline", name, head)
	}
	// The name has to lead into the mirror, which an absolute one would not.
	relative, err := filepath.Rel(filepath.FromSlash(r.prefix), filepath.FromSlash(target))
	if err != nil {
		return onDisk, err
	}
	return pathspec.Path{Name: relative, Root: filepath.Join(r.mirror, r.prefix)}, r.extract(ctx, base)
}

// Config returns the file to read for the config called name, or "" if none applies. A config
// that the commit lacks does not apply, unless the user named it and git does not govern it.
func (r *Revision) Config(ctx context.Context, name string, named bool) (string, error) {
	target, inside := r.locate(name)
	if !inside {
		return name, nil
	}
	base, head := r.base.lookup(target), r.head.lookup(target)
	changed := !sameFiles(base, head)
	if anyReadable(base) {
		if changed {
			r.noteChange("config", name, head)
		}
		return filepath.Join(r.mirror, target), r.extract(ctx, base)
	}
	if _, err := os.Lstat(name); errors.Is(err, os.ErrNotExist) && !changed {
		return name, nil // reading it gives the usual error
	}
	switch {
	case !changed && len(base) > 0: // in a submodule, or behind a link, that is as it was
		return name, nil
	case !changed && named && r.auto:
		r.note("The config %s is not tracked by git, so the gate applied it as it is.", result.Code(name))
		return name, nil
	}
	r.note("The config %s is not in %s, so the gate did not apply it. It counts once it is merged.", result.Code(name), r.name())
	return "", nil
}

func (r *Revision) noteChange(what, name string, head []file) {
	verb := "changes"
	if len(head) == 0 {
		verb = "removes"
	}
	r.note("This %s %s the %s %s. The gate used the one in %s.", r.changer, verb, what, result.Code(name), r.name())
}

func (r *Revision) note(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

func (r *Revision) name() string {
	short := result.Code(r.commit[:min(len(r.commit), 7)])
	if r.auto {
		return "the base commit " + short
	}
	return "commit " + short
}

// locate returns a path on disk as one from the repository's root, if it lies below that. Links
// within the checkout are not followed, since the pull request controls them.
func (s *snapshot) locate(name string) (target string, inside bool) {
	full := filepath.Clean(name)
	if !filepath.IsAbs(name) {
		full = filepath.Join(s.root, s.prefix, name)
	}
	root, err := os.Stat(s.root)
	if err != nil {
		return "", false
	}
	// The root can go by several names. The outermost match counts: an inner one is a link.
	for dir, rest := full, "."; ; dir, rest = filepath.Dir(dir), path.Join(filepath.Base(dir), rest) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, root) {
			target, inside = rest, true
		}
		if dir == filepath.Dir(dir) {
			return target, inside
		}
	}
}

// extract copies files of the commit into the mirror.
func (r *Revision) extract(ctx context.Context, files []file) error {
	for _, f := range files {
		if !f.readable() {
			continue
		}
		if err := r.extractFile(ctx, f); err != nil {
			e := diag.AsError(err)
			return &diag.Error{File: f.path, Cause: fmt.Sprintf("cannot be read from commit %.7s: %s", r.commit, e.Cause), Cure: e.Cure}
		}
	}
	return nil
}

func (r *Revision) extractFile(ctx context.Context, f file) error {
	local, err := filepath.Localize(f.path)
	if err != nil {
		return err
	}
	copied := filepath.Join(r.mirror, local)
	if err := writeFile(copied, func(w io.Writer) error { return r.read(ctx, f.id, w) }); err != nil {
		return err
	}
	return r.resolveLFS(ctx, copied, filepath.Join(r.root, local))
}

func writeFile(name string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	out, err := os.Create(name)
	if err != nil {
		return err
	}
	return errors.Join(fill(out), out.Close())
}
