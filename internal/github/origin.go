package github

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// ErrSeveralPulls means that the event does not say which of several pull requests the job is for,
// as when one branch is proposed to two others.
var ErrSeveralPulls = errors.New("this run could be for any of several open pull requests")

// origin says where a measured commit came from, which tells apart the pull requests that have it
// as their head. Any field may be unknown.
type origin struct {
	branch string
	owner  string     // of source; set only where it may be a fork
	source repository // holds the branch
	target repository // the job's own; a number from another repository would name a different pull request here
}

// repository is a repository as an event or the API gives it. A workflow run's list of pull
// requests has only the ID.
type repository struct {
	ID       int64  `json:"id"`
	FullName string `json:"full_name"`
}

// differsFrom reports whether the two are known to be different repositories. IDs survive a rename.
func (r repository) differsFrom(other repository) bool {
	if r.ID != 0 && other.ID != 0 {
		return r.ID != other.ID
	}
	return r.FullName != "" && other.FullName != "" && !strings.EqualFold(r.FullName, other.FullName)
}

// fits reports whether candidate is open, and nothing known about it contradicts p.
func (p *Pull) fits(candidate pullJSON) bool {
	head, from := candidate.Head, p.origin
	return candidate.State != "closed" &&
		(head.SHA == "" || head.SHA == p.Head) &&
		(head.Ref == "" || from.branch == "" || head.Ref == from.branch) &&
		!head.Repo.differsFrom(from.source) && !candidate.Base.Repo.differsFrom(from.target)
}

// choose sets p.Number from the one candidate that fits, and returns that candidate. If several fit
// it sets p.ambiguous instead. It returns nil unless there is exactly one.
func (p *Pull) choose(candidates []pullJSON) *pullJSON {
	fitting := slice.Where(candidates, p.fits)
	// A pull request can appear on two pages, if another is opened between the requests.
	numbers := slice.Map(fitting, func(candidate pullJSON) int { return candidate.Number })
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	switch len(numbers) {
	case 0:
	case 1:
		p.Number = numbers[0]
		return &fitting[0]
	default:
		p.ambiguous = fmt.Errorf("%w (%s); run this step on the pull_request event, or give each pull request a branch of its own",
			ErrSeveralPulls, clip.List(slice.Map(numbers, strconv.Itoa), ", ", 5))
	}
	return nil
}
