package measure

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Store manages the directories into which the commands write:
//
//	baseline/round-001/   all that the baseline command wrote in round 1
//	current/round-001/
//	failed/round-002/     what a failed command left, kept apart from the finished runs
//
// Each run has a directory to itself because a trace finds its companion files by their names.
type Store struct {
	root string
	keep bool
}

const failedDir = "failed"

// roundDir matches the directories that a Store creates. It removes nothing else from a user's directory.
var roundDir = lazy.Regexp(`^round-\d{3,}$`)

// OpenStore prepares the directory keep or, if that is empty, a temporary one. It removes the rounds
// of an earlier use, but refuses to touch anything else, or the files of the stored baseline.
func OpenStore(keep string, stored []*trace.Run) (*Store, error) {
	if keep == "" {
		root, err := os.MkdirTemp("", "optrace-gate-")
		if err != nil {
			return nil, &diag.Error{Cause: "there is nowhere to write the traces: " + err.Error(), Cure: "name a directory with --keep", Err: err}
		}
		return &Store{root: root}, nil
	}
	if err := os.MkdirAll(keep, 0o777); err != nil {
		return nil, unwritable(keep, err)
	}
	var stale []string
	for _, name := range []string{string(Baseline), string(Current), failedDir} {
		dir := filepath.Join(keep, name)
		if slices.ContainsFunc(stored, func(run *trace.Run) bool { return isBelow(run.Source, dir) }) {
			if name == string(Baseline) {
				continue // it is the baseline, and no command will write there
			}
			return nil, &diag.Error{File: dir, Cause: "--keep would replace the baseline's traces in this directory", Cure: "give --keep another directory"}
		}
		rounds, err := earlierRounds(dir)
		if err != nil {
			return nil, err
		}
		stale = append(stale, rounds...)
	}
	for _, dir := range stale {
		if err := discard(dir); err != nil {
			return nil, unwritable(dir, err)
		}
	}
	return &Store{root: keep, keep: true}, nil
}

// earlierRounds lists what an earlier use left in dir, and fails if there is anything else.
func earlierRounds(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unwritable(dir, err)
	}
	var rounds []string
	for _, entry := range entries {
		switch {
		case entry.IsDir() && roundDir().MatchString(entry.Name()):
			rounds = append(rounds, filepath.Join(dir, entry.Name()))
		case entry.Name() != ".DS_Store":
			return nil, &diag.Error{
				File:  dir,
				Cause: diag.Quote(entry.Name()) + " was not put here by --keep, and would be mixed with the new traces",
				Cure:  "move it away, or give --keep another directory",
			}
		}
	}
	return rounds, nil
}

// isBelow reports whether path lies under dir, even if they are spelled differently or use links.
func isBelow(path, dir string) bool {
	target, dirErr := os.Stat(dir)
	path, absErr := filepath.Abs(path)
	if dirErr != nil || absErr != nil {
		return false
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, target) {
			return true
		}
	}
	return false
}

// discard removes a round's directory, and its parent if that leaves it empty.
func discard(dir string) error {
	err := os.RemoveAll(dir)
	if parent, statErr := os.Lstat(filepath.Dir(dir)); statErr == nil && parent.IsDir() {
		_ = os.Remove(filepath.Dir(dir)) // it fails while other rounds are there
	}
	return err
}

func unwritable(dir string, err error) error {
	return &diag.Error{File: dir, Cause: "cannot write traces here: " + diag.Reason(err), Cure: "give --keep a directory that can be written", Err: err}
}

// Close removes the traces unless they are kept.
func (s *Store) Close() error {
	if s.keep {
		return nil
	}
	return os.RemoveAll(s.root)
}

func (s *Store) path(group string, round int) string {
	return filepath.Join(s.root, roundPath(group, round))
}

func roundPath(group string, round int) string {
	return filepath.Join(group, fmt.Sprintf("round-%03d", round))
}

// create makes the step's directory, which must not exist yet.
func (s *Store) create(step Step) (string, error) {
	dir := s.path(string(step.Side), step.Round)
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return "", unwritable(dir, err)
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return "", unwritable(dir, err)
	}
	return dir, nil
}

// moveToFailed moves a failed step's files to the failed directory, or removes them if traces are not
// kept. It returns the directory to name in messages.
func (s *Store) moveToFailed(step Step) string {
	from, to := s.path(string(step.Side), step.Round), s.path(failedDir, step.Round)
	if s.keep && hasFiles(from) && os.MkdirAll(filepath.Dir(to), 0o777) == nil && os.Rename(from, to) == nil {
		return to
	}
	_ = discard(from) // the step's own failure is the one to report
	return s.displayPath(step)
}

func hasFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) > 0
}

// displayPath returns a step's directory for use in messages. It leaves out a temporary root, which
// would mean nothing to the user.
func (s *Store) displayPath(step Step) string {
	if s.keep {
		return s.path(string(step.Side), step.Round)
	}
	return roundPath(string(step.Side), step.Round)
}
