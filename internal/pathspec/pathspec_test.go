package pathspec

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// tree creates empty files, and returns the directory that holds them.
func tree(t *testing.T, names ...string) string {
	t.Helper()
	files := fstest.MapFS{}
	for _, name := range names {
		files[name] = &fstest.MapFile{}
	}
	root := t.TempDir()
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestNaturalOrder(t *testing.T) {
	want := []string{"1", "a", "a-1/z", "a-02/a", "a-2/a", "a-2/b", "a-10/a", "a-99999999999999999999998", "a-99999999999999999999999", "a-b", "b"}
	for i, a := range want {
		for j, b := range want {
			if got := NaturalOrder(a, b); (got < 0) != (i < j) || (got == 0) != (i == j) {
				t.Errorf("NaturalOrder(%q, %q) = %d", a, b, got)
			}
		}
	}
}

func TestMissing(t *testing.T) {
	root := tree(t, "here", "empty/.gitkeep")
	for names, want := range map[string]bool{"gone": true, "gone/*.json": true, "empty": true, "gone empty": true, "gone here": false, "-": false, "[": false} {
		paths := Paths(strings.Fields(names)...)
		for i := range paths {
			paths[i].Root = root
		}
		if got := Missing(paths); got != want {
			t.Errorf("Missing(%s) = %v", names, got)
		}
	}
}

// A glob must select the same files from a list of names, as in a commit, as it does on disk.
func TestAGlobSelectsTheSameByNameAsOnDisk(t *testing.T) {
	files := []string{".cache/1.csv", "a/.1.csv", "a/.old/1.csv", "a/1.csv", "a/2.txt", "b/1.csv", "build[arm64]/1.csv"}
	root := tree(t, files...)
	isDir := func(dir string) bool {
		return slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(file, dir+"/") })
	}
	for glob, want := range map[string]string{
		"a/*":            "a/1.csv a/2.txt",
		"a/?1.csv":       "",
		"a/[!x]1.csv":    "",
		"a/.*":           "a/.1.csv a/.old/1.csv",
		"a/{*,.*}.csv":   "a/.1.csv a/1.csv",
		"a/*{.csv,.txt}": "a/1.csv a/2.txt",
		"a/**":           "a/1.csv a/2.txt",
		"**/1.csv":       "a/1.csv b/1.csv build[arm64]/1.csv",
		"**/.old/*":      "a/.old/1.csv",
		".cache/*":       ".cache/1.csv",
		"{a/.old,b}/*":   "a/.old/1.csv b/1.csv",
		"?":              "a/1.csv a/2.txt b/1.csv",
		"build[arm64]/*": "build[arm64]/1.csv",
	} {
		var onDisk, byName []string
		entries, _ := Path{Name: glob, Root: root}.Expand()
		for _, e := range entries {
			if !e.IsDir() {
				onDisk = append(onDisk, filepath.ToSlash(e.Name))
			}
		}
		dir, pattern := Split(glob, isDir)
		for _, file := range files {
			if rest, ok := strings.CutPrefix(file, filepath.ToSlash(dir)+"/"); (ok || dir == ".") && Selects(pattern, rest) {
				byName = append(byName, file)
			}
		}
		if want := strings.Fields(want); !slices.Equal(onDisk, want) || !slices.Equal(byName, want) {
			t.Errorf("%s: got %v on disk and %v by name, want %v", glob, onDisk, byName, want)
		}
	}
}
