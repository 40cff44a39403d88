package pathspec

import (
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
)

// IgnoresCase is true where names that differ only in letter case usually mean the same file.
const IgnoresCase = runtime.GOOS == "windows" || runtime.GOOS == "darwin"

// globIgnoresCase follows the platform's shells, which on macOS do tell cases apart.
const globIgnoresCase = runtime.GOOS == "windows"

// IsGlob reports whether a PATH has glob characters. If a file has that exact name, the PATH means
// the file instead.
func IsGlob(name string) bool { return strings.ContainsAny(name, "*?[{") }

// IsHidden reports whether a base name starts with a dot, on Windows too. A hidden file is selected
// only by a PATH that spells out the dot, so temporary files and locks are never read by accident.
func IsHidden(base string) bool { return strings.HasPrefix(base, ".") && base != "." }

// IsReadme reports whether a base name is that of a README. Like a hidden .gitkeep, a README is
// often committed only to keep an otherwise empty directory in git.
func IsReadme(base string) bool { return strings.HasPrefix(base, "README") }

// Split divides a glob into the longest leading directory that exists and the pattern below it,
// which has forward slashes. The directory is taken literally, so its name may have brackets, as
// in "build [arm64]", and it may be the root of a drive or a share.
func Split(glob string, isDir func(dir string) bool) (dir, pattern string) {
	for dir = filepath.Clean(glob); filepath.Dir(dir) != dir; {
		dir, pattern = filepath.Dir(dir), path.Join(filepath.Base(dir), pattern)
		if isDir(dir) {
			break
		}
	}
	return dir, pattern
}

// Selects reports whether a pattern matches a file, or a directory above it with nothing hidden in
// between. The name has forward slashes, and starts from the same directory as the pattern.
func Selects(pattern, name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if match(pattern, name) && !wildcardMatchesHidden(pattern, name) {
			return true
		}
		if IsHidden(path.Base(name)) {
			break
		}
	}
	return false
}

// MaySelectBelow reports whether a pattern could select something below a name whose content is
// unknown, such as a submodule. It compares only the first element of each.
func MaySelectBelow(pattern, name string) bool {
	pattern, _, _ = strings.Cut(pattern, "/")
	name, _, _ = strings.Cut(name, "/")
	return Selects(pattern, name)
}

func match(pattern, name string) bool {
	if globIgnoresCase {
		pattern, name = strings.ToLower(pattern), strings.ToLower(name)
	}
	return doublestar.MatchUnvalidated(pattern, name)
}

// hiddenAlternative finds braces that ask for hidden names beside others, as in "{*,.*}.csv".
var hiddenAlternative = lazy.Regexp(`(^|/)\{([^}]*,)?\.`)

// wildcardMatchesHidden reports whether the pattern matches a hidden element of the name without
// spelling out its dot. That is the case if it still matches with another character in that place.
func wildcardMatchesHidden(pattern, name string) bool {
	if hiddenAlternative().MatchString(pattern) {
		return false
	}
	at := 0
	for element := range strings.SplitSeq(name, "/") {
		if IsHidden(element) && match(pattern, name[:at]+"\x00"+name[at+1:]) {
			return true
		}
		at += len(element) + len("/")
	}
	return false
}
