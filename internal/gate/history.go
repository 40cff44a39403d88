package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/history"
	"github.com/optrace-gate/optrace-gate/internal/history/importer"
	"github.com/optrace-gate/optrace-gate/internal/machine"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/output"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// AddToHistory is the command history add.
func AddToHistory(con *console.Console, req Request) error {
	ctx, w := context.Background(), openWorkflow(con)
	s, store, err := openForWriting(ctx, w, req)
	if err != nil {
		return err
	}
	commit, err := findCommit(ctx, store, s.Commit, w.job.WebURL())
	if err != nil {
		return err
	}
	l := &loader{con: con, settings: s}
	defer l.logNotes()
	runs, err := l.side(pathspec.Paths(req.Args...))
	if err != nil {
		return err
	}
	message, err := addRuns(ctx, con, store, cmp.Or(s.Machine, machine.Name(runs)), commit, runs)
	if err == nil {
		con.Logf("%s", message)
	}
	return err
}

// ImportHistory is the command history import.
func ImportHistory(con *console.Console, req Request) error {
	ctx := context.Background()
	s, store, err := openForWriting(ctx, openWorkflow(con), req)
	if err != nil {
		return err
	}
	if len(req.Args) != 1 {
		return &diag.Error{Cause: "one file to import is needed", Cure: "run optrace-gate history import --history STORE FILE"}
	}
	path, text := req.Args[0], con.Stdin
	if path != pathspec.Stdin {
		file, err := os.Open(path)
		if err != nil {
			return &diag.Error{File: path, Cause: "cannot be read: " + diag.Reason(err), Cure: "give a CSV file, or github-action-benchmark's data.js", Err: err}
		}
		defer file.Close()
		text = file
	}
	commits, notes, err := importer.Read(path, text)
	if err != nil {
		return err
	}
	for _, note := range notes {
		con.Logf("note: %s", note)
	}
	name := cmp.Or(s.Machine, machine.Name(nil))
	kept, err := store.Import(ctx, name, commits)
	if err != nil {
		return err
	}
	con.Logf("imported %s into %s for the machine %s", number.Count(len(commits)-kept, "commit"), s.History, result.Code(name))
	if kept > 0 {
		con.Logf("note: the machine already had %s of the file, and keeps what it had; to import other values for them, give another --machine", number.Count(kept, "commit"))
	}
	return nil
}

// openForWriting resolves the settings and opens the store, unless this is a pull request's job.
func openForWriting(ctx context.Context, w *workflow, req Request) (*config.Settings, *history.Store, error) {
	s, err := req.settings(config.ReadFile)
	if err != nil {
		return nil, nil, err
	}
	if w.job.ForPull {
		return nil, nil, &diag.Error{Cause: "a pull request may not write the history that judges it", Cure: "add to the history in a job that runs on a push to the default branch"}
	}
	store, err := openHistory(ctx, s)
	return s, store, err
}

func openHistory(ctx context.Context, s *config.Settings) (*history.Store, error) {
	if s.History == "" {
		return nil, &diag.Error{Cause: "--history is needed", Cure: "give a directory, or branch:NAME for a branch of origin"}
	}
	return history.Open(ctx, s.History)
}

// findCommit returns the commit that rev names. Outside a repository rev is only a name. webURL may be empty.
func findCommit(ctx context.Context, store *history.Store, rev, webURL string) (history.Commit, error) {
	if store.Repo == nil {
		if rev == "HEAD" || rev == "" {
			return history.Commit{}, &diag.Error{Cause: "there is no repository here, so the commit is unknown", Cure: "run this in a checkout, or name the commit with --commit"}
		}
		return history.Commit{ID: rev, URL: history.CommitURL(webURL, rev)}, nil
	}
	commit, err := store.Repo.Commit(ctx, rev)
	if err != nil {
		return history.Commit{}, &diag.Error{Cause: fmt.Sprintf("cannot find the commit %s: %v", diag.Quote(rev), err), Cure: "give --commit a branch, a tag or a hash"}
	}
	url := history.CommitURL(repositoryPage(ctx, store, webURL), commit.ID)
	return history.Commit{ID: commit.ID, Parents: commit.Parents, Subject: commit.Subject, Time: commit.Time, URL: url}, nil
}

// repositoryPage returns the page that the job names or, outside a job, that of origin. It may be empty.
func repositoryPage(ctx context.Context, store *history.Store, ofJob string) string {
	if ofJob != "" || store.Repo == nil {
		return ofJob
	}
	return store.Repo.WebURL(ctx)
}

// addRuns stores a commit's runs, and returns a sentence that says what became of them.
func addRuns(ctx context.Context, con *console.Console, store *history.Store, machine string, commit history.Commit, runs []*trace.Run) (string, error) {
	added, err := store.Add(ctx, machine, commit, runs, time.Now())
	if err != nil {
		return "", err
	}
	for _, warning := range added.Warnings {
		con.Logf("warning: %s", warning)
	}
	what := fmt.Sprintf("commit %s on the machine %s", result.Code(result.ShortCommit(commit.ID)), result.Code(machine))
	if !added.Kept {
		return fmt.Sprintf("Added %s of %s to %s.", number.Count(len(runs), "run"), what, result.Code(store.Name)), nil
	}
	message := fmt.Sprintf("The history already has %s, and keeps the first runs; these were not added.", what)
	if added.Different {
		message += " They have other models or operators: add all of a commit's models at once, or give each job its own `--machine`."
	}
	return message, nil
}

func (j *job) loadNothing() (input, error) {
	if len(j.Args) > 0 {
		return input{}, &diag.Error{Cause: "unexpected argument " + diag.Quote(j.Args[0]), Cure: "put --history before the store"}
	}
	return input{}, nil
}

func (j *job) showHistory(input) (output.Outcome, error) {
	ctx := context.Background()
	store, err := openHistory(ctx, j.settings)
	if err != nil {
		return output.Outcome{}, err
	}
	webURL := repositoryPage(ctx, store, openWorkflow(j.con).job.WebURL())
	h, err := store.Show(ctx, j.settings.Machine, j.settings.Policy.Threshold, webURL)
	if err != nil {
		return output.Outcome{}, err
	}
	for _, warning := range h.Warnings {
		j.con.Logf("warning: %s", warning)
	}
	return output.Outcome{History: h}, nil
}
