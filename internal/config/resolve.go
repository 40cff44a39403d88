package config

import (
	"errors"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Flags holds the text of the flags that were given, by name and in order.
type Flags map[string][]string

// Last returns the last value that a flag was given, or "".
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
// The error joins every mistake, each a *diag.Error. The settings are never nil: they hold every
// valid value, so that the mistakes can be reported in the way that the user asked for.
func Resolve(command Command, flags Flags, file *File) (*Settings, error) {
	s := newSettings()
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
				mistakes = append(mistakes, place{}.wrap(setting.Name, err))
			}
		}
	}
	if command&recordCommands == 0 && !slices.ContainsFunc(mistakes, func(err error) bool { return err != nil }) {
		mistakes = s.checkCombinations()
	}
	return s, errors.Join(mistakes...)
}

// checkCombinations checks the settings that depend on each other. If --runs and --max-runs conflict
// and only one was given, it adjusts the other.
func (s *Settings) checkCombinations() []error {
	var mistakes []error
	conflict := func(name, cause, cure string) {
		mistakes = append(mistakes, s.given[name].wrap(name, &diag.Error{Cause: cause, Cure: cure}))
	}
	if s.Iterations > 0 && s.Warmup == trace.AutoWarmup {
		conflict("iterations", "needs a numeric warmup, because auto drops a varying number of inferences", "add --warmup N")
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

// wrap adds the setting's name and place to a reader's error.
func (p place) wrap(name string, err error) error {
	if p.file == "" {
		name = "--" + name
	}
	e := diag.AsError(err)
	return &diag.Error{File: p.file, Line: p.line, Cause: name + " " + e.Cause, Cure: e.Cure}
}
