package gate

import (
	"slices"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/load"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/progress"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// loader reads traces as the settings say, shows its progress, and collects the notes about which
// files were read.
type loader struct {
	con      *console.Console
	settings *config.Settings
	notes    []string
}

func (l *loader) options() load.Options {
	s := l.settings
	return load.Options{
		Parse:  parse.Options{Format: s.InputFormat, Columns: s.Columns, Independent: s.Independent},
		Warmup: s.Warmup, Iterations: s.Iterations, Clock: s.Clock, OneWorkload: s.Policy.OneWorkload,
		Stdin: l.con.Stdin, Note: l.addNote,
	}
}

// sides returns the runs of each side, without their warmup.
func (l *loader) sides(paths ...[]pathspec.Path) ([][]*trace.Run, error) {
	options := l.options()
	options.Progress = &progress.Bytes{}
	defer progress.Display{Out: l.con.Stderr, Width: l.con.ProgressWidth()}.Reading(options.Progress, time.Second)()
	return load.Sides(options, paths...)
}

// side is sides for a single side.
func (l *loader) side(paths []pathspec.Path) ([]*trace.Run, error) {
	sides, err := l.sides(paths)
	if err != nil {
		return nil, err
	}
	return sides[0], nil
}

func (l *loader) addNote(note string) {
	if !slices.Contains(l.notes, note) {
		l.notes = append(l.notes, note)
	}
}

// takeNotes returns the notes for a report to show, and forgets them.
func (l *loader) takeNotes() []string {
	notes := l.notes
	l.notes = nil
	return notes
}

// logNotes prints the notes that no report has taken.
func (l *loader) logNotes() {
	for _, note := range l.takeNotes() {
		l.con.Logf("note: %s", note)
	}
}
