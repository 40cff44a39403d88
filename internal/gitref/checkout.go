package gitref

import (
	"context"
	"strings"
)

// Root returns the top directory of the checkout.
func (r *Repo) Root() string { return r.git.dir }

// DefaultBranch returns the default branch of origin, or "" if the checkout does not know it.
func (r *Repo) DefaultBranch(ctx context.Context) string {
	ref, _ := r.git.text(ctx, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
	return strings.TrimPrefix(ref, "refs/remotes/origin/")
}

// CurrentBranch returns the branch that is checked out, or "".
func (r *Repo) CurrentBranch(ctx context.Context) string {
	name, _ := r.git.text(ctx, "branch", "--show-current")
	return name
}

// HasBranch reports whether a local branch exists, or is checked out and has no commit yet.
func (r *Repo) HasBranch(ctx context.Context, name string) bool {
	_, err := r.git.commit(ctx, "refs/heads/"+name)
	return err == nil || r.CurrentBranch(ctx) == name
}

// CanTrack reports whether a file, given from the root, is committed or could be. One that is ignored or
// lies in a submodule cannot.
func (r *Repo) CanTrack(ctx context.Context, path string) bool {
	return r.lists(ctx, ":(literal)"+path)
}

// UsesLFS reports whether any file of the checkout belongs in Git LFS.
func (r *Repo) UsesLFS(ctx context.Context) bool { return r.lists(ctx, ":(attr:filter=lfs)") }

func (r *Repo) lists(ctx context.Context, pathspec string) bool {
	files, _ := r.git.text(ctx, "ls-files", "--cached", "--others", "--exclude-standard", "--", pathspec)
	return files != ""
}
