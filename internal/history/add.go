package history

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Added says what became of a commit's runs.
type Added struct {
	// Kept means that the store had the commit already, and keeps what it had.
	Kept bool
	// Different means that what it keeps has other models or operators than the new runs.
	Different bool
	Warnings  []string // about the runs
}

// Add stores the runs that a machine measured at a commit, unless the store has them already.
func (s *Store) Add(ctx context.Context, machine string, commit Commit, runs []*trace.Run, now time.Time) (Added, error) {
	r := &record{Machine: machine, Commit: commit, Measured: now.UTC().Truncate(time.Second)}
	inspection := compare.Inspect(runs)
	var err error
	if r.Cases, err = summarize(inspection); err != nil {
		return Added{}, err
	}
	content, err := r.encode(cases.Named(runs))
	if err != nil {
		return Added{}, err
	}
	kept, err := s.add(ctx, machine, "Add "+result.ShortCommit(commit.ID), []newFile{{commit.ID, cmp.Or(commit.Time, now), content}})
	return Added{Kept: len(kept) > 0, Different: len(kept) > 0 && !sameGraphs(kept[0], r), Warnings: inspection.Warnings}, err
}

func sameGraphs(a, b *record) bool {
	graphs := func(r *record) []string {
		return slices.Sorted(slices.Values(slice.Map(r.Cases, func(s *summary) string { return s.Graph })))
	}
	return slices.Equal(graphs(a), graphs(b))
}

// newFile is a record that is about to be stored.
type newFile struct {
	commit  string
	when    time.Time // zero if it is imported
	content []byte
}

// add stores the files whose commits the machine lacks, or has only a damaged file or imported values for. It returns the records
// that it kept in place of the others.
func (s *Store) add(ctx context.Context, machine, message string, files []newFile) (kept []*record, err error) {
	for _, f := range files {
		if err := cmp.Or(checkName("machine", machine), checkName("commit", f.commit)); err != nil {
			return nil, err
		}
	}
	plan := func(paths []string, read func([]string) ([][]byte, error)) (map[string][]byte, error) {
		kept = nil
		machines := byMachine(paths)
		if err := s.checkIsHistory(paths, len(machines)); err != nil {
			return nil, err
		}
		stored, latest := map[string]entry{}, entry{}
		for _, e := range machines[strings.ToLower(machine)] {
			if stored[e.commit] = e; e.number > latest.number {
				latest = e
			}
		}
		if err := s.checkVersion(latest, read); err != nil {
			return nil, err
		}
		number := latest.number
		planned := map[string][]byte{}
		var repeats []newFile
		for _, f := range files {
			if e, repeated := stored[f.commit]; repeated && (!e.isImported() || f.when.IsZero()) {
				repeats = append(repeats, f)
			} else {
				number++
				planned[newEntry(machine, f.commit, f.when, number).path] = f.content
			}
		}
		if len(repeats) == 0 {
			return planned, nil
		}
		contents, err := read(slice.Map(repeats, func(f newFile) string { return stored[f.commit].path }))
		for i, content := range contents {
			switch r, decodeErr := s.decode(stored[repeats[i].commit], content); {
			case errors.Is(decodeErr, errDamaged):
				planned[stored[repeats[i].commit].path] = repeats[i].content
			case decodeErr != nil:
				return nil, decodeErr
			default:
				kept = append(kept, r)
			}
		}
		return planned, err
	}
	err = s.Files.(interface {
		Add(ctx context.Context, message string, plan Plan) error
	}).Add(ctx, message+" [skip ci]", plan)
	return kept, err
}

// checkVersion refuses to add to a machine whose latest file has a newer format. The entry is zero for a new machine.
func (s *Store) checkVersion(latest entry, read func([]string) ([][]byte, error)) error {
	if latest.path == "" {
		return nil
	}
	contents, err := read([]string{latest.path})
	if err == nil {
		_, err = s.decode(latest, contents[0])
	}
	if errors.Is(err, errDamaged) {
		return nil
	}
	return err
}

// checkIsHistory refuses to start a history on a branch that holds something else, such as the project itself.
func (s *Store) checkIsHistory(paths []string, machines int) error {
	foreign := slice.Where(paths, func(name string) bool {
		isMain := s.Name == branchPrefix+"main" || s.Name == branchPrefix+"master"
		return isMain || !strings.HasPrefix(name, ".") && !strings.HasPrefix(strings.ToLower(path.Base(name)), "readme")
	})
	if !IsBranch(s.Name) || machines > 0 || len(foreign) == 0 {
		return nil
	}
	return &diag.Error{
		File:  s.Name,
		Cause: "this branch is not a history: it holds " + diag.Quote(slices.Min(foreign)),
		Cure:  "name a branch that does not exist yet, such as branch:perf-history",
	}
}
