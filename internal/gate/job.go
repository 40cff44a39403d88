package gate

import (
	"errors"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/console"
)

// job is the state of one call of Execute.
type job struct {
	Request
	con      *console.Console
	settings *config.Settings
	loader   *loader
	reports  *reports

	// These are nil unless the command gives a verdict.
	github *workflow
	base   *baseCommit
}

// newJob resolves the settings and plans the reports. The job is usable even with an error, which
// can therefore be reported in the way that the user asked for.
func newJob(con *console.Console, req Request) (*job, error) {
	j := &job{Request: req, con: con}
	readConfig := config.ReadFile
	if j.givesVerdict() {
		j.github = openWorkflow(con)
		j.base = &baseCommit{github: j.github, flags: req.Flags}
		readConfig = j.base.readConfig
	}
	var settingsErr, reportsErr error
	j.settings, settingsErr = req.settings(readConfig)
	j.loader = &loader{con: con, settings: j.settings}
	j.reports, reportsErr = planReports(j.loader, slices.Concat(j.settings.Baseline, j.settings.Current, req.Args))
	if req.Command == config.Run {
		reportsErr = errors.Join(reportsErr, j.reports.checkWritable())
	}
	if err := errors.Join(settingsErr, reportsErr); err != nil {
		return j, err
	}
	j.logInputsFromConfig()
	return j, nil
}

func (j *job) close() {
	if j.base != nil {
		j.base.close()
	}
	j.loader.logNotes()
}

// givesVerdict reports whether the command can fail a build. Only such a command deals with GitHub.
func (r Request) givesVerdict() bool { return r.Command == config.Judge || r.Command == config.Run }

// settings resolves the flags and the config file, which it gets from readConfig. Even with an
// error, the settings hold every value that was valid.
func (r Request) settings(readConfig func(path string) ([]byte, error)) (*config.Settings, error) {
	var file *config.File
	var readErr error
	if r.Command != config.Comment {
		file, readErr = config.Find(r.Flags.Last("config"), readConfig)
	}
	settings, err := config.Resolve(r.Command, r.Flags, file)
	return settings, errors.Join(r.UsageError, readErr, err)
}

// logInputsFromConfig prints the paths and commands that come from the config. A config may arrive
// with a pull request, so it must not choose silently what is judged or executed.
func (j *job) logInputsFromConfig() {
	s := j.settings
	for _, setting := range []struct{ name, value string }{
		{"baseline", strings.Join(s.Baseline, ", ")},
		{"history", s.History},
		{"current", strings.Join(s.Current, ", ")},
		{"baseline-cmd", s.BaselineCmd},
		{"current-cmd", s.CurrentCmd},
	} {
		if s.FromConfig(setting.name) {
			j.con.Logf("the config sets %s: %s", setting.name, setting.value)
		}
	}
}
