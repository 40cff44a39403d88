package history

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/gitref"
	"github.com/optrace-gate/optrace-gate/internal/parallel"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// Files is where a store's files are read from. Paths are relative to the store, and have slashes.
type Files interface {
	List(ctx context.Context) ([]string, error)
	Read(ctx context.Context, paths []string) ([][]byte, error)
}

// Plan returns the files to add to those that a store has. It is called again if another job adds first.
type Plan = func(paths []string, read func(paths []string) ([][]byte, error)) (map[string][]byte, error)

// Store is a history, with the repository whose commits it is about.
type Store struct {
	Name  string       // as the user gave it
	Files Files        // to be added to, it must also have the method Add, as Directory does
	Repo  *gitref.Repo // nil outside a repository

	layouts  layouts
	warnings []string
}

const branchPrefix = "branch:"

// IsBranch reports whether the name of a store is that of a branch.
func IsBranch(name string) bool { return strings.HasPrefix(name, branchPrefix) }

// Open returns the store that --history names: a directory, or branch:NAME. It need not exist yet.
func Open(ctx context.Context, name string) (*Store, error) {
	repo, err := gitref.FindRepo(ctx)
	s := &Store{Name: name, Files: Directory(name), Repo: repo}
	switch {
	case err != nil || !IsBranch(name):
		return s, err
	case repo == nil:
		return nil, &diag.Error{File: name, Cause: "a branch can only be used inside a repository", Cure: "run this in a checkout, or give --history a directory"}
	}
	s.Files, err = repo.Branch(ctx, strings.TrimPrefix(name, branchPrefix))
	return s, err
}

// ErrEmpty marks a store that has nothing to compare with, as before its first commit.
var ErrEmpty = errors.New("no history")

// byMachine returns the entries of each machine, in the order of their names. Stores that were copied together
// may have two files for a commit, and then the first counts. Measured runs count before imported values.
func byMachine(paths []string) map[string][]entry {
	machines := map[string][]entry{}
	for _, path := range paths {
		if e, ok := parseEntry(path); ok {
			machines[e.machine] = append(machines[e.machine], e)
		}
	}
	for name, entries := range machines {
		slices.SortFunc(entries, compareEntries)
		chosen := make(map[string]entry, len(entries))
		for _, e := range entries {
			if first, seen := chosen[e.commit]; !seen || first.isImported() && !e.isImported() {
				chosen[e.commit] = e
			}
		}
		machines[name] = slices.DeleteFunc(entries, func(e entry) bool { return chosen[e.commit].path != e.path })
	}
	return machines
}

// list returns the entries of one machine or, if that is empty, of all. It is an error if there are none.
func (s *Store) list(ctx context.Context, machine string) (map[string][]entry, error) {
	const maxListed = 20
	paths, err := s.Files.List(ctx)
	if err != nil {
		return nil, err
	}
	machines, key := byMachine(paths), strings.ToLower(machine)
	switch {
	case len(machines) == 0:
		return nil, &diag.Error{File: s.Name, Cause: "there is no history here yet", Cure: "add a commit's runs with optrace-gate history add", Err: ErrEmpty}
	case machine == "":
		return machines, nil
	case machines[key] != nil:
		return map[string][]entry{key: machines[key]}, nil
	}
	names := clip.List(slice.Map(slices.Sorted(maps.Keys(machines)), diag.Quote[string]), ", ", maxListed)
	return nil, &diag.Error{
		File:  s.Name,
		Cause: fmt.Sprintf("the history has no machine %s; it has %s", diag.Quote(machine), names),
		Cure:  "times from another machine prove nothing, so add runs from this one, or give --machine if it is one of those",
	}
}

// read returns the records of the entries, without the damaged ones. keepRuns keeps their packed runs in memory.
func (s *Store) read(ctx context.Context, entries []entry, keepRuns bool) (records []*record, err error) {
	const batch = 256 // bounds the memory
	type outcome struct {
		*record
		err error
	}
	for entries := range slices.Chunk(entries, batch) {
		contents, err := s.Files.Read(ctx, slice.Map(entries, func(e entry) string { return e.path }))
		if err != nil {
			return nil, err
		}
		for _, o := range parallel.Each(len(entries), func(i int) (o outcome) {
			o.record, o.err = s.decode(entries[i], contents[i])
			return o
		}) {
			if err := s.noteDamage(o.err); err != nil {
				return nil, err
			}
			if o.record != nil {
				if records = append(records, o.record); !keepRuns {
					o.packed, o.runs = nil, nil
				}
			}
		}
	}
	return records, nil
}

func (s *Store) decode(e entry, content []byte) (*record, error) {
	name := strings.TrimRight(s.Name, `/\`) + "/" + e.path
	r, err := decode(name, content, &s.layouts)
	if err == nil && (r.ID != e.commit || strings.ToLower(r.Machine) != e.machine) {
		return nil, damaged(name, "it holds another commit or machine than its name says")
	}
	return r, err
}

// noteDamage turns the error about a damaged file into a warning, and returns any other.
func (s *Store) noteDamage(err error) error {
	if !errors.Is(err, errDamaged) {
		return err
	}
	s.warnings = append(s.warnings, err.Error())
	return nil
}

// Warnings returns what reading has found wrong with the store so far.
func (s *Store) Warnings() []string { return s.warnings }
