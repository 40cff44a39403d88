// Package config turns flags and the config file into Settings. Table lists every setting once;
// the flags, the config's keys and the Action's inputs all follow from it.
package config

import (
	"time"

	"github.com/optrace-gate/optrace-gate/internal/compare"
)

// DefaultFile is the config that applies, if it exists, without --config.
const DefaultFile = ".optrace-gate.yml"

// Settings is the outcome of the defaults, the config and the flags, in rising order of strength.
// Table says what each field means.
type Settings struct {
	Baseline, Current []string
	OnMissingBaseline string
	BaselineRef       string
	Config            string // empty for DefaultFile

	Warmup      int // or trace.AutoWarmup
	Iterations  int // 0 if unchecked
	InputFormat string
	Columns     string
	Independent bool
	Clock       float64 // in hertz; 0 for the trace's own

	Policy compare.Policy
	FailOn string

	Format                      string // empty to go by the kind of standard output
	Markdown, JSON, JUnit, HTML string

	Comment     string
	CommentKey  string
	AcceptLabel string

	BaselineCmd, CurrentCmd       string
	Runs, MaxRuns                 int
	TimeBudget, Cooldown, Timeout time.Duration // 0 for none
	Keep                          string

	Out    string
	Append bool
	Window int

	given map[string]place // where each setting that is not at its default was set
}

// place is a line of the config or, with no file, the command line.
type place struct {
	file string
	line int
}

// Given reports whether a flag or the config set the setting.
func (s *Settings) Given(name string) bool {
	_, ok := s.given[name]
	return ok
}

// FromConfig reports whether the setting's value is the config's.
func (s *Settings) FromConfig(name string) bool { return s.given[name].file != "" }
