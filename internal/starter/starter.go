// Package starter makes the config and the GitHub workflow with which a project begins to gate a model.
package starter

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// WorkflowFile is the workflow's path from the top of the repository.
const WorkflowFile = ".github/workflows/optrace-gate.yml"

// Config is the text of the config.
//
//go:embed config.yml
var Config []byte

//go:embed workflow.yml.tmpl
var workflowTemplate string

// Project is what the workflow depends on.
type Project struct {
	Model    string   // its path from the top of the repository, with forward slashes
	Flags    []string // the other arguments of record
	Branches []string // the default branch, or the candidates for it
	Runner   []string // its labels
	LFS      bool
}

// SelfHosted reports whether the workflow needs a runner of the project's own.
func (p Project) SelfHosted() bool { return slices.Contains(p.Runner, "self-hosted") }

// baseCheckout is where the workflow puts the pull request's base. The runner empties it after each job.
const baseCheckout = "${{ runner.temp }}/base"

var (
	// unquotable matches what sh, cmd.exe or the runner would change even between double quotes.
	unquotable = lazy.Regexp("[\"$`%\\\\\\pC]")
	plainWord  = lazy.Regexp(`^[\w./=+-]+$`)
	// yamlSyntax matches text that is not a plain string in a block, and flowSyntax in a list too.
	yamlSyntax = lazy.Regexp(`: | #|:$`)
	flowSyntax = lazy.Regexp(`(?i)^[^a-z]|[^\w./-]|^(true|false|null)$`)
)

// Workflow returns the text of the workflow.
func (p Project) Workflow() ([]byte, error) {
	for _, word := range append([]string{p.Model}, p.Flags...) {
		if found := unquotable().FindString(word); found != "" {
			return nil, &diag.Error{
				Cause: fmt.Sprintf("%s holds %s, which a workflow's shell would change", diag.Quote(word), diag.Quote(found)),
				Cure:  "use a name without it, and forward slashes in a path",
			}
		}
	}
	parsed, err := template.New("").Delims("<<", ">>").Parse(workflowTemplate)
	if err != nil {
		return nil, err
	}
	runsOn := list(p.Runner)
	if len(p.Runner) == 1 {
		runsOn = p.Runner[0]
	}
	var text bytes.Buffer
	err = parsed.Execute(&text, map[string]any{
		"Branches": list(p.Branches), "RunsOn": runsOn, "Hosted": !p.SelfHosted(), "LFS": p.LFS, "Base": baseCheckout,
		"BaselineCmd": quoteIf(yamlSyntax().MatchString, p.RecordCommand(baseCheckout+"/"+p.Model)),
		"CurrentCmd":  quoteIf(yamlSyntax().MatchString, p.RecordCommand(p.Model)),
	})
	return text.Bytes(), err
}

// RecordCommand returns the command that records the model at a path. It works in sh and in cmd.exe.
func (p Project) RecordCommand(model string) string {
	if strings.HasPrefix(model, "-") {
		model = "./" + model
	}
	return "optrace-gate record " + strings.Join(slice.Map(append([]string{model}, p.Flags...), func(word string) string {
		if plainWord().MatchString(word) {
			return word
		}
		return `"` + word + `"`
	}), " ")
}

func list(items []string) string {
	return "[" + strings.Join(slice.Map(items, func(item string) string { return quoteIf(flowSyntax().MatchString, item) }), ", ") + "]"
}

// quoteIf makes a YAML string of text. Go's escapes are all valid there.
func quoteIf(needed func(string) bool, text string) string {
	if needed(text) {
		return strconv.Quote(text)
	}
	return text
}
