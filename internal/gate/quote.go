package gate

import (
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/optrace-gate/optrace-gate/internal/pathspec"
)

// quotePath quotes a path for a shell. It uses forward slashes, as the command may be pasted on
// another system.
func quotePath(path string) string {
	if path != pathspec.Stdin && strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return quote(filepath.ToSlash(path), runtime.GOOS)
}

// quote makes text one literal shell word. Where possible, the result works in sh, cmd and
// PowerShell; otherwise it is for the usual shell of goos.
func quote(text, goos string) string {
	plain := func(r rune) bool {
		return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) || strings.ContainsRune("_-./:+", r)
	}
	switch {
	case text != "" && strings.TrimFunc(text, plain) == "":
		return text
	case !strings.ContainsAny(text, "\"$`\\!%“”„"):
		return `"` + text + `"`
	case goos == "windows": // PowerShell also treats typographic quotes as quotes
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
