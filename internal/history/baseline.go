package history

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/gitref"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/parallel"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Query says which part of a history a build is judged against.
type Query struct {
	Machine string
	Base    string // the commit up to which the history counts; empty for HEAD
	Without string // a commit to leave out, or empty
	Window  int    // the number of runs that is enough
	// Threshold is the smallest one that a row is held to. A change of a third of it begins a new level.
	Threshold float64
	Now       time.Time
	Current   []*trace.Run // only chooses among the stored models
}

// Baseline is the runs since the last change, and what else the history knows.
type Baseline struct {
	machine string
	level   []measured // oldest first
	busy    bool
	before  []measured   // on a busy machine, the commits before a young level
	absent  []*trace.Run // the latest runs of the current models that the newest commit did not measure
	past    map[string]map[string]*trace.Past

	days          int    // the age of the newest commit
	behind        int    // how many commits lead from it to the tip
	behindIsLeast bool   // there are more, which the ancestry does not list
	tip           string // theBase, or HEAD
}

const theBase = "the base"

// The amount of history that judging reads.
const (
	recentCommits = 30   // these show the noise and the latest change
	olderCommits  = 15   // these are spread over the rest, to show slow creep
	graphCommits  = 1000 // earlier commits are placed by their times
)

// Baseline chooses the runs to judge against. It reads a fixed number of files, however long the history is.
func (s *Store) Baseline(ctx context.Context, q Query) (*Baseline, error) {
	entries, ancestry, err := s.candidates(ctx, q)
	if err != nil {
		return nil, err
	}
	records, err := s.read(ctx, sample(entries, max(recentCommits, q.Window)), true)
	if ancestry == nil {
		records = byParents(records, nil)
	}
	go unpackAhead(slices.Clone(records), q.Window)
	for err == nil && len(records) > 0 {
		tracks := tracksOf(records)
		fitTracks(tracks, len(records), true)
		for _, t := range tracks {
			t.learnNoise()
		}
		b := &Baseline{past: pastOf(tracks, records), busy: slices.ContainsFunc(tracks, (*track).isBusy)}
		level, before := sinceLastChange(tracks, records, q)
		if !b.busy || len(level) >= youngLevel {
			before = nil
		}
		var unreadable *record
		if b.level, unreadable, err = unpack(slices.Concat(before, level), q.Current); unreadable == nil {
			b.before, b.level = b.level[:len(before)], b.level[len(before):]
			b.absent = absentRuns(tracks, records, runsOf(b.level), q.Current)
			b.place(records[len(records)-1], ancestry, q)
			return b, nil
		}
		records, err = slices.DeleteFunc(records, func(r *record) bool { return r == unreadable }), s.noteDamage(err)
	}
	if err != nil {
		return nil, err
	}
	return nil, s.allDamaged()
}

// unpackAhead reads the runs that are most likely to be needed, while the series are being fitted.
func unpackAhead(records []*record, window int) {
	for _, r := range slices.Backward(records) {
		if window <= 0 || r.isImported() {
			return
		}
		_, _ = r.runs() // the outcome is kept
		window -= r.Cases[0].Runs
	}
}

// candidates returns the machine's entries up to the base, in order. The ancestry is nil outside a repository.
func (s *Store) candidates(ctx context.Context, q Query) (entries []entry, ancestry *gitref.Ancestry, err error) {
	tip := cmp.Or(q.Base, "HEAD")
	var graph sync.WaitGroup
	if s.Repo != nil {
		graph.Go(func() { ancestry = s.ancestry(ctx, graphCommits, tip) })
	}
	machines, err := s.list(ctx, q.Machine)
	if graph.Wait(); err != nil {
		return nil, nil, err
	}
	for _, own := range machines {
		entries = own
	}
	stored := len(entries)
	switch {
	case ancestry != nil && ancestry.Tip != "":
		entries = s.upTo(ctx, entries, ancestry)
	case q.Base != "": // without a graph, only the base's own record can say where it is
		base := slices.IndexFunc(entries, func(e entry) bool { return e.commit == q.Base })
		if entries, ancestry = entries[:base+1], nil; base < 0 {
			return nil, nil, &diag.Error{
				File:  s.Name,
				Cause: fmt.Sprintf("the base commit %s is neither in the history nor in a checkout, so later commits cannot be told from earlier ones", result.ShortCommit(q.Base)),
				Cure:  "run the gate in a checkout that can fetch from origin",
			}
		}
	default:
		ancestry = nil
	}
	if entries = slices.DeleteFunc(entries, func(e entry) bool { return e.commit == q.Without }); len(entries) == 0 {
		return nil, nil, &diag.Error{
			File:  s.Name,
			Cause: fmt.Sprintf("the machine %s has %s, but none that leads to %s", diag.Quote(q.Machine), number.Count(stored, "commit"), result.ShortCommit(tip)),
			Cure:  "rebase on a commit that was measured, or add the runs of an earlier one",
			Err:   ErrEmpty,
		}
	}
	return entries, ancestry, nil
}

// sample returns the recent entries, after some older ones that lie ever further apart and include the first.
func sample(entries []entry, recent int) []entry {
	older := len(entries) - recent
	if older <= olderCommits {
		return entries
	}
	var chosen []entry
	for i := olderCommits; i > 0; i-- {
		back := i + int(float64(older-olderCommits)*math.Pow(float64(i)/olderCommits, 3))
		chosen = append(chosen, entries[older-back])
	}
	return append(chosen, entries[older:]...)
}

// unpack reads the runs of each record. If one cannot be read, it returns that record and why.
func unpack(records []*record, current []*trace.Run) (commits []measured, unreadable *record, err error) {
	errs := make([]error, len(records))
	commits = parallel.Each(len(records), func(i int) measured {
		m := measured{commit: records[i].ID}
		m.runs, errs[i] = records[i].runsFor(current)
		return m
	})
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return nil, records[i], errs[i]
	}
	return commits, nil, nil
}

// place finds how far the newest record is behind the present and the tip.
func (b *Baseline) place(newest *record, ancestry *gitref.Ancestry, q Query) {
	days := func(from, to time.Time) int {
		if from.IsZero() {
			return 0
		}
		return int(to.Sub(from).Hours() / 24)
	}
	if b.machine, b.days, b.tip = newest.Machine, days(cmp.Or(newest.Measured, newest.Time), q.Now), "HEAD"; q.Base != "" {
		b.tip = theBase
	}
	if ancestry == nil {
		return
	}
	b.days = max(b.days, days(newest.Time, ancestry.Times[ancestry.Tip]))
	if behind, known := distance(ancestry, newest.ID); known || trace.IsCommitHash(newest.ID) && !newest.isImported() {
		b.behind, b.behindIsLeast = behind, !known
	}
}
