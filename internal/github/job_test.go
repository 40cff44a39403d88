package github

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func environment(vars map[string]string) func(string) string {
	return func(name string) string { return vars[name] }
}

func TestReadJob(t *testing.T) {
	for _, test := range []struct {
		event, payload string
		want           Pull
	}{
		{"pull_request", `{"pull_request":{"number":7,"head":{"sha":"h"},"base":{"sha":"b"},"labels":[{"name":"ok"}]}}`,
			Pull{Number: 7, Head: "h", Base: "b", Labels: []string{"ok"}}},
		{"issue_comment", `{"issue":{"number":7,"pull_request":{}}}`, Pull{Number: 7}},
		{"issue_comment", `{"issue":{"number":7}}`, Pull{}},
		{"merge_group", `{"merge_group":{"head_ref":"refs/heads/gh-readonly-queue/pr-1-a/pr-7-0a1b","base_sha":"b"}}`, Pull{Number: 7, Base: "b"}},
		{"workflow_run", `{"workflow_run":{"head_sha":"h","head_branch":"x","head_repository":{"full_name":"fork/m"},"pull_requests":[]}}`,
			Pull{Head: "h", origin: origin{branch: "x", owner: "fork", source: repository{FullName: "fork/m"}}}},
		{"workflow_run", `{"workflow_run":{"head_sha":"h","head_branch":"x","head_repository":{"owner":{"login":"acme"}},
			"pull_requests":[{"number":3,"head":{"sha":"other"}},{"number":7,"head":{"sha":"h"},"base":{"sha":"b"}}]}}`,
			Pull{Number: 7, Head: "h", Base: "b", origin: origin{branch: "x", owner: "acme"}}},
		{"push", `{}`, Pull{Head: "pushed"}},
		{"push", `{"ref":"refs/heads/main","repository":{"default_branch":"main"}}`, Pull{}},
		{"schedule", `{}`, Pull{}},
	} {
		path := filepath.Join(t.TempDir(), "event.json")
		if err := os.WriteFile(path, []byte(test.payload), 0o600); err != nil {
			t.Fatal(err)
		}
		job, err := ReadJob(environment(map[string]string{"GITHUB_EVENT_NAME": test.event, "GITHUB_EVENT_PATH": path, "GITHUB_SHA": "pushed"}))
		if err != nil || !reflect.DeepEqual(job.Pull, test.want) {
			t.Errorf("%s: got %+v, %v; want %+v", test.payload, job.Pull, err, test.want)
		}
	}
}

func TestReadJobKeepsTheEnvironmentWithoutAnEvent(t *testing.T) {
	job, err := ReadJob(environment(map[string]string{
		"GITHUB_EVENT_PATH": filepath.Join(t.TempDir(), "absent"), "GITHUB_SERVER_URL": "https://ghe.invalid/",
		"GITHUB_REPOSITORY": "acme/models", "GITHUB_RUN_ID": "12",
	}))
	if err == nil || job.runURL() != "https://ghe.invalid/acme/models/actions/runs/12" {
		t.Errorf("got %+v, %v", job, err)
	}
}
