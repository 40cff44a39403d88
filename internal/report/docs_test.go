package report

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

const (
	guidePage = "../../docs/guides/reports.md"
	jsonPage  = "../../docs/reference/json.md"
)

func readManual(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// The guide shows a report from its headline to the end of its first table.
func TestTheManualShowsRealOutput(t *testing.T) {
	const shownParagraphs = 4
	text := readManual(t, guidePage)
	paragraphs := strings.Split(rendered(t, renderers["txt"], introductory()), "\n\n")
	example := "```text\n" + strings.Join(paragraphs[:shownParagraphs], "\n\n") + "\n…\n```"
	if *update {
		text = regexp.MustCompile("(?s)```text\n.*?```").ReplaceAllLiteralString(text, example)
		if err := os.WriteFile(guidePage, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if !strings.Contains(text, example) {
		t.Errorf("%s has an old example; run with -update", guidePage)
	}
}

func TestTheManualHasEveryJSONField(t *testing.T) {
	text := readManual(t, jsonPage)
	var visit func(reflect.Type)
	visit = func(kind reflect.Type) {
		switch kind.Kind() {
		case reflect.Pointer, reflect.Slice:
			visit(kind.Elem())
		case reflect.Struct:
			for field := range kind.Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if name == "-" || !field.IsExported() {
					continue
				}
				if name != "" && !strings.Contains(text, "`"+name+"`") {
					t.Errorf("%s does not describe %s.%s (%q)", jsonPage, kind.Name(), field.Name, name)
				}
				visit(field.Type)
			}
		default:
		}
	}
	visit(reflect.TypeFor[result.Result]())
	visit(reflect.TypeFor[result.Inspection]())
}
