package history

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/gitref"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// inOrder moves each item behind those of its commit's ancestors, and otherwise keeps the order.
func inOrder[T any](items []T, commitOf func(T) string, parents map[string][]string) []T {
	index := make(map[string]int, len(items))
	for i, item := range items {
		index[commitOf(item)] = i
	}
	ordered, visited := make([]T, 0, len(items)), make(map[string]bool, len(items)+len(parents))
	var visit func(commit string)
	visit = func(commit string) {
		if visited[commit] {
			return
		}
		visited[commit] = true
		for _, parent := range parents[commit] {
			visit(parent)
		}
		if i, stored := index[commit]; stored {
			ordered = append(ordered, items[i])
		}
	}
	for _, item := range items {
		visit(commitOf(item))
	}
	return ordered
}

// byParents puts records in the order of a graph, which may be nil, and of the parents that they name themselves.
func byParents(records []*record, graph map[string][]string) []*record {
	parents := make(map[string][]string, len(graph)+len(records))
	for _, r := range records {
		parents[r.ID] = r.Parents
	}
	maps.Copy(parents, graph)
	return inOrder(records, func(r *record) string { return r.ID }, parents)
}

// onMainLine drops a machine's entries that are from other branches, with a warning.
func (s *Store) onMainLine(entries []entry, tip string, parents map[string][]string) []entry {
	side := sideCommits(entries, tip, parents)
	kept := slice.Where(entries, func(e entry) bool { return !side[e.commit] })
	if left := len(entries) - len(kept); left > 0 {
		s.warnings = append(s.warnings, fmt.Sprintf("on the machine %s, the history leaves out %s from other branches; add only the commits of one branch",
			result.Code(entries[0].machine), number.Count(left, "commit")))
	}
	return kept
}

// sideCommits finds the stored commits that were made on a branch beside the main line, and so lack a stored commit that
// comes before them. As a part of the series they would seem to undo that commit. The main line is that of the tip.
func sideCommits(entries []entry, tip string, parents map[string][]string) (side map[string]bool) {
	stored := map[string]bool{}
	for _, e := range entries {
		stored[e.commit] = true
	}
	side, kept := map[string]bool{}, 0
	includes := map[string]int{} // for a commit, how many of the kept ones lead to it
	var visit func(commit string) int
	visit = func(commit string) int {
		own, listed := parents[commit]
		if !listed {
			return kept // it may have them all
		}
		if n, visited := includes[commit]; visited {
			return n
		}
		includes[commit] = 0
		for _, parent := range own {
			includes[commit] = max(includes[commit], visit(parent))
		}
		if side[commit] = stored[commit] && includes[commit] < kept; stored[commit] && !side[commit] {
			kept++
			includes[commit] = kept
		}
		return includes[commit]
	}
	visit(tip)
	for _, e := range entries {
		visit(e.commit)
	}
	return side
}

// upTo keeps the entries that lead to the tip of an ancestry, and puts them in order. The graph cannot place a
// name that is no hash, an imported commit that the repository never had, or one from before its horizon. Those
// are kept if they come before the entries that it can place.
func (s *Store) upTo(ctx context.Context, entries []entry, ancestry *gitref.Ancestry) []entry {
	firstPlaced := slices.IndexFunc(entries, func(e entry) bool { return ancestry.Has(e.commit) })
	importsAreElsewhere := false // they are in the repository, and not among the ancestors
	if firstPlaced < 0 {
		firstPlaced = len(entries)
		importsAreElsewhere = entries[0].isImported() && len(s.Repo.FullHashes(ctx, []string{entries[0].commit})) > 0
	}
	horizon := ancestry.Horizon.UTC().Format(timeLayout)
	var kept []entry
	for i, e := range entries {
		isOlder := e.isImported() && !importsAreElsewhere || !e.isImported() && e.when <= horizon
		if ancestry.Has(e.commit) || !trace.IsCommitHash(e.commit) || i < firstPlaced && isOlder {
			kept = append(kept, e)
		}
	}
	return inOrder(s.onMainLine(kept, ancestry.Tip, ancestry.Parents), func(e entry) string { return e.commit }, ancestry.Parents)
}

// ancestry returns the commits that lead to the tips, and warns if a shallow checkout hides them.
func (s *Store) ancestry(ctx context.Context, limit int, tips ...string) *gitref.Ancestry {
	ancestry := s.Repo.Ancestry(ctx, limit, tips...)
	if ancestry.Unfetched != nil {
		s.warnings = append(s.warnings, fmt.Sprintf(
			"the checkout lacks earlier commits, and they could not be fetched, so the history was put in order by their times (%v)", ancestry.Unfetched))
	}
	return ancestry
}

// distance counts the commits on the main line that come after a commit, up to and including the tip. It reports
// false if the ancestry does not list the commit.
func distance(ancestry *gitref.Ancestry, commit string) (commits int, known bool) {
	earlier := map[string]bool{} // the commit and its ancestors
	for pending := []string{commit}; len(pending) > 0; {
		id := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !earlier[id] {
			earlier[id], pending = true, append(pending, ancestry.Parents[id]...)
		}
	}
	for id := ancestry.Tip; ancestry.Has(id) && !earlier[id]; id = ancestry.Parents[id][0] {
		if commits++; len(ancestry.Parents[id]) == 0 {
			break
		}
	}
	return commits, ancestry.Has(commit)
}
