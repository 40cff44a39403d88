package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/load"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// readingFlags decide what a trace's runs are, so a new baseline must be saved with the same.
var readingFlags = []string{"config", "warmup", "iterations", "input-format", "columns", "independent", "clock"}

// updateCommand returns the command that saves the traces as the baseline.
func (j *job) updateCommand(traces []string) string {
	out, _ := j.saveTo()
	words := []string{"optrace-gate", "baseline", "--out", quotePath(out)}
	for _, setting := range config.For(config.Save) {
		value := j.flags.Last(setting.Name)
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
	return strings.Join(words, " ")
}

// adviseOnUpdate deals with an update command that does not write to where --baseline points.
func (j *job) adviseOnUpdate(res *result.Result) {
	if res.UpdateCommand == "" {
		return
	}
	switch out, inPlace := j.saveTo(); {
	case inPlace:
	case j.settings.Policy.Paired && res.Skipped == "": // such a baseline is measured anew each time
		res.UpdateCommand = ""
	case res.Verdict == result.Failed && !res.OnlyBudgetsFail() || res.Skipped != "":
		res.Advice = append(res.Advice, "The command that updates the baseline writes "+result.Code(filepath.ToSlash(out))+"; give that as `--baseline` afterwards.")
	}
}

// baselineFile returns the file to save a baseline to, and whether the --baseline values then
// name that file and no other.
func baselineFile(names []string) (path string, inPlace bool) {
	const usual = "baseline.json"
	if len(names) != 1 || names[0] == load.Stdin {
		return usual, false
	}
	name := names[0]
	info, err := os.Stat(name)
	switch {
	case err == nil && info.Mode().IsRegular() && load.IsOtherThanBaseline(name): // never overwrite a trace
		return strings.TrimSuffix(name, filepath.Ext(name)) + "." + usual, false
	case err == nil && info.Mode().IsRegular():
		return name, true
	case err != nil && load.IsGlob(name):
		return usual, false
	case err != nil && !os.IsPathSeparator(name[len(name)-1]):
		return name, true
	}
	inside := filepath.Join(name, usual)
	held, _ := os.ReadDir(name)
	if load.Missing(load.Paths(name)) || len(held) == 1 && held[0].Name() == usual {
		return inside, true
	}
	return usual, false
}

// quotePath uses forward slashes, as the command may be pasted on another system.
func quotePath(path string) string {
	if path != load.Stdin && strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return quote(filepath.ToSlash(path), runtime.GOOS)
}

// quote makes text one literal word. Where it can, it does so for sh, cmd and PowerShell alike.
func quote(text, goos string) string {
	plain := func(r rune) bool {
		return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) || strings.ContainsRune("_-./:+", r)
	}
	switch {
	case text != "" && strings.TrimFunc(text, plain) == "":
		return text
	case !strings.ContainsAny(text, "\"$`\\!%“”„"):
		return `"` + text + `"`
	case goos == "windows": // PowerShell, where typographic quotes count too
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
