package calibrate

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// rule is a proposed threshold for a case or a row. An empty selector is left out.
type rule struct {
	caseName, name string
	kind           trace.Scope
	threshold      float64
	noise          float64 // between runs, to give as the reason
}

// compiled returns the rule as package config would read it from its YAML.
func (r rule) compiled() compare.Rule {
	compiled := compare.Rule{Kind: r.kind, Threshold: &r.threshold}
	if r.caseName != "" {
		compiled.Case = regexp.MustCompile("(?s)" + strings.ReplaceAll(exactly(r.caseGlob()), `\?`, "."))
	}
	if r.name != "" {
		compiled.Names = []*regexp.Regexp{regexp.MustCompile(exactly(r.name))}
	}
	return compiled
}

func (r rule) yaml() string {
	var keys []string
	if r.caseName != "" {
		keys = append(keys, "case: "+quote(r.caseGlob()))
	}
	if strings.ContainsAny(r.name, "*?") {
		keys = append(keys, "regex: "+quote(exactly(r.name)))
	} else if r.name != "" {
		keys = append(keys, "match: "+quote(r.name))
	}
	if r.kind != "" {
		keys = append(keys, "kind: "+string(r.kind))
	}
	keys = append(keys, "threshold: "+number.Setting(r.threshold), "reason: varies by "+number.RoughPercent(r.noise)+" between runs")
	return "  - " + strings.Join(keys, "\n    ") + "\n"
}

// caseGlob is the narrowest glob for the case's name. A glob cannot escape a *.
func (r rule) caseGlob() string { return strings.ReplaceAll(r.caseName, "*", "?") }

// exactly is the regular expression for one name. It reads each byte that is not UTF-8 as
// U+FFFD, as matching does.
func exactly(name string) string { return "^" + regexp.QuoteMeta(string([]rune(name))) + "$" }

// quote writes a pattern in a form that is valid YAML and inert in a terminal or a log.
func quote(pattern string) string {
	return strings.ReplaceAll(strconv.Quote(string([]rune(pattern))), "##[", `#\x23[`)
}
