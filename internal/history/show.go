package history

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Show reads the history of one machine or, if that is empty, of all. It finds the steps and the creep beyond the
// threshold. webURL is the repository's page, for the commits that were stored without a link; it may be empty.
func (s *Store) Show(ctx context.Context, machine string, threshold float64, webURL string) (*result.History, error) {
	machines, err := s.list(ctx, machine)
	if err != nil {
		return nil, err
	}
	graph, head := s.graphOf(ctx, slices.Concat(slices.Collect(maps.Values(machines))...))
	h := &result.History{Threshold: threshold}
	for _, name := range slices.Sorted(maps.Keys(machines)) {
		records, err := s.read(ctx, s.onMainLine(machines[name], head, graph), false)
		if err != nil {
			return nil, err
		}
		if len(records) > 0 {
			m := describe(byParents(records, graph), threshold, webURL)
			countUnmeasured(m.Commits, graph)
			h.Machines = append(h.Machines, m)
		}
	}
	if h.Warnings = s.warnings; len(h.Machines) == 0 {
		return nil, s.allDamaged()
	}
	return h, nil
}

func (s *Store) allDamaged() error {
	return &diag.Error{File: s.Name, Cause: "no file of the history can be read: " + s.warnings[len(s.warnings)-1]}
}

// graphOf returns the parents of the commits around the entries, as far as the repository knows them, and HEAD.
func (s *Store) graphOf(ctx context.Context, entries []entry) (parents map[string][]string, head string) {
	const maxCommits = 200_000
	hashes := slice.Where(slice.Map(entries, func(e entry) string { return e.commit }), trace.IsCommitHash)
	if s.Repo == nil || len(hashes) == 0 {
		return map[string][]string{}, ""
	}
	commit, _ := s.Repo.Commit(ctx, "HEAD") // there may be none yet
	return s.ancestry(ctx, maxCommits, append([]string{"HEAD"}, hashes...)...).Parents, commit.ID
}

// countUnmeasured counts the commits on the main line between each commit and the one before it, where the graph leads there.
func countUnmeasured(commits []result.Commit, parents map[string][]string) {
	const most = 1000
	for i := 1; i < len(commits); i++ {
		for between, next := 0, parents[commits[i].ID]; len(next) > 0 && between < most; between, next = between+1, parents[next[0]] {
			if next[0] == commits[i-1].ID {
				commits[i].Unmeasured = between
				break
			}
		}
	}
}

// describe analyses the records of one machine, which are in order.
func describe(records []*record, threshold float64, webURL string) *result.MachineHistory {
	m := &result.MachineHistory{Name: records[len(records)-1].Machine}
	for _, r := range records {
		commit := result.Commit{ID: r.ID, Subject: r.Subject, Time: r.Time, URL: cmp.Or(r.URL, CommitURL(webURL, r.ID))}
		if !strings.HasPrefix(commit.URL, "https://") && !strings.HasPrefix(commit.URL, "http://") {
			commit.URL = ""
		}
		m.Commits = append(m.Commits, commit)
	}
	tracks := tracksOf(records)
	fitTracks(tracks, len(records), false)
	for _, t := range tracks {
		for _, s := range t.series {
			s.Steps, s.Creep = s.steps(threshold), t.creep(s, threshold)
			m.Series = append(m.Series, &s.Series)
		}
		m.Events = append(m.Events, t.events()...)
	}
	slices.SortStableFunc(m.Events, func(a, b result.Event) int {
		return cmp.Or(b.To-a.To, cmp.Compare(math.Abs(b.Change), math.Abs(a.Change)))
	})
	m.Events = acrossCases(m.Events)
	return m
}

// CommitURL returns the page of a commit in the repository at webURL, or "" if either is unknown.
func CommitURL(webURL, commit string) string {
	if webURL == "" || !trace.IsCommitHash(commit) {
		return ""
	}
	return webURL + "/commit/" + commit
}
