package atomicfile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

// leftover plants the file that a killed write to the target would leave, and returns its path.
func leftover(t *testing.T, target string) string {
	t.Helper()
	file, err := createTemp(target)
	must(t, err)
	must(t, file.Close())
	return file.Name()
}

func plant(t *testing.T, name string, age time.Duration) string {
	t.Helper()
	must(t, os.WriteFile(name, []byte("part"), 0o644))
	must(t, os.Chtimes(name, time.Time{}, time.Now().Add(-age)))
	return name
}

func wantExists(t *testing.T, want bool, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := os.Lstat(name); (err == nil) != want {
			t.Errorf("%s: exists is %t, want %t", name, err == nil, want)
		}
	}
}

func TestRemovesTheLeftoversOfItsTarget(t *testing.T) {
	for _, target := range []string{"b.json", "[a-z]{b,c}.json", strings.Repeat("n", 255)} {
		t.Chdir(t.TempDir())
		own := []string{leftover(t, target), leftover(t, target)}
		others := []string{leftover(t, "ab.json"), leftover(t, filepath.Join("below", target))}
		must(t, Write(target, []byte("new")))
		wantExists(t, false, own...)
		wantExists(t, true, others...)
	}
}

func TestRemovesLeftoversBesideTheTargetOfALink(t *testing.T) {
	t.Chdir(t.TempDir())
	name := leftover(t, "real/b.json")
	symlink(t, "real/b.json", "link")
	must(t, Write("link", nil))
	wantExists(t, false, name)
}

func TestRemovesOldLeftoversOfEarlierReleases(t *testing.T) {
	t.Chdir(t.TempDir())
	old, inUse := plant(t, ".optrace-gate-3w5e11264sgsf.tmp", time.Hour), plant(t, ".optrace-gate-1y2p0ij32e8e7.tmp", 0)
	must(t, Write("b.json", nil))
	wantExists(t, false, old)
	wantExists(t, true, inUse)
}

func TestKeepsWhatOnlyLooksLikeALeftover(t *testing.T) {
	t.Chdir(t.TempDir())
	dir, link := leftover(t, "b.json"), leftover(t, "b.json")
	kept := []string{dir, link}
	for _, name := range []string{dir + ".bak", dir[1:], ".optrace-gate.yml", ".optrace-gate-my-notes.tmp", ".b.json.tmp", ".b.json.lock"} {
		kept = append(kept, plant(t, name, time.Hour))
	}
	must(t, os.Remove(dir))
	must(t, os.Mkdir(dir, 0o777))
	must(t, os.Remove(link))
	symlink(t, ".optrace-gate.yml", link)
	must(t, Write("b.json", nil))
	wantExists(t, true, kept...)
}

func TestWritesWhereLeftoversCannotBeRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	name := leftover(t, "dir/b.json")
	if runtime.GOOS == "windows" { // an open file cannot be removed
		file, err := os.Open(name)
		must(t, err)
		defer file.Close()
	} else { // the directory cannot be listed, except by root
		must(t, os.Chmod("dir", 0o300))
		defer func() { must(t, os.Chmod("dir", 0o700)) }()
	}
	must(t, Write("dir/b.json", []byte("new")))
	wantContent(t, "dir/b.json", "new")
}

func TestConcurrentWritesAllSucceed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows may refuse to open a file while it is being replaced")
	}
	t.Chdir(t.TempDir())
	const size = 64 << 10
	var writers sync.WaitGroup
	for _, letter := range "abcdef" {
		writers.Go(func() {
			for range 20 {
				if err := Check("report"); err != nil {
					t.Error(err)
				}
				if err := Write("report", []byte(strings.Repeat(string(letter), size))); err != nil {
					t.Error(err)
				}
				if got, _ := os.ReadFile("report"); len(got) != size || strings.Count(string(got), string(got[0])) != size {
					t.Errorf("the file has %d bytes, or mixes two writes", len(got))
				}
			}
		})
	}
	writers.Wait()
	if held, _ := os.ReadDir("."); len(held) != 1 {
		t.Errorf("the directory holds %v", held)
	}
}
