package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/load"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
)

// checkOverwrite refuses an output path that is, under any name, one of the inputs or the config.
// It also refuses a trace that is not among the inputs, as a trace easily ends up as the flag's
// value: inspect --json trace.json, or baseline --out traces/*.csv.
func checkOverwrite(l *loader, flag, path string, inputs []string) error {
	target, exists := atomicfile.Stat(path)
	switch {
	case !exists && slices.ContainsFunc(inputs, func(input string) bool { return atomicfile.SameTarget(path, input) }):
		return overwriteError(flag, path, "an input") // the report would take the place of a missing baseline
	case !exists || !target.Mode().IsRegular():
		return nil
	case atomicfile.Reaches(cmp.Or(l.settings.Config, config.DefaultFile), target):
		return overwriteError(flag, path, "the config")
	case load.Reads(l.options(), pathspec.Paths(inputs...), target):
		return overwriteError(flag, path, "an input")
	}
	savesBaseline := flag == "out"
	// A file that is named like a baseline may be a damaged one, which --out is allowed to replace.
	namedLikeBaseline := strings.Contains(strings.ToLower(target.Name()), ".json")
	switch content := load.Identify(l.options().Parse, path); {
	case content == load.Trace, content == load.Saved && !savesBaseline:
		return overwriteError(flag, path, string(content))
	case savesBaseline && !namedLikeBaseline && load.IsOtherThanBaseline(path):
		return overwriteError(flag, path, "a file that is not a baseline")
	}
	return nil
}

func overwriteError(flag, path, what string) error {
	return &diag.Error{File: path, Cause: fmt.Sprintf("--%s would overwrite %s", flag, what), Cure: "give --" + flag + " a file of its own"}
}
