package record

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestWeightFilesAreFoundAnywhereInAModel(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	entry := func(name string) string { return locationKey + string(rune(len(name))) + name }
	want := []string{write("a.bin", ""), write("b.bin", "")}
	entries := entry("a.bin") + entry("missing") + entry("../a.bin") + locationKey + "\xff\x7f" + entry("a.bin") + entry("b.bin") + locationKey
	for _, before := range []int{0, 1<<20 - 14, 1<<20 - 5, 3 << 20} { // some lie across the end of the buffer
		if got := WeightFiles(write("model.onnx", strings.Repeat("x", before)+entries)); !slices.Equal(got, want) {
			t.Errorf("after %d bytes: got %v, want %v", before, got, want)
		}
	}
}
