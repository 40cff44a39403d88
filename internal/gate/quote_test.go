package gate

import (
	"os/exec"
	"runtime"
	"testing"
)

func TestQuote(t *testing.T) {
	for text, want := range map[string][2]string{
		"out/run-1.csv":   {`out/run-1.csv`, `out/run-1.csv`},
		"my traces/*.csv": {`"my traces/*.csv"`, `"my traces/*.csv"`},
		"name=a,time=b":   {`"name=a,time=b"`, `"name=a,time=b"`},
		"it's $HOME":      {`'it'\''s $HOME'`, `'it''s $HOME'`},
		"":                {`""`, `""`},
	} {
		if got := [2]string{quote(text, "linux"), quote(text, "windows")}; got != want {
			t.Errorf("quote(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestQuotedTextSurvivesTheShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	for _, text := range []string{"a b", "~", "#x", "a;b", "`echo x`", "$(echo x)", `a\b`, `"'`, "*", "é!"} {
		if got, err := exec.Command("sh", "-c", "printf %s "+quote(text, "linux")).Output(); err != nil || string(got) != text {
			t.Errorf("%q became %q (%v)", text, got, err)
		}
	}
}
