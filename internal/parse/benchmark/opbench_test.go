package benchmark

import (
	"slices"
	"testing"
)

func TestOpbenchConfig(t *testing.T) {
	want := []opbenchSetting{{"size", "(2, 3)"}, {"device", "cuda:0"}}
	for _, text := range []string{"size: (2, 3), device: cuda:0", "{'size': (2, 3), 'device': 'cuda:0'}", `{"size":(2, 3),"device":"cuda:0"}`} {
		if got := opbenchConfig(text); !slices.Equal(got, want) {
			t.Errorf("opbenchConfig(%q) = %v", text, got)
		}
	}
}
