package parse

import (
	"os"
	"strings"
	"testing"
)

func TestEveryFormatIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/formats.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range Names() {
		if !strings.Contains(string(page), "| `"+name+"` |") {
			t.Errorf("docs/reference/formats.md has no row for %s", name)
		}
	}
}
