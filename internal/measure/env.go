package measure

import (
	"slices"
	"strings"
)

// outVariable names the directory into which a command writes its trace.
const outVariable = "OPTRACE_OUT"

// withoutTokens returns the environment less the tokens of a workflow and every variable that
// repeats one. The current command runs a pull request's code, which has no use for them.
func withoutTokens(environ []string) []string {
	var tokens []string
	for _, entry := range environ {
		if name, value, _ := strings.Cut(entry, "="); namesToken(name) && strings.TrimSpace(value) != "" {
			tokens = append(tokens, strings.TrimSpace(value))
		}
	}
	return slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return namesToken(name) || slices.ContainsFunc(tokens, func(token string) bool { return repeats(value, token) })
	})
}

// namesToken matches the comment's token, an Action's token inputs, and the runner's own tokens,
// which an Action is given and a plain step is not. Windows ignores the case of names.
func namesToken(name string) bool {
	name = strings.ToUpper(name)
	return name == "GITHUB_TOKEN" ||
		strings.HasSuffix(name, "TOKEN") && (strings.HasPrefix(name, "INPUT_") || strings.HasPrefix(name, "ACTIONS_"))
}

// repeats also finds a token inside a URL or a header, unless it is a placeholder so short that
// PATH could hold it by chance.
func repeats(value, token string) bool {
	const distinctive = 12
	return strings.TrimSpace(value) == token || len(token) >= distinctive && strings.Contains(value, token)
}
