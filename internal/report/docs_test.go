package report

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

const manual = "../../docs/reports.md"

func readManual(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheManualShowsRealOutput(t *testing.T) {
	text := readManual(t)
	example := "```text\n" + rendered(t, renderers["txt"], introductory()) + "```"
	if *update {
		text = regexp.MustCompile("(?s)```text\n.*?```").ReplaceAllLiteralString(text, example)
		if err := os.WriteFile(manual, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if !strings.Contains(text, example) {
		t.Errorf("%s has an old example; run with -update", manual)
	}
}

func TestTheManualHasEveryJSONField(t *testing.T) {
	text := readManual(t)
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
					t.Errorf("%s does not describe %s.%s (%q)", manual, kind.Name(), field.Name, name)
				}
				visit(field.Type)
			}
		default:
		}
	}
	visit(reflect.TypeFor[result.Result]())
	visit(reflect.TypeFor[result.Inspection]())
}
