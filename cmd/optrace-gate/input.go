package main

import (
	"fmt"
	"slices"
	"sync"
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
	if isTerminal(a.stderr) {
		options.Progress = &load.Progress{}
		defer a.showProgress(options.Progress, time.Second)()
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

// showProgress keeps a line on standard error up to date after the delay, until stop wipes it.
func (a *app) showProgress(progress *load.Progress, delay time.Duration) (stop func()) {
	const interval, width = 200 * time.Millisecond, 40
	done := make(chan struct{})
	var shower sync.WaitGroup
	shower.Go(func() {
		for shown := false; ; shown, delay = true, interval {
			select {
			case <-time.After(delay):
				fmt.Fprintf(a.stderr, "\r%-*s", width, progressLine(progress.Bytes()))
			case <-done:
				if shown {
					fmt.Fprintf(a.stderr, "\r%*s\r", width, "")
				}
				return
			}
		}
	})
	return func() {
		close(done)
		shower.Wait()
	}
}

func progressLine(done, total int64) string {
	if total == 0 || done > total {
		return fmt.Sprintf("reading: %d MB", done/1e6)
	}
	return fmt.Sprintf("reading: %d of %d MB (%d%%)", done/1e6, total/1e6, 100*done/total)
}
