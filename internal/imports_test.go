// Package internal has only the test that holds the direction of imports. docs/architecture.md
// explains the layers.
package internal

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/optrace-gate/optrace-gate/internal/"

// basics import nothing of ours, and every other package may import them.
var basics = strings.Fields("trace diag number stat safe clip slice lazy parallel shortname")

// readerLayers are the packages that readers share, lowest first. Each may import those before it.
// Every other package in parse/ is a family of formats, which may import only these.
var readerLayers = strings.Fields(`parse/classify parse/source parse/textscan parse/units parse/opname parse/jsonscan
	parse/table parse/events parse/summary parse/capture parse/sheet`)

// mayImport lists what each remaining package may import besides the basics, in the order of the
// data's flow. A name that ends in / stands for the packages below it.
var mayImport = []struct{ name, imports string }{
	{"validate", ""},
	{"cases", "validate"},
	{"pathspec", ""},
	{"progress", ""},
	{"gctune", ""},
	{"atomicfile", "pathspec"},
	{"console", "atomicfile"},
	{"parse", "validate parse/"},
	{"parse/parsetest", "parse"},
	{"result", ""},
	{"compare/textindex", ""},
	{"compare/match", ""},
	{"compare/estimate", "result"},
	{"compare/graphdiff", "result compare/match"},
	{"compare", "validate cases result compare/"},
	{"calibrate", "cases result compare"},
	{"baseline", "validate cases atomicfile parse/classify"},
	{"history/importer", "parse/source parse/textscan parse/units parse/jsonscan parse/table"},
	{"load", "validate cases pathspec progress parse baseline"},
	{"tail", ""},
	{"measure", "validate cases progress tail"},
	{"machine", ""},
	{"record/feed", ""},
	{"record", "progress atomicfile tail machine parse parse/onnxruntime record/feed"},
	{"record/recordtest", ""},
	{"starter", ""},
	{"report", "result"},
	{"report/html", "result report"},
	{"output", "result report report/html"},
	{"config", "parse parse/units result compare output record/feed"}, // the settings follow from the lists of formats, findings and reports
	{"gitref", "pathspec atomicfile result"},
	{"history/level", ""},
	{"history", "cases result compare compare/match baseline atomicfile parse/classify gitref history/"},
	{"github", "pathspec result report gitref"},
	{"github/githubtest", ""},
	{"gate", "pathspec progress atomicfile console parse cases result compare calibrate baseline load measure report output config gitref github machine history history/importer record record/feed starter"},
	{"../cmd/optrace-gate", "gctune console config gate"},
}

// allowedFor returns what a package may import, and false if no rule covers the package.
func allowedFor(name string) ([]string, bool) {
	if slices.Contains(basics, name) {
		return nil, true
	}
	for _, rule := range mayImport {
		if rule.name == name {
			return slices.Concat(basics, strings.Fields(rule.imports)), true
		}
	}
	if i := slices.Index(readerLayers, name); i >= 0 {
		return slices.Concat(basics, readerLayers[:i]), true
	}
	return slices.Concat(basics, readerLayers), strings.HasPrefix(name, "parse/")
}

// forEachPackage calls check with each product package and its imports on any system, without its tests'.
func forEachPackage(t *testing.T, check func(name string, imports []string)) {
	context := build.Default
	context.UseAllFiles = true
	for _, root := range []string{".", "../cmd"} {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			if pkg, _ := context.ImportDir(path, 0); len(pkg.GoFiles)+len(pkg.CgoFiles) > 0 {
				check(filepath.ToSlash(path), pkg.Imports)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	seen := 0
	forEachPackage(t, func(name string, imports []string) {
		seen++
		allowed, known := allowedFor(name)
		if !known {
			t.Errorf("%s is a new package; give it a line in mayImport", name)
			return
		}
		for _, path := range imports {
			ours, isOurs := strings.CutPrefix(path, module)
			covers := func(rule string) bool {
				return rule == ours || strings.HasSuffix(rule, "/") && strings.HasPrefix(ours, rule)
			}
			if isOurs && !slices.ContainsFunc(allowed, covers) || path == "C" {
				t.Errorf("%s must not import %s", name, ours)
			}
		}
	})
	if want := len(basics) + len(readerLayers) + len(mayImport); seen < want {
		t.Errorf("found %d packages, but the rules name %d", seen, want)
	}
}
