package github

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
)

// event holds the parts of every kind of payload that can name a pull request.
type event struct {
	After      string `json:"after"`
	Ref        string `json:"ref"`
	Repository struct {
		ID            int64  `json:"id"`
		DefaultBranch string `json:"default_branch"`
	} `json:"repository"`
	PullRequest *pullJSON `json:"pull_request"`
	Issue       *struct {
		pullJSON
		PullRequest *struct{} `json:"pull_request"` // absent on a plain issue
	} `json:"issue"`
	MergeGroup *struct {
		HeadRef string `json:"head_ref"`
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
	WorkflowRun *workflowRun `json:"workflow_run"`
}

type workflowRun struct {
	ID             int64      `json:"id"`
	Event          string     `json:"event"`
	HeadSHA        string     `json:"head_sha"`
	HeadBranch     string     `json:"head_branch"`
	PullRequests   []pullJSON `json:"pull_requests"` // empty for forks
	HeadRepository struct {
		repository
		Owner account `json:"owner"`
	} `json:"head_repository"`
}

type pullJSON struct {
	Number int                     `json:"number"`
	State  string                  `json:"state"`
	Head   branchJSON              `json:"head"`
	Base   branchJSON              `json:"base"`
	Labels []struct{ Name string } `json:"labels"`
}

type branchJSON struct {
	SHA  string     `json:"sha"`
	Ref  string     `json:"ref"`
	Repo repository `json:"repo"`
}

type account struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

// queueBranch finds the pull request's number in the name of a merge queue's branch.
var queueBranch = lazy.Regexp(`/pr-(\d+)-[0-9a-f]+$`)

// pull returns what the event says about its pull request. repo is the job's own, as owner/name.
func (e *event) pull(repo string) Pull {
	switch {
	case e.PullRequest != nil:
		return e.PullRequest.pull()
	case e.Issue != nil && e.Issue.PullRequest != nil:
		return e.Issue.pull()
	case e.WorkflowRun != nil:
		return e.WorkflowRun.pull(repository{e.Repository.ID, repo})
	case e.MergeGroup != nil:
		pull := Pull{Base: e.MergeGroup.BaseSHA}
		if match := queueBranch().FindStringSubmatch(e.MergeGroup.HeadRef); match != nil {
			pull.Number, _ = strconv.Atoi(match[1])
		}
		return pull
	}
	return Pull{}
}

// pushed returns what a push says about its pull request. A tag has no branch to tell them apart by.
func (e *event) pushed(repo, commit, ref string) Pull {
	pull := Pull{Head: commit, origin: origin{target: repository{e.Repository.ID, repo}}}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		pull.origin.branch, pull.origin.source = branch, pull.origin.target
	}
	return pull
}

func (r *workflowRun) pull(target repository) Pull {
	pull := Pull{Head: r.HeadSHA, origin: origin{branch: r.HeadBranch, source: r.HeadRepository.repository, target: target}}
	owner, _, _ := strings.Cut(r.HeadRepository.FullName, "/")
	pull.origin.owner = cmp.Or(r.HeadRepository.Owner.Login, owner)
	// The list can hold pull requests that this run did not measure, and those of other repositories.
	if listed := pull.choose(r.PullRequests); listed != nil {
		pull.Base = listed.Base.SHA
	}
	return pull
}

func (p *pullJSON) pull() Pull {
	pull := Pull{Number: p.Number, Head: p.Head.SHA, Base: p.Base.SHA}
	for _, label := range p.Labels {
		pull.Labels = append(pull.Labels, label.Name)
	}
	return pull
}
