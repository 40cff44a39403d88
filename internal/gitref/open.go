package gitref

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The values of --baseline-ref that are not revisions.
const (
	Auto = "auto" // the base of the job's pull request, if there is one
	None = "none"
)

// Options say which commit to open.
type Options struct {
	Ref string // a revision, Auto, None or empty
	Job Job
	// Companions lists the base names of the files that a reader may open beside a trace. They are
	// taken from the commit together with a baseline.
	Companions []string
}

// ErrNoBase marks a failure of Auto after which the caller may use the files on disk. Either the API
// cannot say whether a pushed branch has a pull request, or the job has no checkout and the API
// cannot supply the commit.
var ErrNoBase = errors.New("the base commit is unknown")

// Open returns the revision to take the baseline and config from, or nil if the files on disk are
// to be used. A commit that cannot be read is an error, unlike a commit that only lacks a file.
func Open(ctx context.Context, o Options) (*Revision, error) {
	if o.Ref == "" || o.Ref == None {
		return nil, nil
	}
	checkout, prefix, noCheckout := findCheckout(ctx)
	rev := o.Ref
	if rev == Auto {
		var err error
		if o.Job.Pull, err = completePull(ctx, o.Job); err != nil {
			return nil, err
		}
		if rev = baseOf(ctx, o.Job.Pull, checkout); rev == "" {
			return nil, nil
		}
	}
	if strings.HasPrefix(rev, "-") {
		return nil, &diag.Error{Cause: "--baseline-ref " + diag.Quote(rev) + " looks like an option", Cure: "give a branch, a tag or a commit"}
	}

	var s *snapshot
	err := noCheckout
	if err == nil {
		s, err = checkout.snapshot(ctx, rev, prefix)
	}
	if err != nil && o.Job.API != nil && trace.IsCommitHash(rev) {
		gitErr := err
		if s, err = apiSnapshot(ctx, o.Job, rev, checkout, prefix); err != nil {
			err = fmt.Errorf("%w, and reading it through the API failed too (%w)", gitErr, err)
		}
	}
	if err != nil {
		failure := unreadable(rev, err, noCheckout != nil)
		if noCheckout != nil && o.Ref == Auto && !inRepository() {
			failure.Err = ErrNoBase
		}
		return nil, failure
	}
	return newRevision(ctx, s, o)
}

// Base returns the commit that the job's pull request is tested against, or "" outside a pull request.
func Base(ctx context.Context, job Job) (string, error) {
	pull, err := completePull(ctx, job)
	if err != nil || pull == (Pull{}) {
		return "", err
	}
	checkout, _, _ := findCheckout(ctx) // without one, the event's base is used
	return baseOf(ctx, pull, checkout), nil
}

func unreadable(rev string, err error, noCheckout bool) *diag.Error {
	if trace.IsCommitHash(rev) {
		rev = rev[:7]
	}
	cure := "check out the repository with that commit (fetch-depth: 0)"
	if noCheckout {
		cure = "run in a checkout that git can read, or give the job a token with `contents: read`"
	}
	return &diag.Error{
		Cause: fmt.Sprintf("cannot read the baseline and config from revision %s: %v", diag.Quote(rev), err),
		Cure:  cure + ", or use the files on disk with --baseline-ref none",
	}
}

// completePull returns the job's pull request. It asks the API if the event has only a number, as a
// comment's has, or only a commit, as a push's has.
func completePull(ctx context.Context, job Job) (Pull, error) {
	pull := job.Pull
	if pull.Base != "" || (pull.Number == 0) == (pull.Head == "") || job.API == nil || pull.Ambiguous != nil {
		return pull, checkUnambiguous(pull)
	}
	pull, err := job.API.Pull(ctx)
	if err != nil {
		failure := &diag.Error{Cause: "cannot find the pull request's base: " + err.Error(), Cure: "give the job `pull-requests: read`, or set --baseline-ref"}
		if pull.Number == 0 && job.Pull.Number == 0 {
			failure.Err = ErrNoBase
		}
		return pull, failure
	}
	return pull, checkUnambiguous(pull)
}

// checkUnambiguous fails if several pull requests fit the job. It does not return ErrNoBase: with the
// files on disk, opening a second pull request would let the first one loosen its own gate.
func checkUnambiguous(pull Pull) error {
	if pull.Ambiguous == nil {
		return nil
	}
	return fmt.Errorf("cannot choose a base commit: %w", pull.Ambiguous)
}

// baseOf returns the commit that a pull request is tested against. If the checkout is the test merge,
// that is the merge's first parent, because the base in the event can be older.
func baseOf(ctx context.Context, pull Pull, checkout git) string {
	if pull.Number != 0 && checkout.dir != "" {
		if parents := checkout.parents(ctx); len(parents) == 2 && parents[1] == pull.Head {
			return parents[0]
		}
	}
	return pull.Base
}

func newRevision(ctx context.Context, s *snapshot, o Options) (*Revision, error) {
	targets := map[string]string{}
	readLink := func(f file) string {
		if _, known := targets[f.id]; !known {
			var target strings.Builder
			_ = s.read(ctx, f.id, &target) // a link that cannot be read counts as leading out of the tree
			targets[f.id] = target.String()
		}
		return targets[f.id]
	}
	s.base.readLink, s.head.readLink = readLink, readLink

	r := &Revision{snapshot: s, auto: o.Ref == Auto, checkoutName: "checkout", companions: o.Companions}
	if o.Job.Pull.Number != 0 {
		r.checkoutName = "pull request"
	}
	var err error
	if r.mirror, err = os.MkdirTemp("", "optrace-gate-"); err != nil {
		return nil, &diag.Error{Cause: "cannot make a directory for the files of --baseline-ref: " + err.Error(), Cure: "set TMPDIR"}
	}
	return r, nil
}
