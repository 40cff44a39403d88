package measure

import (
	"slices"
	"testing"
)

func TestWithoutTokens(t *testing.T) {
	tests := []struct {
		name          string
		environ, want []string
	}{
		{"by name", []string{"GITHUB_TOKEN=a", "INPUT_GITHUB-TOKEN=b", "input_token=c", "ACTIONS_RUNTIME_TOKEN=d", "HOME=/h"}, []string{"HOME=/h"}},
		{"by value", []string{"GH_TOKEN=abc", "GITHUB_TOKEN=abc\n", "PATH=/abc/bin"}, []string{"PATH=/abc/bin"}},
		{"inside a value", []string{"INPUT_TOKEN=ghs_0123456789", "REMOTE=https://x:ghs_0123456789@host"}, nil},
		{"an empty token matches nothing", []string{"GITHUB_TOKEN=", "EMPTY="}, []string{"EMPTY="}},
		{"the user's own", []string{"HF_TOKEN=a", "INPUT_TOKENS=128", "=C:=C:\\"}, []string{"HF_TOKEN=a", "INPUT_TOKENS=128", "=C:=C:\\"}},
	}
	for _, test := range tests {
		if got := withoutTokens(test.environ); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
