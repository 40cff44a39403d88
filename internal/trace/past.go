package trace

import "strings"

// IsCommitHash reports whether a name is the full hash of a git commit.
func IsCommitHash(name string) bool {
	return len(name) >= 40 && strings.Trim(name, "0123456789abcdef") == ""
}
