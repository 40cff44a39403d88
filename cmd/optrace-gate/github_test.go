package main

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/optrace-gate/optrace-gate/internal/github/githubtest"
)

func init() { scriptCommands["github"] = githubCommand }

// githubCommand lets a script simulate a pull request, on a mock of the API:
//
//	github start          set up the environment of a job, and a git repository
//	github commit [base]  commit everything; make it the event's head or base, and the pull request's head
//	github set head SHA | label [NAME] | event-label NAME | read-only | unavailable
//	github comments N     check how many comments there are, and print them
func githubCommand(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "start" {
		startJob(ts)
		return
	}
	api := scriptAPI(ts)
	switch args[0] {
	case "commit":
		ts.Check(ts.Exec("git", "add", "-A"))
		ts.Check(ts.Exec("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-q", "--allow-empty", "-m", "change"))
		ts.Check(ts.Exec("git", "rev-parse", "HEAD"))
		head := strings.TrimSpace(ts.ReadFile("stdout"))
		if len(args) > 1 {
			ts.Setenv("BASE", head)
		}
		api.With(func(s *githubtest.State) { s.Head = head })
		event := fmt.Sprintf(`{"pull_request": {"number": %d, "base": {"sha": %q}, "head": {"sha": %q}}}`, githubtest.PullNumber, ts.Getenv("BASE"), head)
		ts.Check(os.WriteFile(ts.Getenv("GITHUB_EVENT_PATH"), []byte(event), 0o600))
	case "set":
		api.With(func(s *githubtest.State) {
			switch args[1] {
			case "head":
				s.Head = args[2]
			case "label":
				s.Labels = args[2:]
			case "event-label":
				event := strings.Replace(ts.ReadFile(ts.Getenv("GITHUB_EVENT_PATH")), `"number"`, fmt.Sprintf(`"labels": [{"name": %q}], "number"`, args[2]), 1)
				ts.Check(os.WriteFile(ts.Getenv("GITHUB_EVENT_PATH"), []byte(event), 0o600))
			case "read-only":
				s.ReadOnly = true
			case "unavailable": // the wait that it asks for is too long for a retry
				s.Intercept = func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
					w.Header().Set("Retry-After", "3600")
					githubtest.Refuse(w, http.StatusServiceUnavailable, "Service Unavailable")
				}
			default:
				ts.Fatalf("cannot set %s", args[1])
			}
		})
	case "comments":
		comments := api.Comments()
		for _, comment := range comments {
			fmt.Fprintln(ts.Stdout(), comment.Body)
		}
		if fmt.Sprint(len(comments)) != args[1] {
			ts.Fatalf("there are %d comments", len(comments))
		}
	default:
		ts.Fatalf("unknown command %s", args[0])
	}
}

// mocks holds each running script's server.
var mocks sync.Map

func scriptAPI(ts *testscript.TestScript) *githubtest.Server {
	api, _ := mocks.Load(ts)
	return api.(*githubtest.Server)
}

func startJob(ts *testscript.TestScript) {
	api := githubtest.NewServer()
	mocks.Store(ts, api)
	ts.Defer(api.Close)
	for name, value := range map[string]string{
		"GITHUB_ACTIONS": "true", "GITHUB_API_URL": api.URL, "GITHUB_SERVER_URL": "https://github.invalid",
		"GITHUB_REPOSITORY": githubtest.Repository, "GITHUB_TOKEN": githubtest.Token, "GITHUB_RUN_ID": "1",
		"GITHUB_EVENT_NAME": "pull_request", "GITHUB_EVENT_PATH": ts.MkAbs("event.json"),
		"GITHUB_OUTPUT": ts.MkAbs("output"), "GITHUB_STEP_SUMMARY": ts.MkAbs("summary.md"), "GIT_CONFIG_NOSYSTEM": "1",
	} {
		ts.Setenv(name, value)
	}
	ts.Check(ts.Exec("git", "init", "-q"))
}
