package tflite_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
)

// In each of logcat's formats, the log reads as it does without prefixes, although another program's lines lie
// between its own.
func TestLogcatFormats(t *testing.T) {
	for name, format := range map[string]string{ // of the tag, the process and the text
		"threadtime":     "05-31 10:31:13.022 %5[2]d %5[2]d I %-8[1]s: %[3]s",
		"year and user":  "2025-05-31 10:31:13.022145 +0200 shell %5[2]d %5[2]d I %-8[1]s: %[3]s",
		"epoch":          "  1748680273.022 %5[2]d %5[2]d I %-8[1]s: %[3]s",
		"time":           "05-31 10:31:13.022 I/%-8[1]s(%5[2]d): %[3]s",
		"brief":          "I/%-8[1]s(%5[2]d): %[3]s",
		"tag":            "I/%-8[1]s: %[3]s",
		"process":        "I(%5[2]d) %[3]s  (%[1]s)",
		"thread":         "I(%5[2]d:%5[2]d) %[3]s",
		"long":           "[ 05-31 10:31:13.022 %5[2]d:%5[2]d I/%-8[1]s ]\n%[3]s\n",
		"old Studio":     "2020-05-31 10:31:13.022 %[2]d-%[2]d/org.example I/%[1]s: %[3]s",
		"Android Studio": "2025-05-31 10:31:13.022 %5[2]d-%-5[2]d %-23[1]s org.example    I  %[3]s",
		"in a CI job":    "2025-05-31T10:31:13.0221450Z I/%-8[1]s(%5[2]d): %[3]s",
	} {
		for _, fixture := range []string{"console.txt", "signature.txt", "litert.txt"} {
			_, data := parsetest.LoadFixture(t, "tflite/synthetic-"+fixture)
			log := "--------- beginning of main\n"
			for line := range strings.SplitSeq(string(data), "\n") {
				log += fmt.Sprintf(format+"\n", "tflite", 217, line) + fmt.Sprintf(format+"\n", "wifi", 90, "scan count=3")
			}
			if got, want := dump(t, log), dump(t, string(data)); got != want {
				t.Errorf("%s as %s: got\n%swant\n%s", fixture, name, got, want)
			}
		}
	}
}

func dump(t *testing.T, text string) string {
	t.Helper()
	runs, err := parsetest.ReadText(text, parse.Options{})
	if err != nil {
		t.Error(err)
	}
	return parsetest.Dump(t, runs, err)
}
