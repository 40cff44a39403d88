package history

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
)

// entry is what the path of a record says about it, so that a store is put in order without reading it:
//
//	npu/2026-03/14T092653Z-41-COMMIT.json.gz   committed at that time, and the 41st file of the machine
//	npu/imported/7-COMMIT.json.gz
type entry struct {
	path    string
	machine string // in lower case, since Windows does not tell directories apart by case
	when    string // the time as the path has it, which sorts; empty if the record was imported
	number  int
	commit  string
}

const (
	extension   = ".json.gz"
	timeLayout  = "2006-01/02T150405Z"
	importedDir = "imported"
)

func newEntry(machine, commit string, when time.Time, number int) entry {
	e := entry{machine: strings.ToLower(machine), number: number, commit: commit}
	prefix := importedDir + "/"
	if !when.IsZero() {
		e.when = when.UTC().Format(timeLayout)
		prefix = e.when + "-"
	}
	e.path = fmt.Sprintf("%s/%s%d-%s%s", escape(e.machine), prefix, number, escape(commit), extension)
	return e
}

// parseEntry reports false for a file that is not a record, such as a README.
func parseEntry(path string) (e entry, ok bool) {
	machine, rest, _ := strings.Cut(path, "/")
	rest, ok = strings.CutSuffix(rest, extension)
	if name, imported := strings.CutPrefix(rest, importedDir+"/"); imported {
		rest = name
	} else if n := len(timeLayout); len(rest) > n && rest[n-1:n+1] == "Z-" {
		e.when, rest = rest[:n], rest[n+1:]
	} else {
		return e, false
	}
	number, commit, _ := strings.Cut(rest, "-")
	var errs [3]error
	e.number, errs[0] = strconv.Atoi(number)
	e.commit, errs[1] = url.PathUnescape(commit)
	e.machine, errs[2] = url.PathUnescape(machine)
	e.path, e.machine = path, strings.ToLower(e.machine)
	return e, ok && commit != "" && !strings.Contains(commit, "/") && errs == [3]error{}
}

// IsRecord reports whether a path within a store is that of a commit's file.
func IsRecord(path string) bool {
	_, ok := parseEntry(path)
	return ok
}

func (e entry) isImported() bool { return e.when == "" }

// compareEntries puts the imported past first, and the rest in the order of their commits' times.
func compareEntries(a, b entry) int {
	return cmp.Or(strings.Compare(a.when, b.when), cmp.Compare(a.number, b.number), strings.Compare(a.path, b.path))
}

// unsafeInName matches what a file's name cannot hold on every system: most punctuation, a dot at either
// end, and the first letter of a name that Windows reserves.
var (
	unsafeInName = lazy.Regexp(`[^\w.-]|^\.|\.$`)
	reserved     = lazy.Regexp(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

func escape(name string) string {
	percent := func(text string) string { return strings.ReplaceAll(fmt.Sprintf(" % X", text), " ", "%") }
	name = unsafeInName().ReplaceAllStringFunc(name, percent)
	if reserved().MatchString(name) {
		return percent(name[:1]) + name[1:]
	}
	return name
}

// checkName refuses the name of a machine or a commit that would not fit into a file's name.
func checkName(what, name string) error {
	const maxLength = 200
	if strings.TrimSpace(name) == "" || len(escape(name)) > maxLength {
		return &diag.Error{Cause: fmt.Sprintf("the %s %s is empty or too long for a file's name", what, diag.Quote(name)), Cure: "give it a short name"}
	}
	return nil
}
