// Package gitref takes the baseline and the config from a git revision, so that a pull request
// cannot quietly loosen its own gate.
//
// Open lists the files of two trees, the revision's and the checkout's, with git or, failing that,
// the hosting service's API. For each path that the gate asks about, a Revision copies the
// revision's files to a temporary directory, and adds a notice if the two trees differ there.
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
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// Revision is the commit that supplies the baseline and config, and the checkout that is compared with it.
type Revision struct {
	// Notices has a sentence for each requested path at which the checkout differs from the commit.
	Notices []string
	// HasBaseline is true once a baseline has come from the commit. The checkout cannot replace it.
	HasBaseline bool

	*snapshot
	auto         bool     // the user did not name the commit, so it overrides only tracked files
	checkoutName string   // "checkout" or "pull request", for notices
	mirror       string   // the temporary directory, laid out like the repository
	companions   []string // see Options
}

// snapshot is the file lists of the commit (base) and the checkout (head), from git or the API.
type snapshot struct {
	commit     string
	base, head tree
	root       string // of the checkout
	prefix     string // the working directory, from root, with slashes
	read       func(ctx context.Context, id string, to io.Writer) error
}

// Close removes the files that were taken from the commit.
func (r *Revision) Close() error { return os.RemoveAll(r.mirror) }

// Baseline returns where to read a --baseline PATH from. That is a copy of the commit's files if the
// PATH selects any in the commit, and otherwise the disk.
func (r *Revision) Baseline(ctx context.Context, name string) (pathspec.Path, error) {
	onDisk := pathspec.Path{Name: name}
	target, inside := r.locate(name)
	if name == pathspec.Stdin || !inside {
		return onDisk, nil
	}
	base, head := r.base.baselineFiles(target, r.companions), r.head.baselineFiles(target, r.companions)
	changed := !sameFiles(base, head)
	if !anyReadable(base) {
		untracked := len(base)+len(head) == 0
		if (changed || untracked && !r.auto) && !pathspec.Missing([]pathspec.Path{onDisk}) {
			r.note("The baseline %s is not in %s, so the gate took it from this %s.", result.Code(name), r.name(), r.checkoutName)
		}
		return onDisk, nil
	}
	r.HasBaseline = true
	if changed {
		r.noteChange("baseline", name, head)
	}
	// The name is made relative, because an absolute name would not lead into the mirror.
	relative, err := filepath.Rel(filepath.FromSlash(r.prefix), filepath.FromSlash(target))
	if err != nil {
		return onDisk, err
	}
	return pathspec.Path{Name: relative, Root: filepath.Join(r.mirror, r.prefix)}, r.extract(ctx, base)
}

// Config returns the file to read for the config called name, or "" if none applies. A config
// that the commit lacks does not apply, unless the user named it and git does not track it.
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
	case !changed && len(base) > 0: // it is in an unchanged submodule, or behind an unchanged link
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
	r.note("This %s %s the %s %s. The gate used the one in %s.", r.checkoutName, verb, what, result.Code(name), r.name())
}

func (r *Revision) note(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

// name returns what notices call the commit.
func (r *Revision) name() string {
	short := result.Code(r.commit[:min(len(r.commit), 7)])
	if r.auto {
		return "the base commit " + short
	}
	return "commit " + short
}

// locate converts a path on disk to one relative to the repository's root, if it lies below the
// root. Links within the checkout are not followed, since the pull request controls them.
func (s *snapshot) locate(name string) (target string, inside bool) {
	full := filepath.Clean(name)
	if !filepath.IsAbs(name) {
		full = filepath.Join(s.root, s.prefix, name)
	}
	root, err := os.Stat(s.root)
	if err != nil {
		return "", false
	}
	// The root can have several names, so directories are compared by identity. The outermost match
	// is used, because an inner match is a link within the checkout.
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
