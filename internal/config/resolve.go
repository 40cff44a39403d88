package config

import (
	"errors"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Flags holds the text of the flags that were given, by name and in order.
type Flags map[string][]string

// Last returns the value that counts of a flag that is not repeated, or "".
func (f Flags) Last(name string) string {
	if values := f[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// File is the text of a config.
type File struct {
	Name string // for messages
	Data []byte
}

// Resolve returns a command's settings from its flags and the config, which may be nil.
//
// The error joins every mistake, each a *diag.Error. The settings are never nil: they hold all
// that was right, so that the mistakes can be reported in the way that the user asked for.
func Resolve(command Command, flags Flags, file *File) (*Settings, error) {
	s := &Settings{given: map[string]place{}}
	var mistakes []error
	for _, setting := range For(command) {
		if setting.Default != "" {
			mistakes = append(mistakes, setting.set(s, setting.Default))
		}
	}
	if file != nil {
		mistakes = append(mistakes, s.readFile(command, flags, file)...)
	}
	for _, setting := range For(command) {
		for _, text := range flags[setting.Name] {
			s.given[setting.Name] = place{}
			if err := setting.set(s, text); err != nil {
				mistakes = append(mistakes, place{}.blame(setting.Name, err))
			}
		}
	}
	if !slices.ContainsFunc(mistakes, func(err error) bool { return err != nil }) {
		mistakes = s.reconcile()
	}
	return s, errors.Join(mistakes...)
}

// reconcile checks the settings that depend on each other.
func (s *Settings) reconcile() []error {
	var mistakes []error
	conflict := func(name, cause, cure string) {
		mistakes = append(mistakes, s.given[name].blame(name, &diag.Error{Cause: cause, Cure: cure}))
	}
	if s.Iterations > 0 && s.Warmup == trace.AutoWarmup {
		conflict("iterations", "needs a numeric warmup, as auto drops a number that varies", "add --warmup N")
	}
	switch {
	case s.MaxRuns >= s.Runs:
	case !s.Given("max-runs"):
		s.MaxRuns = s.Runs
	case !s.Given("runs"):
		s.Runs = s.MaxRuns
	default:
		conflict("max-runs", "is less than the number of runs to start with", "raise it, or lower --runs")
	}
	return mistakes
}

// blame completes a reader's error with the setting's name and place.
func (p place) blame(name string, err error) error {
	if p.file == "" {
		name = "--" + name
	}
	e := diag.AsError(err)
	return &diag.Error{File: p.file, Line: p.line, Cause: name + " " + e.Cause, Cure: e.Cure}
}
