package docs_test

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	repository = os.DirFS("..")

	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// prose returns a page without its code blocks, where a comment can look like a heading.
func prose(t *testing.T, page string) string {
	t.Helper()
	text, err := fs.ReadFile(repository, page)
	if err != nil {
		t.Fatal(err)
	}
	return codeBlock.ReplaceAllString(string(text), "")
}

// anchors returns the fragments that GitHub gives to a page's headings.
func anchors(text string) (fragments []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		fragments = append(fragments, strings.ReplaceAll(words, " ", "-"))
	}
	return fragments
}

func checkLinks(t *testing.T, page string) {
	t.Helper()
	for _, match := range link.FindAllStringSubmatch(prose(t, page), -1) {
		address, err := url.Parse(match[1])
		if err != nil {
			t.Errorf("%s: %v", page, err)
			continue
		}
		if address.IsAbs() {
			continue
		}
		target := page
		if address.Path != "" {
			target = path.Join(path.Dir(page), address.Path)
		}
		if _, err := fs.Stat(repository, target); err != nil {
			t.Errorf("%s links to %s, which does not exist", page, address)
		} else if address.Fragment != "" && !slices.Contains(anchors(prose(t, target)), address.Fragment) {
			t.Errorf("%s links to %s, which has no such heading", page, address)
		}
	}
}

func TestRelativeLinksResolve(t *testing.T) {
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", ".venv", "node_modules", "testdata"}, entry.Name()):
			return fs.SkipDir
		case path.Ext(name) == ".md":
			checkLinks(t, name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
