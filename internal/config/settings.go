// Package config turns flags and the config file into Settings.
//
// Table describes every setting once; the flags, their help, the config's keys and the Action's
// inputs all follow from it. Find reads the config file. Resolve then applies the defaults, the
// config and the flags, in that order, and returns all the mistakes that it finds at once.
package config

import (
	"time"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/record/feed"
)

// DefaultFile is the config that applies, if it exists, without --config.
const DefaultFile = ".optrace-gate.yml"

// Settings holds the values that a command works with. A flag overrides the config, which overrides
// the default. Table says what each field means.
type Settings struct {
	Baseline, Current []string
	OnMissingBaseline string
	BaselineRef       string
	History, Machine  string
	Commit            string
	Config            string // empty for DefaultFile

	Warmup      int // or trace.AutoWarmup
	Iterations  int // 0 if unchecked; for Record, how many to run
	InputFormat string
	Columns     string
	Independent bool
	Clock       float64 // in hertz; 0 for the trace's own

	Policy compare.Policy
	FailOn string

	Format      string            // empty to choose by whether standard output is a terminal
	ReportFiles map[string]string // the path for each format's report, by the format's name

	Comment     string
	CommentKey  string
	AcceptLabel string

	BaselineCmd, CurrentCmd       string
	Runs, MaxRuns                 int
	TimeBudget, Cooldown, Timeout time.Duration // 0 for none
	Keep                          string

	Threads         int
	Provider        string
	ProviderOptions map[string]string
	Shapes          []feed.Shape
	Python          string // empty to search PATH

	Out    string
	Append bool
	Window int

	given map[string]place // the settings that a flag or the config has set
}

func newSettings() *Settings {
	return &Settings{ReportFiles: map[string]string{}, ProviderOptions: map[string]string{}, given: map[string]place{}}
}

// place is where a setting was given: a line of the config or, if file is empty, the command line.
type place struct {
	file string
	line int
}

// Given reports whether a flag or the config set the setting.
func (s *Settings) Given(name string) bool {
	_, ok := s.given[name]
	return ok
}

// FromConfig reports whether the setting's value comes from the config.
func (s *Settings) FromConfig(name string) bool { return s.given[name].file != "" }
