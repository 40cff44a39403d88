package github

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// Limits on saved reports, since a fork controls how many its artifact holds and how large they are.
const (
	maxReports = 256 // the most jobs that a matrix can have
	maxRows    = 500_000
	maxBytes   = 512 << 20
)

// plainUpdate matches a baseline command with nothing in it that a shell would run or expand.
var plainUpdate = lazy.Regexp(`^optrace-gate baseline --out ` + plainWord + `((?: ` + plainWord + `)+)$`)

const plainWord = `([\w./:+=-]+|"[\pL\pN_./:+=,*? -]+")`

// harmless reports whether an update command is safe to run, since the comment invites a maintainer
// to run it. It may write only one JSON file, inside the checkout and outside any hidden directory.
func harmless(command string) bool {
	match := plainUpdate().FindStringSubmatch(command)
	if match == nil || strings.Contains(match[2], "--out") {
		return false
	}
	out := path.Clean(strings.Trim(match[1], `"`))
	return path.Ext(out) == ".json" && !path.IsAbs(out) && !strings.Contains(out, ":") && !strings.Contains("/"+out, "/.")
}

// ReadReports reads untrusted saved reports from files, directories, globs and "-". Each failure
// also gets an entry in results, so that a comment cannot show only the jobs that passed.
func ReadReports(paths []string, stdin io.Reader) (results []*result.Result, failures []error) {
	fail := func(err error) {
		res := result.Unjudgeable(err)
		res.Key = res.Error.File
		results, failures = append(results, res), append(failures, err)
	}
	var files []string
	for _, name := range paths {
		found, err := findReports(name)
		if err != nil {
			fail(err)
		} else if len(found) == 0 {
			fail(&diag.Error{File: name, Cause: "there is no report here", Cure: "check that the gate ran and that its JSON report was uploaded"})
		}
		files = append(files, found...)
	}
	slices.Sort(files)
	files = slices.Compact(files)
	rows, size := 0, int64(0)
	for i, file := range files {
		if i == maxReports || rows > maxRows || size > maxBytes {
			fail(&diag.Error{
				Cause: fmt.Sprintf("%s reports were left out: one comment covers at most %d reports, %s rows and %d MiB",
					number.Int(len(files)-i), maxReports, number.Int(maxRows), maxBytes>>20),
				Cure: "post them under several values of --comment-key",
			})
			break
		}
		if info, err := os.Stat(file); err == nil {
			size += info.Size()
		}
		res, err := readReport(file, stdin)
		if err != nil {
			fail(err)
			continue
		}
		if len(files) > 1 {
			res.Key = cmp.Or(res.Key, filepath.ToSlash(file))
		}
		if !harmless(res.UpdateCommand) {
			res.UpdateCommand = ""
		}
		results, rows = append(results, res), rows+len(res.Rows)
	}
	return results, failures
}

// findReports returns the report files that a PATH selects. Unlike the search for traces, it does
// not follow the symbolic links that it finds, because a fork controls them.
func findReports(name string) ([]string, error) {
	info, err := os.Stat(name)
	switch {
	case name == pathspec.Stdin || err == nil && !info.IsDir():
		return []string{filepath.Clean(name)}, nil
	case err == nil:
		return reportsIn(name), nil
	case !pathspec.IsGlob(name):
		return nil, nil
	}
	matches, err := pathspec.Path{Name: name}.Glob()
	var files []string
	for _, match := range matches {
		if info, err := os.Lstat(match); err == nil && info.Mode().IsRegular() {
			files = append(files, match)
		} else if err == nil && info.IsDir() {
			files = append(files, reportsIn(match)...)
		}
	}
	return files, err
}

// reportsIn returns the .json files in a directory, without the hidden ones. It searches at every
// depth, since each downloaded artifact gets a directory of its own.
func reportsIn(dir string) (files []string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return []string{dir} // reading it as a report gives the error
	}
	for _, entry := range entries {
		switch name := filepath.Join(dir, entry.Name()); {
		case pathspec.IsHidden(entry.Name()):
		case entry.IsDir():
			files = append(files, reportsIn(name)...)
		case entry.Type().IsRegular() && filepath.Ext(name) == ".json":
			files = append(files, name)
		}
	}
	return files
}

func readReport(name string, stdin io.Reader) (*result.Result, error) {
	if name == pathspec.Stdin {
		return report.Load("standard input", stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, &diag.Error{Cause: "a report cannot be read: " + err.Error(), Cure: "check the path and its permissions"}
	}
	defer file.Close()
	return report.Load(name, file)
}
