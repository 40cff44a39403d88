package report

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestASavedReportRendersAsTheOriginal(t *testing.T) {
	for name, res := range examples() {
		saved := rendered(t, JSON, res)
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(saved)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{saved, "\ufeff" + saved, utf16} {
			loaded, err := Load(name, strings.NewReader(text))
			if err != nil {
				t.Fatal(err)
			}
			for format, write := range renderers {
				if rendered(t, write, loaded) != rendered(t, write, res) {
					t.Errorf("%s.%s changed after saving and loading", name, format)
				}
			}
		}
	}
}

func TestLoadRefuses(t *testing.T) {
	const head = `{"schema_version":1,"verdict":"pass",`
	const caseA, okRow = `{"name":"a","verdict":"pass"}`, `"kind":"total","status":"ok"`
	for text, want := range map[string]string{
		"":                                       "r.json:1: the report is not JSON",
		"{\n\n]":                                 "r.json:3: the report is not JSON",
		head + `"rows":[]} {}`:                   "not JSON",
		"[]":                                     "it is not a JSON object",
		"null":                                   "lacks a schema_version or a verdict",
		`{"schema_version":1,"format":"x"}`:      "lacks a schema_version or a verdict",
		`{"schema_version":2,"rows":7}`:          "schema version 2",
		`{"schema_version":1,"verdict":"fine"}`:  `unknown verdict "fine"`,
		`{"schema_version":1,"verdict":"error"}`: `must have an "error" field`,
		head + `"error":{}}`:                     `must have an "error" field`,
		head + `"rows":7}`:                       `"rows" has the wrong type`,
		head + `"rows":[null]}`:                  "row 1: it is null",
		head + `"rows":[{"kind":"<b>"}]}`:        `row 1: unknown kind "<b>"`,
		head + `"rows":[{"kind":"total"}]}`:      `row 1: unknown status ""`,
		head + `"cases":[null]}`:                 "case 1: it is null",
		head + `"cases":[{"verdict":"pass"}]}`:   "no name of its own",
		head + `"cases":[` + caseA + "," + caseA + "]}":                "case 2: it has no name of its own",
		head + `"cases":[{"name":"a"}]}`:                               `case 1: unknown verdict ""`,
		head + `"cases":[{"name":"a","verdict":"fail"}]}`:              "worse than that of the report",
		head + `"skipped":"x","cases":[` + caseA + "]}":                "nothing was compared",
		head + `"cases":[` + caseA + `],"rows":[{` + okRow + "}]}":     "row 1: it has no case",
		head + `"rows":[{"case":"b",` + okRow + "}]}":                  `row 1: unknown case "b"`,
		head + `"rows":[{"explained_by":"b",` + okRow + "}]}":          `unknown row "b"`,
		head + `"rows":[{"level":"warn",` + okRow + "}]}":              "milder than",
		head + `"findings":[{"level":"note","case":"b"}]}`:             `finding 1: unknown case "b"`,
		head + `"findings":[{"level":"x"}]}`:                           `finding 1: unknown level "x"`,
		head + `"findings":[{"level":"fail"}]}`:                        "milder than",
		head + `"rows":[` + strings.Repeat("{},", maxObjects) + "{}]}": "too large",
	} {
		if _, err := Load("r.json", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for name, res := range examples() {
		if name != "many" {
			f.Add(strings.Join(strings.Fields(rendered(f, JSON, res)), " "))
		}
	}
	f.Add(`{"schema_version":1,"verdict":"fail","baseline":{},"current":{"runs":-1},"account":{"total":1e308,"removed":-1e308},"evidence":{"detectable":1e308},` +
		`"rows":[{"kind":"total","status":"ok","level":"fail","over_budget":true,"change":1e308,"delta":1e-320,"unit":"us","current":{"mean":5e-324}},` +
		`{"kind":"operator","status":"added","level":"fail"},{"kind":"operator","status":"unsure","level":"fail","interval":[1],"budget":{}}]}`)
	// A reason whose sentence needs a name, which a saved report does not hold.
	f.Add(`{"schema_version":1,"verdict":"warn","rows":[{"kind":"operator","status":"regressed","level":"warn","reason":"instrumented"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		res, err := Load("fuzz", strings.NewReader(text))
		if err != nil {
			return
		}
		for _, write := range renderers {
			checkLog(t, rendered(t, write, res))
		}
		markdown := rendered(t, Markdown, res)
		if checkMarkdown(t, markdown); len(markdown) > commentLimit {
			t.Fatalf("%d bytes", len(markdown))
		}
	})
}
