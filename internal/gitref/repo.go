package gitref

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Repo is the repository of the working directory.
type Repo struct {
	git          git
	commonDir    string // its .git directory, which all of its worktrees share
	shallow      bool
	objectFormat string
}

// FindRepo returns the working directory's repository, or nil outside one. It is an error if there is one
// that git cannot read.
func FindRepo(ctx context.Context) (*Repo, error) {
	if !inRepository() {
		return nil, nil
	}
	text, err := git{}.text(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--is-shallow-repository", "--show-object-format")
	lines := strings.Split(text, "\n")
	if err != nil || len(lines) != 4 {
		return nil, &diag.Error{Cause: fmt.Sprintf("cannot read the repository: %v", err), Cure: "a history needs git 2.31 or later, and a checkout that it can read"}
	}
	return &Repo{git{dir: filepath.FromSlash(lines[0])}, filepath.FromSlash(lines[1]), lines[2] == "true", lines[3]}, nil
}

// Commit describes a commit.
type Commit struct {
	ID      string
	Parents []string
	Time    time.Time // when it was committed
	Subject string
}

// describe reads the raw commit, because other commands do not know the parents in a shallow checkout.
func (g git) describe(ctx context.Context, id string) (Commit, error) {
	raw, err := g.text(ctx, "cat-file", "commit", id)
	header, message, _ := strings.Cut(raw, "\n\n")
	c := Commit{ID: id}
	c.Subject, _, _ = strings.Cut(message, "\n")
	for line := range strings.SplitSeq(header, "\n") {
		switch words := strings.Fields(line); {
		case strings.HasPrefix(line, "parent "):
			c.Parents = append(c.Parents, words[len(words)-1])
		case strings.HasPrefix(line, "committer ") && len(words) > 2:
			c.Time = unixTime(words[len(words)-2])
		}
	}
	return c, err
}

func unixTime(seconds string) time.Time {
	n, _ := strconv.ParseInt(seconds, 10, 64) // git has checked it
	return time.Unix(n, 0).UTC()
}

// Commit returns the commit that rev names. A shallow checkout may lack it, and then it is fetched.
func (r *Repo) Commit(ctx context.Context, rev string) (c Commit, err error) {
	if strings.HasPrefix(rev, "-") {
		return c, errors.New("it looks like an option")
	}
	rev = r.git.nameFirstParent(ctx, rev)
	if id, err := r.git.commit(ctx, rev); err == nil {
		return r.git.describe(ctx, id)
	}
	if !trace.IsCommitHash(rev) {
		return c, errors.New("the repository has no such commit")
	}
	err = r.withCache(ctx, func(cache git) error {
		if err := fetch(ctx, cache, []string{rev}, "--filter=tree:0", "--depth=1"); err != nil {
			return fmt.Errorf("the repository has no such commit, and could not fetch it (%w)", err)
		}
		c, err = cache.describe(ctx, rev)
		return err
	})
	return c, err
}

// abbreviated matches what is surely a hash. A shorter name, such as c100, may match one by chance.
var abbreviated = lazy.Regexp(`^[0-9a-fA-F]{7,64}$`)

// FullHashes returns the full hash for each of the names that is the hash of a commit in the checkout, or
// among the ancestors that a shallow one lacks.
func (r *Repo) FullHashes(ctx context.Context, names []string) map[string]string {
	var asked, lines []string
	for _, name := range names {
		if abbreviated().MatchString(name) {
			asked, lines = append(asked, name), append(lines, name+"^{commit}")
		}
	}
	full := map[string]string{}
	text, _ := r.git.textFor(ctx, lines, "cat-file", "--batch-check=%(objectname)") // an unanswered name stays as it is
	for i, answer := range strings.Split(text, "\n") {
		if i < len(asked) && trace.IsCommitHash(answer) {
			full[asked[i]] = answer
		}
	}
	if r.shallow && len(full) < len(asked) {
		ancestors := slices.Sorted(maps.Keys(r.Ancestry(ctx, fetchedDepth, "HEAD").Parents))
		for _, name := range asked {
			if i, _ := slices.BinarySearch(ancestors, strings.ToLower(name)); i < len(ancestors) && strings.HasPrefix(ancestors[i], strings.ToLower(name)) {
				full[name] = ancestors[i]
			}
		}
	}
	return full
}

// scpLike matches a remote such as git@github.com:owner/name.git.
var scpLike = lazy.Regexp(`^[\w.-]+@([\w.-]+):/?(.+)$`)

// WebURL returns the page of the repository that origin names, without credentials. It is empty if origin is
// not on a host.
func (r *Repo) WebURL(ctx context.Context) string {
	remote, _ := r.git.text(ctx, "config", "--get", "remote.origin.url") // there may be no origin
	u, err := url.Parse(scpLike().ReplaceAllString(remote, "ssh://$1/$2"))
	if err != nil || u.Host == "" {
		return ""
	}
	page := url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), ".git")}
	if u.Scheme != "http" && u.Scheme != "https" {
		page.Scheme, page.Host = "https", u.Hostname()
	}
	return page.String()
}
