package gitref

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// Branch is the files on a branch of origin, which is read and extended without a checkout.
type Branch struct {
	repo  *Repo
	name  string
	tip   string            // as last fetched; empty if the branch does not exist
	blobs map[string]string // by path
}

// Branch returns the branch of origin that has the name. It need not exist.
func (r *Repo) Branch(ctx context.Context, name string) (*Branch, error) {
	// A branch called refs/heads/main would make the name of main ambiguous for everybody.
	first, _, _ := strings.Cut(name, "/")
	if _, err := r.git.text(ctx, "check-ref-format", "refs/heads/"+name); err != nil || slices.Contains([]string{"refs", "heads", "origin", "HEAD"}, first) {
		return nil, &diag.Error{Cause: diag.Quote(name) + " is not a valid name for the history's branch", Cure: "give only the branch's own name, as in branch:perf-history"}
	}
	return &Branch{repo: r, name: name}, nil
}

func (b *Branch) ref() string { return "refs/heads/" + b.name }

// List returns the paths of the branch's files as they are now, without fetching their content.
func (b *Branch) List(ctx context.Context) (paths []string, err error) {
	err = b.use(ctx, "read", func(cache git) error { return b.refresh(ctx, cache) })
	return slices.Collect(maps.Keys(b.blobs)), err
}

// use calls do with the cache. If git fails, it tries once more with a new cache, in case that was damaged.
func (b *Branch) use(ctx context.Context, verb string, do func(cache git) error) error {
	err := b.repo.withCache(ctx, do)
	if err != nil && !diag.Explained(err) {
		err = b.repo.withCache(ctx, func(cache git) error {
			if err := b.refresh(ctx, cache); err != nil {
				return err
			}
			return do(cache)
		})
	}
	if err == nil || diag.Explained(err) {
		return err
	}
	cure := "check that the remote origin exists and can be reached, and that the checkout keeps its credentials"
	if verb == "written" {
		cure += "; the job needs `contents: write`, and the branch's rules must allow unsigned commits from it"
	}
	return &diag.Error{Cause: fmt.Sprintf("the branch %s of origin cannot be %s: %v", diag.Quote(b.name), verb, err), Cure: cure, Err: err}
}

func (b *Branch) refresh(ctx context.Context, cache git) (err error) {
	b.tip, b.blobs = "", map[string]string{}
	update := func() error {
		return fetch(ctx, cache, []string{"+" + b.ref() + ":" + b.ref()}, "--filter=blob:none", "--depth=1")
	}
	if update() != nil {
		// A branch that does not exist must not be confused with a remote that cannot be reached.
		listed, err := cache.text(ctx, "ls-remote", "origin", b.ref())
		if err != nil || !strings.Contains(listed+"\n", "\t"+b.ref()+"\n") {
			return err
		}
		if err := update(); err != nil { // another job may have made it just now
			return err
		}
	}
	if b.tip, err = cache.commit(ctx, b.ref()); err != nil {
		return err
	}
	files, err := cache.files(ctx, 2, "ls-tree", "-r", "-z", "--full-tree", b.tip)
	for _, f := range slice.Where(files, file.readable) {
		b.blobs[f.path] = f.id
	}
	return err
}

// Read returns the content of listed files.
func (b *Branch) Read(ctx context.Context, paths []string) (contents [][]byte, err error) {
	err = b.use(ctx, "read", func(cache git) error {
		contents, err = b.read(ctx, cache, paths)
		return err
	})
	return contents, err
}

func (b *Branch) read(ctx context.Context, cache git, paths []string) ([][]byte, error) {
	ids := slice.Map(paths, func(path string) string { return b.blobs[path] })
	// Reading a missing file would fetch it, but with a request for each.
	listed, err := cache.text(ctx, "rev-list", "--objects", "--no-walk", "--missing=print", "--no-object-names", b.tip)
	isMissing := map[string]bool{}
	for line := range strings.SplitSeq(listed, "\n") {
		if id, missing := strings.CutPrefix(line, "?"); missing {
			isMissing[id] = true
		}
	}
	if missing := slice.Where(ids, func(id string) bool { return isMissing[id] }); err == nil && len(missing) > 0 {
		// If we told the server which commits we have, it would take their files to be here too.
		silent := git{cache.dir, append(slices.Clip(cache.env), "GIT_CONFIG_PARAMETERS="+strings.TrimSpace(os.Getenv("GIT_CONFIG_PARAMETERS")+" 'fetch.negotiationAlgorithm=noop'"))}
		err = fetch(ctx, silent, missing, "--filter=blob:none")
	}
	if err != nil {
		return nil, err
	}
	return cache.blobs(ctx, ids)
}

// blobs reads many objects with one command.
func (g git) blobs(ctx context.Context, ids []string) ([][]byte, error) {
	var out bytes.Buffer
	if err := g.run(ctx, strings.NewReader(strings.Join(ids, "\n")), &out, "cat-file", "--batch=%(objectsize)", "--buffer"); err != nil {
		return nil, err
	}
	contents := make([][]byte, len(ids))
	for i := range contents {
		header, _ := out.ReadString('\n') // a missing line is no number either
		size, err := strconv.Atoi(strings.TrimSpace(header))
		if err != nil {
			return nil, fmt.Errorf("git cat-file: %s", strings.TrimSpace(header))
		}
		contents[i] = out.Next(size)
		out.Next(len("\n"))
	}
	return contents, nil
}

// The limits on retrying a push. Of the jobs that push together one always wins, so a job needs at most as
// many tries as there are jobs.
const (
	maxPushes    = 100
	maxRefusals  = 2 // failures although nobody else has pushed
	firstPause   = 100 * time.Millisecond
	longestPause = 3 * time.Second
)

// Add commits the files that plan returns, and pushes them. If another job has pushed first, it waits for a
// random time and starts again. plan gets the paths on the branch, and a way to read them.
func (b *Branch) Add(ctx context.Context, message string, plan func(paths []string, read func([]string) ([][]byte, error)) (map[string][]byte, error)) error {
	return b.use(ctx, "written", func(cache git) error {
		var pushErr error
		for pushes, refusals, pause := 0, 0, firstPause; ; pushes, pause = pushes+1, min(2*pause, longestPause) {
			earlier := b.tip
			if err := b.refresh(ctx, cache); err != nil {
				return err
			}
			if pushErr != nil && b.tip == earlier {
				refusals++
			}
			if refusals == maxRefusals || pushes == maxPushes {
				return pushErr
			}
			files, err := plan(slices.Collect(maps.Keys(b.blobs)), func(paths []string) ([][]byte, error) { return b.read(ctx, cache, paths) })
			if err != nil || len(files) == 0 {
				return err
			}
			if err := b.commit(ctx, cache, message, files); err != nil {
				return err
			}
			if pushErr = b.push(ctx, cache); pushErr == nil {
				return nil
			}
			time.Sleep(rand.N(pause))
		}
	})
}

// draftRef holds the commit that is being pushed.
const draftRef = "refs/draft"

// commit makes a commit with the files on top of the tip. It needs no index, and no name in the config.
func (b *Branch) commit(ctx context.Context, cache git, message string, files map[string][]byte) error {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		w := bufio.NewWriter(writer)
		fmt.Fprintf(w, "commit %s\ncommitter optrace-gate <> now\ndata %d\n%s\n", draftRef, len(message), message)
		if b.tip != "" {
			fmt.Fprintf(w, "from %s\n", b.tip)
		}
		for _, path := range slices.Sorted(maps.Keys(files)) {
			fmt.Fprintf(w, "M 100644 inline %s\ndata %d\n%s\n", path, len(files[path]), files[path])
		}
		writer.CloseWithError(w.Flush())
	}()
	return cache.run(ctx, reader, nil, "fast-import", "--quiet", "--force", "--date-format=now")
}

func (b *Branch) push(ctx context.Context, cache git) error {
	report, err := cache.text(ctx, "push", "--porcelain", "--no-verify", "--no-signed", "--no-follow-tags", "--no-thin", "origin", draftRef+":"+b.ref())
	for line := range strings.Lines(report) {
		switch fields := strings.Split(line, "\t"); fields[0] {
		case "=":
			return errors.New("a re-run has pushed the very same commit")
		case "!":
			return fmt.Errorf("%w %s", err, strings.TrimSpace(fields[len(fields)-1]))
		}
	}
	return err
}
