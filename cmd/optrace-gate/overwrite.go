package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/load"
)

// checkOutput refuses a path that is, under any name, one of the inputs or the config. It also
// refuses a trace that was not given as an input, as one is easily taken for the flag's value:
// inspect --json trace.json, or baseline --out traces/*.csv.
func (a *app) checkOutput(s *config.Settings, flag, path string, inputs []string) error {
	target, exists := atomicfile.Stat(path)
	switch {
	case !exists && slices.ContainsFunc(inputs, func(input string) bool { return atomicfile.SameTarget(path, input) }):
		return overwrites(flag, path, "an input") // a missing baseline would turn into a report
	case !exists || !target.Mode().IsRegular():
		return nil
	case atomicfile.Reaches(cmp.Or(s.Config, config.DefaultFile), target):
		return overwrites(flag, path, "the config")
	case load.Reads(a.loadOptions(s), load.Paths(inputs...), target):
		return overwrites(flag, path, "an input")
	}
	switch content := load.Identify(a.loadOptions(s).Parse, path); {
	case content == load.Trace, content == load.Saved && flag != "out":
		return overwrites(flag, path, string(content))
	case flag == "out" && !strings.Contains(strings.ToLower(target.Name()), ".json") && load.IsOtherThanBaseline(path):
		return overwrites(flag, path, "a file that is no baseline") // under a baseline's usual name it may be a damaged one
	}
	return nil
}

func overwrites(flag, path, what string) error {
	return &diag.Error{File: path, Cause: fmt.Sprintf("--%s would overwrite %s", flag, what), Cure: "give --" + flag + " a file of its own"}
}
