package gate

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/github"
	"github.com/optrace-gate/optrace-gate/internal/gitref"
	"github.com/optrace-gate/optrace-gate/internal/history"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
)

// baseCommit supplies the config and the baseline from the revision that --baseline-ref names, so
// that a pull request cannot loosen its own gate. Without a revision it supplies the files on disk.
// readConfig opens the revision, so it must be called first.
type baseCommit struct {
	github   *workflow
	flags    config.Flags
	revision *gitref.Revision // nil if the files on disk are used
	notices  []string
}

func (b *baseCommit) open() (err error) {
	options := gitref.Options{Ref: b.flags.Last("baseline-ref"), Job: github.GitJob(b.github.job, b.github.api), Companions: parse.Companions}
	if options.Ref == "" && b.github.inAction() {
		options.Ref = gitref.Auto
	}
	b.revision, err = gitref.Open(context.Background(), options)
	if errors.Is(err, gitref.ErrNoBase) {
		b.github.warnIf(err, "using the files on disk")
		b.notices = append(b.notices, "The gate could not find a base commit in this job, so it used the baseline and config on disk.")
		return nil
	}
	return err
}

func (b *baseCommit) close() {
	if b.revision != nil {
		b.github.warnIf(b.revision.Close(), "temporary files were not removed")
	}
}

// readConfig reads the config for config.Find. It returns no data if the revision has no config.
func (b *baseCommit) readConfig(path string) ([]byte, error) {
	err := b.open()
	if b.revision != nil {
		onDisk := path
		path, err = b.revision.Config(context.Background(), onDisk, b.flags.Last("config") != "")
		if path != onDisk && len(b.revision.Notices) > 0 {
			b.checkChangedConfig(onDisk)
		}
	}
	if err != nil || path == "" {
		return nil, err
	}
	return config.ReadFile(path)
}

// checkChangedConfig adds a notice if the pull request's own config, which does not apply yet, has a
// mistake. Once merged it would break the gate for every pull request, even the one that fixes it.
func (b *baseCommit) checkChangedConfig(path string) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return
	}
	data, _ := config.ReadFile(path) // an unreadable file is treated as an empty one
	_, mistakes := config.Resolve(config.Judge, b.flags, &config.File{Name: path, Data: data})
	for _, err := range SplitErrors(mistakes) {
		if mistake, ok := errors.AsType[*diag.Error](err); ok && mistake.File == path {
			b.notices = append(b.notices, "The new config has a mistake that will stop the gate once it is merged: "+mistake.Error())
			return
		}
	}
}

// baselinePaths returns where to read the values of --baseline from. A path's Root may be a
// temporary directory of files from git; messages show only its Name.
func (b *baseCommit) baselinePaths(names []string) (paths []pathspec.Path, err error) {
	paths = pathspec.Paths(names...)
	if b.revision == nil {
		return paths, nil
	}
	for i, name := range names {
		if paths[i], err = b.revision.Baseline(context.Background(), name); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// history returns the store as the base commit has it, and that commit. It is empty outside a pull request. A pull request
// must not write the history that judges it, so this holds without --baseline-ref too.
func (b *baseCommit) history(ctx context.Context, store *history.Store) (_ *history.Store, base string, err error) {
	if b.revision == nil {
		job := github.GitJob(b.github.job, b.github.api)
		if base, err = gitref.Base(ctx, job); errors.Is(err, gitref.ErrNoBase) {
			return store, "", nil
		}
		if err != nil || base == "" || history.IsBranch(store.Name) || store.Repo == nil || b.flags.Last("baseline-ref") == gitref.None {
			return store, base, err
		}
		if b.revision, err = gitref.Open(ctx, gitref.Options{Ref: gitref.Auto, Job: job}); b.revision == nil {
			return store, base, err
		}
	}
	if !history.IsBranch(store.Name) {
		var committed *gitref.Directory
		if committed, err = b.revision.History(store.Name, history.IsRecord); committed != nil {
			store = &history.Store{Name: store.Name, Files: committed, Repo: store.Repo}
		}
	}
	return store, b.revision.Commit(), err
}

// hasBaseline reports whether the baseline was read from the revision.
func (b *baseCommit) hasBaseline() bool { return b.revision != nil && b.revision.HasBaseline }

// allNotices returns what the report should say about where the config and the baseline came from.
func (b *baseCommit) allNotices() []string {
	if b.revision == nil {
		return b.notices
	}
	return slices.Concat(b.revision.Notices, b.notices)
}
