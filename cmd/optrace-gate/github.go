package main

import (
	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/load"
)

// hub is the gate's view of git and GitHub. A job calls its methods in the order below; it skips
// baselinePaths after a mistake in the settings, and when it measures the baseline itself.
type hub struct {
	*app
	ref string // --baseline-ref
}

func (a *app) openHub(flags config.Flags) *hub {
	return &hub{app: a, ref: flags.Last("baseline-ref")}
}

// readConfig returns the config at path. Empty data is a config that sets nothing. An error that
// is fs.ErrNotExist is forgiven for the default path only, and a *trace.Error is reported as it is.
func (h *hub) readConfig(path string) ([]byte, error) {
	return readConfigFile(path)
}

// baselinePaths says where the --baseline values are read from. A path's Root may be a directory
// of files taken from git; messages show only its Name.
func (h *hub) baselinePaths(names []string) ([]load.Path, error) {
	return load.Paths(names...), nil
}

// review may add Notices and set Accepted before the reports are written. The error is what the
// result stands for, if any; it is an *incomparable when both sides were read.
func (h *hub) review(*config.Settings, *compare.Result, error) {}

// publish runs after the reports are written, whatever the verdict, and cannot change the status.
func (h *hub) publish(*config.Settings, *compare.Result) {}

func (h *hub) close() {}
