package config

import (
	"os"
	"path/filepath"
	"strings"
)

// confined reports whether writing to path stays among the ordinary files of the working
// directory. A config may come with a pull request, and so may a link: neither gets to aim a
// report at .git, at a workflow or at the runner's own files.
func confined(path string) bool {
	if cwd, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if !strings.HasPrefix(path, cwd+string(filepath.Separator)) {
			return false
		}
		path = path[len(cwd)+1:]
	}
	if !filepath.IsLocal(path) {
		return false
	}
	walked := ""
	for part := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		if part != "." && strings.HasPrefix(part, ".") || strings.Contains(part, "~") { // GIT~1 is .git on Windows
			return false
		}
		if walked = filepath.Join(walked, part); isLink(walked) {
			return false
		}
	}
	return true
}

// isLink also holds for a Windows junction, which has the mode of an irregular file.
func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}
