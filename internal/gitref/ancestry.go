package gitref

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// fetchedDepth is how far the commits behind a shallow checkout are fetched. They come without their files.
const fetchedDepth = 1000

// Ancestry is a part of the commit graph.
type Ancestry struct {
	Tip     string // the newest commit in it; empty if there is none
	Parents map[string][]string
	Times   map[string]time.Time
	// Horizon is the time up to which there may be further ancestors. It is zero if all are listed.
	Horizon time.Time
	// Unfetched says why the commits behind a shallow checkout are missing, if they are.
	Unfetched error
}

// Ancestry returns about limit commits that lead to the tips, the newest ones. A shallow checkout lacks most
// of them, so they are fetched. Of the tips, only the first is fetched; the others may be unknown.
func (r *Repo) Ancestry(ctx context.Context, limit int, tips ...string) *Ancestry {
	a := &Ancestry{Parents: map[string][]string{}, Times: map[string]time.Time{}}
	roots := a.add(ctx, r.git, limit, tips)
	var missing []string
	if r.shallow {
		missing = roots // a shallow commit seems to have no parents
	}
	if trace.IsCommitHash(tips[0]) && !a.Has(tips[0]) {
		missing = append(missing, tips[0])
	}
	if len(missing) > 0 {
		a.Unfetched = r.withCache(ctx, func(cache git) error {
			err := fetch(ctx, cache, missing, "--filter=tree:0", "--depth="+strconv.Itoa(fetchedDepth))
			if err == nil {
				a.completeRoots(ctx, cache, a.add(ctx, cache, limit, missing))
			}
			return err
		})
	}
	if a.Unfetched != nil {
		a.completeRoots(ctx, r.git, missing)
	}
	for id, parents := range a.Parents {
		if len(slice.Where(parents, a.Has)) < len(parents) && a.Times[id].After(a.Horizon) {
			a.Horizon = a.Times[id]
		}
	}
	return a
}

// Has reports whether a commit is among the listed ones.
func (a *Ancestry) Has(id string) bool {
	_, has := a.Parents[id]
	return has
}

// add lists the ancestors of the tips, and returns those that seem to have no parents.
func (a *Ancestry) add(ctx context.Context, g git, limit int, tips []string) (roots []string) {
	// It fails in a repository without commits, which has no ancestors.
	text, _ := g.textFor(ctx, tips, "rev-list", "--ignore-missing", "--timestamp", "--parents", "--max-count="+strconv.Itoa(limit), "--stdin")
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		id := words[1]
		if a.Parents[id], a.Times[id] = words[2:], unixTime(words[0]); len(words) == 2 {
			roots = append(roots, id)
		}
		a.Tip = cmp.Or(a.Tip, id)
	}
	return roots
}

// completeRoots adds the parents that the end of a shallow history hides.
func (a *Ancestry) completeRoots(ctx context.Context, g git, roots []string) {
	for _, id := range roots {
		if commit, err := g.describe(ctx, id); err == nil {
			a.Parents[id] = commit.Parents
		}
	}
}
