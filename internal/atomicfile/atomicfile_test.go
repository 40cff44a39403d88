package atomicfile

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func symlink(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skipf("no symbolic links here: %v", err)
	}
}

func TestCreatesDirectoriesAndLeavesNoTemporaryFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("a/b/report", []byte("first")))
	must(t, Write("a/b/report", []byte("second")))
	wantContent(t, "a/b/report", "second")
	if held, _ := os.ReadDir("a/b"); len(held) != 1 {
		t.Errorf("the directory holds %v", held)
	}
}

func TestReplacesRatherThanRewrites(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("report", []byte("old"), 0o644))
	must(t, os.Link("report", "witness"))
	must(t, Write("report", []byte("new")))
	wantContent(t, "witness", "old")
}

func TestKeepsPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("report", nil, 0o600))
	must(t, Write("report", []byte("new")))
	if info, _ := os.Stat("report"); info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v, want 0600", info.Mode())
	}
}

func TestRefusesAReadOnlyFile(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write any file")
	}
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("report", []byte("old"), 0o444))
	if Write("report", []byte("new")) == nil {
		t.Error("no error")
	}
	wantContent(t, "report", "old")
}

func TestFollowsLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("deep/inner", 0o777))
	symlink(t, "../target", "deep/dangling")
	symlink(t, "deep/dangling", "link")
	must(t, Write("link", []byte("new")))
	wantContent(t, "target", "new")
	if _, err := os.Readlink("link"); err != nil {
		t.Errorf("the link was replaced: %v", err)
	}
	if runtime.GOOS != "windows" { // Windows cleans a path before it follows links
		symlink(t, "deep/inner", "shortcut")
		must(t, Write("shortcut/../beside", []byte("new")))
		wantContent(t, "deep/beside", "new")
	}
}

func TestRefusesAPathThatCannotBeAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("dir", 0o777))
	must(t, os.WriteFile("file", []byte("old"), 0o644))
	symlink(t, "loop", "loop")
	for _, path := range []string{"", "dir", "new/", "file/below", "loop"} {
		if Write(path, nil) == nil {
			t.Errorf("%q: no error", path)
		}
	}
	wantContent(t, "file", "old")
}

func TestAppendsToAnOpenFile(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux's /dev/fd")
	}
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	_, err = log.WriteString("before ")
	must(t, err)
	must(t, Write("/dev/fd/"+strconv.Itoa(int(log.Fd())), []byte("report")))
	wantContent(t, log.Name(), "before report")
}
