package gate

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/cases"
	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/load"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// tracesPlaceholder stands in the update command for traces that `run` did not keep.
const tracesPlaceholder = "TRACES"

// readingFlags change how a trace is read, so a new baseline must be saved with the same values.
var readingFlags = []string{"config", "warmup", "iterations", "cases", "input-format", "columns", "independent", "clock"}

// baselineUpdate is the command that saves the current traces as the baseline, for a report to suggest.
type baselineUpdate struct {
	command         string
	file            string // the file that the command writes
	inPlace         bool   // --baseline already points at that file, and at no other
	tracesDiscarded bool   // the command has tracesPlaceholder in place of a path
}

func newBaselineUpdate(baseline, traces []string, flags config.Flags) *baselineUpdate {
	u := &baselineUpdate{}
	u.file, u.inPlace = baselineFile(baseline)
	words := []string{"optrace-gate", "baseline", "--out", quotePath(u.file)}
	for _, setting := range config.For(config.Save) {
		value := flags.Last(setting.Name)
		switch {
		case value == "" || !slices.Contains(readingFlags, setting.Name):
		case setting.Arg != "":
			words = append(words, "--"+setting.Name, quote(value, runtime.GOOS))
		case value == "true":
			words = append(words, "--"+setting.Name)
		default:
			words = append(words, "--"+setting.Name+"="+value)
		}
	}
	for _, path := range traces {
		words = append(words, quotePath(path))
	}
	u.command = strings.Join(words, " ")
	return u
}

// wouldHelp reports whether the update is worth suggesting after a comparison that returned err.
func (u *baselineUpdate) wouldHelp(err error, current []*trace.Run, policy compare.Policy) bool {
	switch {
	case u == nil || policy.Paired && !u.inPlace: // the baseline is measured again for each comparison
		return false
	case err == nil || errors.Is(err, compare.ErrNothingInCommon):
		return true
	case slices.ContainsFunc(current, func(run *trace.Run) bool { return run.Source == diag.AsError(err).File }):
		return false // the current side is at fault, as when its benchmarks crash
	}
	// Try it: an error that remains with the current runs as the baseline, such as too few samples
	// for a percentile, is not the old baseline's fault.
	_, err = compare.Compare(current, current, policy)
	return err == nil
}

// isOutdated reports whether a comparison has asked for its saved baseline to be saved again, because
// that holds no cases, or other ones than the current side.
func isOutdated(baseline []*trace.Run, res *result.Result, policy compare.Policy) bool {
	otherCases := slices.ContainsFunc(res.Findings, func(f result.Finding) bool { return f.Kind == result.CasesChanged && f.Level.Counts() })
	return res.Error == nil && baseline[0].Saved && (otherCases || cases.AnyUnsplit(baseline) && !policy.OneWorkload)
}

// offer puts the command into a result, with advice on what else it takes to use it.
func (u *baselineUpdate) offer(res *result.Result, outdated bool) {
	res.UpdateCommand = u.command
	failed, noBaseline := res.Verdict == result.Failed, res.Skipped != ""
	if outdated && (!failed || res.OnlyBudgetsFail()) { // reports show the command for any other failure
		res.Advice = append(res.Advice, "To save the baseline again, run `"+strings.ReplaceAll(u.command, "`", "'")+"`.")
	}
	if u.tracesDiscarded && (failed || noBaseline || outdated) {
		res.Advice = append(res.Advice, "These traces were not kept. To save them as the baseline, run again with `--keep DIR` and give `DIR/current` for `"+tracesPlaceholder+"`.")
	}
	if !u.inPlace && (failed && !res.OnlyBudgetsFail() || noBaseline || outdated) {
		res.Advice = append(res.Advice, "The command that updates the baseline writes "+result.Code(filepath.ToSlash(u.file))+"; give that as `--baseline` afterwards.")
	}
}

// baselineFile chooses the file to save a baseline to, given the values of --baseline. inPlace
// reports whether those values will then find that file and no other.
func baselineFile(names []string) (path string, inPlace bool) {
	const defaultName = "baseline.json"
	if len(names) != 1 || names[0] == pathspec.Stdin {
		return defaultName, false
	}
	name := names[0]
	info, err := os.Stat(name)
	switch {
	case err == nil && info.Mode().IsRegular() && load.IsOtherThanBaseline(name): // never overwrite a trace
		return strings.TrimSuffix(name, filepath.Ext(name)) + "." + defaultName, false
	case err == nil && info.Mode().IsRegular():
		return name, true
	case err != nil && pathspec.IsGlob(name):
		return defaultName, false
	case err != nil && !os.IsPathSeparator(name[len(name)-1]):
		return name, true
	}
	// It is a directory. The baseline can go into it only if it would be the only file there,
	// apart from hidden ones such as the leftovers of a killed save.
	entries, _ := pathspec.Path{Name: name}.List()
	if pathspec.Missing(pathspec.Paths(name)) || len(entries) == 1 && filepath.Base(entries[0].Name) == defaultName {
		return filepath.Join(name, defaultName), true
	}
	return defaultName, false
}
