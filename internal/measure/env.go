package measure

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// OutVariable names the directory into which a command writes its trace.
const OutVariable = "OPTRACE_OUT"

// withOwnDirectory adds this program's directory to PATH, so that a command can be `optrace-gate record`.
// The directory goes last, since it may hold other programs, such as another Python.
func withOwnDirectory(environ []string) []string {
	self, err := os.Executable()
	for i, entry := range environ {
		if name, _, _ := strings.Cut(entry, "="); err == nil && strings.EqualFold(name, "PATH") {
			environ[i] += string(filepath.ListSeparator) + filepath.Dir(self)
		}
	}
	return environ
}

// withoutTokens removes a workflow's tokens from the environment, and every variable whose value
// contains one. The current command runs a pull request's code, which must not get them.
func withoutTokens(environ []string) []string {
	var tokens []string
	for _, entry := range environ {
		if name, value, _ := strings.Cut(entry, "="); isTokenName(name) && strings.TrimSpace(value) != "" {
			tokens = append(tokens, strings.TrimSpace(value))
		}
	}
	return slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return isTokenName(name) || slices.ContainsFunc(tokens, func(token string) bool { return containsToken(value, token) })
	})
}

// isTokenName matches GITHUB_TOKEN, an Action's token inputs, and the runner's own tokens, which an
// Action is given and a plain step is not. It ignores letter case, as Windows does.
func isTokenName(name string) bool {
	name = strings.ToUpper(name)
	return name == "GITHUB_TOKEN" ||
		strings.HasSuffix(name, "TOKEN") && (strings.HasPrefix(name, "INPUT_") || strings.HasPrefix(name, "ACTIONS_"))
}

// containsToken reports whether a value is the token or contains it, as a URL or a header may. A
// short placeholder token must match the whole value, since PATH could contain it by chance.
func containsToken(value, token string) bool {
	const distinctive = 12
	return strings.TrimSpace(value) == token || len(token) >= distinctive && strings.Contains(value, token)
}
