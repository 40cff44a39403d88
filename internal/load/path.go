package load

import (
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/progress"
)

// Path is pathspec.Path.
type Path = pathspec.Path

// Stdin is pathspec.Stdin.
const Stdin = pathspec.Stdin

// Paths is pathspec.Paths.
func Paths(names ...string) []Path { return pathspec.Paths(names...) }

// Missing is pathspec.Missing.
func Missing(paths []Path) bool { return pathspec.Missing(paths) }

// IsGlob is pathspec.IsGlob.
func IsGlob(name string) bool { return pathspec.IsGlob(name) }

// Progress is progress.Bytes.
type Progress = progress.Bytes
