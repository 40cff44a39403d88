package config

import (
	"os"
	"path/filepath"
	"strings"
)

// isSafeToWrite reports whether path is an ordinary, visible file below the working directory. A
// pull request can supply both the config and a link, and neither must be able to direct a report
// into .git, a workflow or the runner's own files.
func isSafeToWrite(path string) bool {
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

// isLink reports whether path is neither a plain file nor a directory. That covers symbolic links
// and Windows junctions, which have the mode of an irregular file.
func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}
