package config

import (
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const example = `
threshold: 15%
total-threshold: 5
baseline: [a.json, b.json]
rules:
  - match: "/encoder/*/Softmax"
    threshold: 25%
  - type: Reshape
    ignore: true
    reason: too short to time
  - match: "RPC (execute) time"
    level: fail
  - kind: total
    budget: 12ms
  - {regex: "^Conv_[0-9]+$", min-share: 1%, min-delta: 2us, variance: off, variance-threshold: 3}
rename:
  /old/name: /new/name
findings:
  fallback: warn
  setup: off
`

func resolve(command Command, flags Flags, text string) (*Settings, error) {
	return Resolve(command, flags, &File{Name: "gate.yml", Data: []byte(text)})
}

func mustResolve(t *testing.T, command Command, flags Flags, text string) *Settings {
	t.Helper()
	s, err := resolve(command, flags, text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func TestDefaults(t *testing.T) {
	for _, text := range []string{"", "# nothing\n", "---\n", "rules:\n", "threshold: 10%\n---\n", "\uFEFFthreshold: 10\r\n"} {
		s := mustResolve(t, Judge, nil, text)
		equal(t, "policy", s.Policy, compare.DefaultPolicy())
		equal(t, "warmup", s.Warmup, trace.AutoWarmup)
	}
	s := mustResolve(t, Run, nil, "")
	equal(t, "paired, runs, max-runs", []any{s.Policy.Paired, s.Runs, s.MaxRuns}, []any{true, 6, 16})
}

func TestExample(t *testing.T) {
	p := mustResolve(t, Judge, nil, example).Policy
	equal(t, "thresholds", []float64{p.Threshold, *p.TotalThreshold}, []float64{0.15, 0.05})
	equal(t, "rename", p.Rename, map[string]string{"/old/name": "/new/name"})
	equal(t, "findings", p.Findings, map[result.FindingKind]result.Level{result.Fallback: result.Warn, result.OtherSetup: result.Off})
	equal(t, "first label", p.Rules[0].Label, `gate.yml:6 (match: "/encoder/*/Softmax")`)
	equal(t, "type", p.Rules[1].Type.MatchString("Reshape"), true)
	for i := range p.Rules {
		p.Rules[i].Label, p.Rules[i].Names, p.Rules[i].Type = "", nil, nil
	}
	equal(t, "rules", p.Rules, []compare.Rule{
		{Threshold: new(0.25)},
		{Ignore: new(true), Reason: "too short to time"},
		{Level: result.Fail},
		{Kind: trace.Total, Budget: &result.Budget{Limit: 12000, Unit: "us"}},
		{MinShare: new(0.01), MinDelta: new(2.0), Variance: result.Off, VarianceThreshold: new(3.0)},
	})
}

func TestCasesAndBlocks(t *testing.T) {
	p := mustResolve(t, Judge, nil, "cases: off\nrules:\n- {case: 1x128*, threshold: 5}\n- {kind: block, level: warn}").Policy
	equal(t, "label", p.Rules[0].Label, `gate.yml:3 (case: "1x128*")`)
	equal(t, "matches", []bool{p.Rules[0].Case.MatchString("1x128x192"), p.Rules[0].Case.MatchString("11x128")}, []bool{true, false})
	equal(t, "kind, off", []any{p.Rules[1].Kind, p.OneWorkload}, []any{trace.Block, true})
	equal(t, "the flag wins", mustResolve(t, Inspect, Flags{"cases": {"auto"}}, "cases: off").Policy.OneWorkload, false)
}

func TestUnitsOfTime(t *testing.T) {
	for text, want := range map[string]float64{"5": 5, "5usec": 5, "5\u00b5s": 5, "5\u03bcs": 5, "9ns": 0.009, "2 MS": 2e3, "1 second": 1e6} {
		equal(t, text, mustResolve(t, Judge, Flags{"min-delta": {text}}, "").Policy.MinDelta, want)
	}
	for _, text := range []string{"5/s", "5 m/s", "5m", "5 cycles"} {
		if _, err := resolve(Judge, Flags{"min-delta": {text}}, ""); err == nil {
			t.Errorf("%q was taken for a time", text)
		}
	}
	rules := mustResolve(t, Judge, nil, "rules: [{kind: total, budget: 12 msec}]").Policy.Rules
	equal(t, "budget", *rules[0].Budget, result.Budget{Limit: 12000, Unit: trace.Microseconds})
}

func TestFlagOverridesConfig(t *testing.T) {
	flags := Flags{"threshold": {"1", "10%"}, "baseline": {"c.json"}, "totals-only": {"false"}, "json": {""}}
	s := mustResolve(t, Judge, flags, example+"totals-only: true\njson: report.json\n")
	equal(t, "threshold", s.Policy.Threshold, 0.10)
	equal(t, "baseline", s.Baseline, []string{"c.json"})
	equal(t, "totals-only, json", []any{s.Policy.TotalsOnly, s.ReportFiles["json"]}, []any{false, ""})
	equal(t, "origins", []bool{s.FromConfig("threshold"), s.FromConfig("total-threshold"), s.Given("threshold"), s.Given("alpha")}, []bool{false, true, true, false})
}

func TestOtherCommandsKeysAreIgnored(t *testing.T) {
	s := mustResolve(t, Inspect, nil, "format: junit\njson: report.json\nruns: 8\nwarmup: 2\n")
	equal(t, "settings", []any{s.Format, s.ReportFiles["json"], s.Runs, s.Warmup}, []any{"text", "", 0, 2})
}

func TestRunsAndMaxRunsAdjustToEachOther(t *testing.T) {
	equal(t, "max-runs", mustResolve(t, Run, Flags{"runs": {"20"}}, "").MaxRuns, 20)
	equal(t, "runs", mustResolve(t, Run, Flags{"max-runs": {"4"}}, "").Runs, 4)
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"treshold: 5%":                         `gate.yml:1: unknown key "treshold"; did you mean "threshold"?`,
		"\nmin_share: 1":                       `gate.yml:2: unknown key "min_share"; did you mean "min-share"?`,
		"variance: wran":                       `gate.yml:1: variance "wran" is not a valid choice; did you mean "warn"?`,
		"threshold: .nan":                      `gate.yml:1: threshold ".nan" is not a percentage`,
		"threshold:":                           `gate.yml:1: threshold has no value`,
		"threshold: [1]":                       `gate.yml:1: threshold takes a single value`,
		"alpha: 0.1\nalpha: 0.2":               `gate.yml:2: "alpha" was already set on line 1`,
		"cases: of":                            `gate.yml:1: cases "of" is not a valid choice`,
		"rules:\n- {kind: block, budget: 1MB}": `gate.yml:2: this rule's rows are times, but its budget is in "bytes"`,
		"runs: 0":                              `gate.yml:1: runs "0" is not a count`,
		"baseline-ref: HEAD":                   `gate.yml:1: baseline-ref cannot be set in the config`,
		"iterations: 5":                        `gate.yml:1: iterations needs a numeric warmup`,
		"- threshold":                          `gate.yml:1: the config must be keys with values`,
		"alpha: 0.1\n\tpaired: true":           `gate.yml:2: this is not valid YAML`,
		"alpha: 0.1\n---\npaired: true":        `gate.yml:2: a second YAML document`,
		"rules:\n  match: a":                   `gate.yml:2: rules must be a list`,
		"rules:\n- threshold: 5":               `gate.yml:2: this rule selects no rows`,
		"rules:\n- match: a":                   `gate.yml:2: this rule sets nothing`,
		"rules:\n- match: a\n  ignor: true":    `gate.yml:3: unknown key "ignor" in a rule; did you mean "ignore"?`,
		"rules:\n- {regex: (, level: warn}":    `gate.yml:2: regex "(" is not a regular expression: missing closing )`,
		"rules:\n- {kind: op, level: warn}":    `gate.yml:2: kind "op" is not a valid choice`,
		"rules:\n- {kind: total, budget: 1m}":  `gate.yml:2: this rule's rows are times, but its budget is in "m"`,
		"\nrules:\n- match: *Softmax":          `gate.yml:3: this is not valid YAML`,
		"\tthreshold: 5":                       `gate.yml:1: this is not valid YAML`,
		"\n\nrules:\n  - match: a\n    level: warn\n   reason: b\nalpha: 0.1": `gate.yml:6: this is not valid YAML`,
		"alpha: 0.1\nmin-delta: 5\xb5s\n\n":                                   `gate.yml:2: this is not valid YAML: "invalid leading UTF-8 octet"; save the file as UTF-8`,
		`baseline: "C:\Users"`:                                                `gate.yml:1: this is not valid YAML: "did not find expected hexdecimal number"; put a value that has a backslash in single`,
		"\xff\xfe\n\x00\t\x00a\x00\n\x00\n\x00":                               `gate.yml:2: this is not valid YAML`,
		"rename:\n  a: c\n  b: c":                                             `gate.yml:3: rename of "b" gives the same name as that of "a"`,
		"findings:\n  falback: warn":                                          `gate.yml:2: unknown kind of finding "falback"; did you mean "fallback"?`,
		"findings:\n  fallback: error":                                        `gate.yml:2: fallback "error" is not a valid choice; use one of fail, warn, note, off`,
	} {
		_, err := resolve(Judge, nil, text)
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q gives\n%v\nwant only\n%s", text, err, want)
		}
	}
}

func TestAliasesCannotMultiplyTheWork(t *testing.T) {
	text := "rules:\n- &a {level: warn, regex: '" + strings.Repeat("a{1000}", 20) + "'}\n" + strings.Repeat("- *a\n", 9000)
	if _, err := resolve(Judge, nil, text); err == nil || !strings.Contains(err.Error(), "too large to compile") {
		t.Errorf("got %v", err)
	}
}

func TestAllMistakesAtOnce(t *testing.T) {
	s, err := resolve(Judge, Flags{"alpha": {"2"}, "json": {"r.json"}}, "treshold: 5\nwarmup: -1\nformat: json\n")
	if err == nil || strings.Count(err.Error(), "\n") != 2 {
		t.Errorf("want three mistakes, got %v", err)
	}
	equal(t, "the valid settings", []string{s.ReportFiles["json"], s.Format}, []string{"r.json", "json"})
}

func TestConfigWritesOnlyBelowTheWorkingDirectory(t *testing.T) {
	t.Chdir(t.TempDir())
	paths := map[string]bool{"report.md": true, "./out/report.md": true, "../report.md": false, "a/../../b": false, "/report.md": false, ".git/config": false, "GIT~1/config": false}
	if os.Symlink("..", "up") == nil {
		paths["up/report.md"] = false
	}
	for path, allowed := range paths {
		s, err := resolve(Judge, nil, "markdown: "+path)
		if (err == nil) != allowed || (s.ReportFiles["markdown"] == path) != allowed {
			t.Errorf("%s: got %q, %v", path, s.ReportFiles["markdown"], err)
		}
		mustResolve(t, Judge, Flags{"markdown": {path}}, "")
	}
}

func testReader[T any](t *testing.T, read reader[T], good map[string]T, bad ...string) {
	t.Helper()
	for text, want := range good {
		if got, err := read(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range append(bad, "", "NaN", "Inf", "+inf", "-1", "-5%", "1e999", "1,5", "1_0", "five") {
		if got, err := read(text); err == nil {
			t.Errorf("%q = %v; want an error", text, got)
		}
	}
}

func TestValues(t *testing.T) {
	testReader(t, percent, map[string]float64{"10%": 0.1, "10": 0.1, "0.5 %": 0.005, "0": 0, "2e2": 2}, "5us", "%", "5%%", "0x10")
	testReader(t, share, map[string]float64{"100%": 1}, "101")
	testReader(t, factor, map[string]float64{"2": 2, "1.5x": 1.5}, "0.5", "200%")
	testReader(t, probability, map[string]float64{"0.01": 0.01, "5%": 0.05}, "0", "1", "5")
	testReader(t, microseconds, map[string]float64{"0": 0, "5": 5, "5us": 5, "5 \u00b5s": 5, "5\u03bcs": 5, "1.5ms": 1500, "2s": 2e6, "500ns": 0.5}, "5%", "5m", "5 cycles")
	testReader(t, duration, map[string]time.Duration{"90": 90 * time.Second, "1h30m": 90 * time.Minute, "0": 0}, "-1s", "1d")
	testReader(t, frequency, map[string]float64{"1.25GHz": 1.25e9, "800 mhz": 8e8, "1e9": 1e9}, "1.25", "800", "0GHz", "1THz")
	testReader(t, count, map[string]int{"1": 1}, "0", "1.5")
	testReader(t, warmup, map[string]int{"0": 0, "auto": trace.AutoWarmup}, "1.5")
	testReader(t, budget, map[string]result.Budget{
		"12ms": {Limit: 12000, Unit: "us"}, "5e5 Cycles": {Limit: 5e5, Unit: "cycles"}, "20 toks/s": {Limit: 20, Unit: "toks/s"},
		"3events": {Limit: 3, Unit: "events"}, "7": {Limit: 7}, "5 MB/s": {Limit: 5, Unit: "MB/s"},
		"512MiB": {Limit: 512 << 20, Unit: "bytes"}, "1.5GiB": {Limit: 3 << 29, Unit: "bytes"}, "64 kib": {Limit: 65536, Unit: "bytes"},
		"100MB": {Limit: 1e8, Unit: "bytes"}, "4096 Bytes": {Limit: 4096, Unit: "bytes"}, "1e3B": {Limit: 1000, Unit: "bytes"},
	})
}

func TestGlob(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"/encoder/*/Softmax", "/encoder/layer.0/attention/Softmax", true},
		{"Softmax", "/encoder/Softmax", false},
		{"RPC (execute) time", "RPC (execute) time", true},
		{"a.b", "axb", false},
		{"mm[?]", "mm[3]", true},
		{"mm[0-9]", "mm3", false},
		{`a\*`, `a\b`, true},
		{"*", "two\nlines", true},
	} {
		pattern, err := glob(c.pattern)
		if err != nil || pattern.MatchString(c.name) != c.want {
			t.Errorf("%q on %q: want %v (%v)", c.pattern, c.name, c.want, err)
		}
	}
}

func TestEachCommandHasAFlagOnce(t *testing.T) {
	for command := Judge; command <= Comment; command <<= 1 {
		seen := map[string]bool{}
		for _, setting := range For(command) {
			if seen[setting.Name] {
				t.Errorf("command %d has --%s twice", command, setting.Name)
			}
			seen[setting.Name] = true
		}
	}
}

// FuzzConfig checks that any text gives either mistakes that name the file, or a usable policy.
func FuzzConfig(f *testing.F) {
	f.Add(example)
	f.Add("rules:\n- &a {match: x, budget: 5 cycles}\n- *a\nwarmup: 1\niterations: 2\nclock: 1GHz\ntimeout: 1m\nhtml: a/b\n")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := resolve(Run, nil, text)
		if err != nil {
			if diag.AsError(err).File != "gate.yml" {
				t.Errorf("no place in %v", err)
			}
			return
		}
		p := s.Policy
		for _, v := range []float64{p.Threshold, p.MinShare, p.MinDelta, p.NewThreshold, p.VarianceThreshold, p.Alpha, s.Clock} {
			if !(v >= 0) || math.IsInf(v, 0) {
				t.Errorf("accepted %v", v)
			}
		}
	})
}
