package main

import (
	"slices"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/load"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func (a *app) loadOptions(s *config.Settings) load.Options {
	return load.Options{
		Parse:  parse.Options{Format: s.InputFormat, Columns: s.Columns, Independent: s.Independent},
		Warmup: s.Warmup, Iterations: s.Iterations, Clock: s.Clock, Stdin: a.stdin, Note: a.addNote,
	}
}

// load reads the warm runs of each side.
func (a *app) load(s *config.Settings, sides ...[]load.Path) ([][]*trace.Run, error) {
	options := a.loadOptions(s)
	if isTerminal(a.stderr) && a.getenv("CI") == "" {
		options.Progress = &load.Progress{}
		defer options.Progress.Show(a.stderr, time.Second)()
	}
	return load.Sides(options, sides...)
}

func (a *app) addNote(note string) {
	if !slices.Contains(a.notes, note) {
		a.notes = append(a.notes, note)
	}
}

// takeNotes hands the notes over to a report.
func (a *app) takeNotes() []string {
	notes := a.notes
	a.notes = nil
	return notes
}
