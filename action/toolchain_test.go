package action_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// fakeGo describes an installed Go. The test binary acts as one when it has Go's name.
type fakeGo struct {
	Version string // as `go version` prints it; a Go without one is broken
	Default string // GOTOOLCHAIN, unless the environment sets it
	Offline bool   // it cannot download another version
}

func goProgram() string {
	if runtime.GOOS == "windows" {
		return "go.exe"
	}
	return "go"
}

// linkSelf makes the test binary available at path. Windows lets few users make a symbolic link.
func linkSelf(path string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if runtime.GOOS != "windows" {
		return os.Symlink(self, path)
	}
	data, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o700)
}

// actAsGo behaves like the fakeGo that is described beside the program, in a module that needs Go 1.26.2.
// It notes each download in the job's output file.
func actAsGo() int {
	var fake fakeGo
	data, _ := os.ReadFile(filepath.Join(filepath.Dir(os.Args[0]), "fake.json"))
	if json.Unmarshal(data, &fake) != nil || fake.Version == "" {
		fmt.Fprintln(os.Stderr, "no version is set for this shim")
		return 1
	}
	setting := cmp.Or(os.Getenv("GOTOOLCHAIN"), fake.Default, "auto")
	if os.Args[1] == "env" {
		fmt.Println(setting)
		return 0
	}
	if setting != "local" {
		if fake.Offline {
			fmt.Fprintln(os.Stderr, "go: downloading go1.26.2\ngo: toolchain not available")
			return 1
		}
		fake.Version = setting
		if strings.HasSuffix(setting, "auto") {
			fake.Version = "go1.26.2"
		}
		_ = os.WriteFile(os.Getenv("GITHUB_OUTPUT"), []byte("downloaded\n"), 0o600)
	}
	if os.Args[1] == "version" {
		fmt.Printf("go version %s %s/%s\n", fake.Version, runtime.GOOS, runtime.GOARCH)
		return 0
	}
	fmt.Printf("%s built it, GOROOT=%q GOFLAGS=%q GOPROXY=%q\n", fake.Version, os.Getenv("GOROOT"), os.Getenv("GOFLAGS"), os.Getenv("GOPROXY"))
	if linkSelf(os.Args[slices.Index(os.Args, "-o")+1]) != nil {
		return 1
	}
	return 0
}

func (j *job) installGo(dir string, fake fakeGo) string {
	data, err := json.Marshal(fake)
	j.check(err)
	j.write(dir+"/fake.json", string(data))
	j.check(linkSelf(j.path(dir + "/" + goProgram())))
	return j.path(dir)
}

func goVersions(versions ...string) (fakes []fakeGo) {
	for _, version := range versions {
		fakes = append(fakes, fakeGo{Version: version})
	}
	return fakes
}

func TestChoosesAGoThatCanBuild(t *testing.T) {
	old := goVersions("go1.24.1")
	for name, test := range map[string]struct {
		path      []fakeGo
		cache     []string
		toolchain string   // the job's GOTOOLCHAIN
		env       []string // more of the job's environment
		want      string
		downloads bool
		fails     bool
	}{
		"the first that is new enough": {path: goVersions("go1.9.7", "go1.26.1", "go1.26.10", "go1.27.0"), cache: []string{"1.28.0"}, want: "go1.26.10 built"},
		"the cache's newest":           {path: old, cache: []string{"1.9.7", "1.26.2", "1.26.11"}, toolchain: "local", want: "go1.26.11 built"},
		"the cache before a download":  {path: old, cache: []string{"1.26.2"}, want: "go1.26.2 built"},
		"a pin on an old version":      {path: goVersions("go1.26.3"), toolchain: "go1.22.0", want: "go1.26.3 built"},
		"a broken go first":            {path: goVersions("", "unknown", "go1.26.3"), want: "go1.26.3 built"},
		"release candidates":           {path: goVersions("go1.26rc3", "go1.27rc1"), want: "go1.27rc1 built"},
		"development builds":           {path: goVersions("devel go1.26-0a1b Tue Jan 6", "go1.27-devel_0a1b Tue Jan 6"), want: "with Go 1.27 "},
		"a vendor's build":             {path: goVersions("go1.26.4-corp X:boringcrypto"), want: "with Go 1.26.4 "},
		"another Go's settings": {
			path: goVersions("go1.26.2"), env: []string{"GOROOT=/old", "GOFLAGS=-race -modcacherw", "GOPROXY=off"},
			want: `GOROOT="" GOFLAGS="-mod=readonly -modcacherw" GOPROXY="off"`,
		},

		"a download":                {path: goVersions("go1.20.14", "go1.21.0"), want: "go1.26.2 built", downloads: true},
		"a download above a pin":    {path: old, toolchain: "go1.24.3+auto", want: "go1.26.2 built", downloads: true},
		"a download of a later pin": {path: old, toolchain: "go1.26.5", want: "go1.26.5 built", downloads: true},

		"no go":                {want: "needs Go 1.26.2 or later", fails: true},
		"only a broken go":     {path: goVersions(""), want: "does not work: no version is set", fails: true},
		"local in the job":     {path: old, cache: []string{"1.25.0"}, toolchain: "local", want: "is Go 1.24.1, and GOTOOLCHAIN=local keeps it", fails: true},
		"local by default":     {path: []fakeGo{{Version: "go1.24.1", Default: "local"}}, want: "GOTOOLCHAIN=local keeps it", fails: true},
		"only an old pin":      {path: old, toolchain: "go1.25.0", want: "GOTOOLCHAIN=go1.25.0 keeps it", fails: true},
		"too old to switch":    {path: goVersions("go1.20.14"), toolchain: "auto", want: "is Go 1.20.14, and cannot switch", fails: true},
		"a download fails":     {path: []fakeGo{{Version: "go1.24.1", Offline: true}}, want: "go: toolchain not available", fails: true},
		"path without a match": {path: []fakeGo{{Version: "go1.24.1", Offline: true}}, toolchain: "path", want: "could not switch", fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t)
			j.write("the action/go.mod", "module fake\r\n\r\ngo 1.26.2\r\n")
			var path []string
			for i, fake := range test.path {
				path = append(path, j.installGo(fmt.Sprint("go ", i), fake))
			}
			for _, version := range test.cache {
				j.installGo("cache/go/"+version+"/x64/bin", fakeGo{Version: "go" + version})
			}
			status := 0
			if test.fails {
				status = 2
			}
			env := []string{"PATH=" + strings.Join(path, string(os.PathListSeparator)), "GOTOOLCHAIN=" + test.toolchain}
			log := j.launch(status, test.want, append(env, test.env...)...)
			if strings.Contains(log, "downloaded\n") != test.downloads {
				t.Errorf("a download was expected: %t, but the log is:\n%s", test.downloads, log)
			}
			if test.fails && !strings.Contains(log, `add actions/setup-go with go-version: "1.26"`) {
				t.Errorf("the error has no cure:\n%s", log)
			}
		})
	}
}
