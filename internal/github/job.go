// Package github publishes a finished comparison in a GitHub Actions job.
//
// ReadJob reads the environment and the event into a Job. A Runner writes the job's annotations,
// summary and outputs, which need no token. A Client calls the REST API: it finds the pull request
// and keeps one comment on it up to date. ReadReports reads the saved reports of other jobs, so
// that one comment can cover them all.
package github

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Job describes the workflow run that the program is a step of. Outside one, it is nearly empty.
type Job struct {
	APIURL     string // includes its path, which is /api/v3 on Enterprise Server
	ServerURL  string
	Repository string // owner/name
	Workspace  string
	Commit     string // what a plain checkout holds; on a pull request, the test merge
	RunID      int64  // of the run that measured the traces; later runs have higher IDs
	Rerun      bool   // in a re-run, the event is still that of the first attempt
	// OnDefaultBranch means that the job builds a commit of the default branch, and no pull request started it.
	OnDefaultBranch bool
	ForPull         bool // a pull request started it

	Pull Pull // the fields that the event has; Client.findPull adds the number
}

// Pull is the pull request that a job is about. Any field may be unknown.
type Pull struct {
	Number int
	Head   string // the commit that was measured, if it is one of the pull request's own
	Base   string
	Labels []string

	origin    origin // finds the pull request when the event has no number
	ambiguous error  // set in place of Number if several pull requests fit
}

// ReadJob reads the environment and the event's payload. After an error the Job is still usable,
// but its Pull is empty.
func ReadJob(getenv func(string) string) (*Job, error) {
	job := &Job{
		APIURL:     strings.TrimRight(cmp.Or(getenv("GITHUB_API_URL"), "https://api.github.com"), "/"),
		ServerURL:  strings.TrimRight(cmp.Or(getenv("GITHUB_SERVER_URL"), "https://github.com"), "/"),
		Repository: getenv("GITHUB_REPOSITORY"),
		Workspace:  getenv("GITHUB_WORKSPACE"),
		Commit:     getenv("GITHUB_SHA"),
		Rerun:      cmp.Or(getenv("GITHUB_RUN_ATTEMPT"), "1") != "1",
	}
	name := getenv("GITHUB_EVENT_NAME")
	job.ForPull = isPullEvent(name)
	job.RunID, _ = strconv.ParseInt(getenv("GITHUB_RUN_ID"), 10, 64) // 0 stands for unknown
	path := getenv("GITHUB_EVENT_PATH")
	if path == "" {
		return job, nil
	}
	var payload event
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &payload)
	}
	if err != nil {
		return job, fmt.Errorf("cannot read the workflow's event: %w", err)
	}
	job.Pull = payload.pull(job.Repository)
	job.ForPull = job.ForPull || job.Pull.Number != 0 || job.Pull.ambiguous != nil
	onDefault := cmp.Or(getenv("GITHUB_REF"), payload.Ref) == "refs/heads/"+payload.Repository.DefaultBranch
	job.OnDefaultBranch = name == "schedule" || onDefault && (name == "push" || name == "workflow_dispatch")
	if run := payload.WorkflowRun; run != nil {
		job.RunID, job.ForPull = run.ID, job.ForPull || isPullEvent(run.Event)
	}
	if name == "push" && payload.Ref != "refs/heads/"+payload.Repository.DefaultBranch {
		job.Pull = payload.pushed(job.Repository, cmp.Or(job.Commit, payload.After), cmp.Or(getenv("GITHUB_REF"), payload.Ref))
	}
	return job, nil
}

func isPullEvent(name string) bool {
	return strings.HasPrefix(name, "pull_request") || name == "merge_group"
}

// WebURL returns the repository's page, or "" outside a job.
func (j *Job) WebURL() string {
	if j.Repository == "" {
		return ""
	}
	return j.ServerURL + "/" + j.Repository
}

// runURL returns the web page of the run that measured the traces, or "" if it is unknown.
func (j *Job) runURL() string {
	if j.RunID == 0 || j.Repository == "" {
		return ""
	}
	return fmt.Sprintf("%s/actions/runs/%d", j.WebURL(), j.RunID)
}
