package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/gitref"
	"github.com/optrace-gate/optrace-gate/internal/record"
	"github.com/optrace-gate/optrace-gate/internal/record/feed"
	"github.com/optrace-gate/optrace-gate/internal/safe"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/starter"
)

// Init is the init command. It writes a config and a workflow, and prints what to do next.
func Init(con *console.Console, req Request) error {
	s, model, err := req.settingsAndModel()
	if err != nil {
		return err
	}
	if err := errors.Join(record.CheckModel(model), feed.CheckShapes(s.Shapes)); err != nil {
		return err
	}
	p, err := findProject(context.Background(), model)
	if err != nil {
		return err
	}
	p.Runner = record.RunnerLabels(s.Provider)
	for _, setting := range config.For(config.Init) {
		for _, value := range req.Flags[setting.Name] {
			p.Flags = append(p.Flags, "--"+setting.Name, value)
		}
	}
	workflow, err := p.Workflow()
	if err != nil {
		return err
	}
	configPath, workflowPath := filepath.Join(p.root, config.DefaultFile), filepath.Join(p.root, starter.WorkflowFile)
	if exists(workflowPath) {
		return &diag.Error{File: workflowPath, Cause: "the workflow exists already, so nothing was written", Cure: "edit it, or remove it and run init again"}
	}
	// The workflow comes last, so that init can be run again after a failure.
	lines := []string{"Kept " + configPath + ", which exists already."}
	if !exists(configPath) {
		if err := atomicfile.Write(configPath, starter.Config); err != nil {
			return diag.WriteError(configPath, err)
		}
		lines[0] = "Wrote " + configPath
	}
	if err := atomicfile.Write(workflowPath, workflow); err != nil {
		return diag.WriteError(workflowPath, err)
	}
	lines = append(lines, "Wrote "+workflowPath, "")
	lines = append(lines, p.nextSteps(model, configPath, workflowPath)...)
	return con.Print([]byte(strings.Join(slice.Map(lines, safe.Line), "\n") + "\n"))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// project is the user's checkout, or the working directory outside one.
type project struct {
	starter.Project
	root                string // from the working directory
	inRepo, modelInRepo bool
}

func findProject(ctx context.Context, model string) (*project, error) {
	p := &project{Project: starter.Project{Branches: []string{"main"}}, root: ".", modelInRepo: true}
	repo, err := gitref.FindRepo(ctx)
	if err != nil {
		return nil, err
	}
	if p.inRepo = repo != nil; p.inRepo {
		if p.root, err = relative(".", repo.Root()); err != nil {
			return nil, err
		}
	}
	dir, err := relative(p.root, filepath.Dir(model))
	if err != nil || !filepath.IsLocal(dir) {
		return nil, &diag.Error{File: model, Cause: "the model is outside this repository, so a workflow would not find it", Cure: "copy it into the repository, or run init in the one that has it"}
	}
	if target, err := relative(p.root, model); err == nil && !filepath.IsLocal(target) {
		return nil, &diag.Error{File: model, Cause: "the model is a link to a file outside this repository, so a workflow would not find it", Cure: "replace the link with a copy"}
	}
	if p.Model = filepath.ToSlash(filepath.Join(dir, filepath.Base(model))); !p.inRepo {
		return p, nil
	}
	p.modelInRepo, p.LFS, p.Branches = repo.CanTrack(ctx, p.Model), repo.UsesLFS(ctx), defaultBranches(ctx, repo)
	return p, nil
}

// defaultBranches returns the default branch or, if the checkout does not know it, the candidates. A new
// repository's branch is often renamed to main before the first push.
func defaultBranches(ctx context.Context, repo *gitref.Repo) []string {
	if branch := repo.DefaultBranch(ctx); branch != "" {
		return []string{branch}
	}
	if repo.HasBranch(ctx, "master") {
		return []string{"main", "master"}
	}
	if current := repo.CurrentBranch(ctx); current != "" && !repo.HasBranch(ctx, "main") {
		return []string{"main", current}
	}
	return []string{"main"}
}

// relative returns the path from a directory to a file or another directory, after following their links.
func relative(from, to string) (_ string, err error) {
	for _, dir := range []*string{&from, &to} {
		if *dir, err = filepath.EvalSymlinks(*dir); err == nil && !filepath.IsAbs(*dir) {
			var here string
			if here, err = os.Getwd(); err == nil {
				here, err = filepath.EvalSymlinks(here)
			}
			*dir = filepath.Join(here, *dir)
		}
		if err != nil {
			return "", err
		}
	}
	return filepath.Rel(from, to)
}

// nextSteps takes paths from the working directory.
func (p *project) nextSteps(model string, written ...string) (lines []string) {
	if !p.inRepo {
		lines = append(lines, "This directory is not a git repository yet. Make it the top of one, with git init.")
	}
	if p.modelInRepo {
		written = append(append(written, model), record.WeightFiles(model)...)
	} else {
		lines = append(lines, fmt.Sprintf("Git does not track %s. Commit it, or add steps to the workflow that build it in both checkouts.", model))
	}
	if p.SelfHosted() {
		lines = append(lines, fmt.Sprintf("The workflow needs a runner with the labels %s. It must have Go, and a Python whose ONNX Runtime has the provider.", strings.Join(p.Runner, ", ")))
	}
	return append(lines,
		fmt.Sprintf("Next, push this to %s. Each later pull request then gets a comment, and fails if the model is slower:", strings.Join(p.Branches, " or ")),
		"  git add "+strings.Join(slice.Map(written, quotePath), " "),
		`  git commit -m "Gate the model's speed"`,
		"  git push",
		"",
		"To try the recording here first:",
		"  "+p.RecordCommand(filepath.ToSlash(model))+" --out traces")
}
