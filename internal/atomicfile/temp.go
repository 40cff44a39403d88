package atomicfile

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
)

// A temporary file is called .optrace-gate-TAG-RANDOM.tmp, where TAG identifies its target. The
// leading dot keeps it out of every directory and glob that is read for traces or reports.
var tempName = lazy.Regexp(`^\.optrace-gate-([0-9a-f]{16})-[0-9a-f]{16}\.tmp$`)

// Earlier releases put no tag in the name, and they fail if their file is removed. So such a file
// counts as a leftover only when it has not been written to for untaggedAge.
var untaggedName = lazy.Regexp(`^\.optrace-gate-[0-9a-z]{1,13}\.tmp$`)

const untaggedAge = time.Minute

// tag is a hash of the target's name. The name itself may be too long to add anything to.
func tag(target string) string {
	name := filepath.Base(target)
	if pathspec.IgnoresCase {
		name = strings.ToLower(name)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(name)))
}

// createTemp creates a temporary file in the target's directory. Unlike os.CreateTemp, it gives the
// file the permissions that the umask asks for.
func createTemp(target string) (*os.File, error) {
	dir := filepath.Dir(target)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	name := fmt.Sprintf(".optrace-gate-%s-%016x.tmp", tag(target), rand.Uint64())
	return os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// removeLeftovers removes the temporary files that killed writes to the target left behind. It
// ignores errors, because a leftover does not stand in the way of a write.
//
// It may also remove the file of a write that is still running, which then starts again: see
// replace. A lock could tell the two apart, but some file systems have no locks, and a file can be
// locked neither as it is created nor, on Windows, while it is renamed.
func removeLeftovers(target string) {
	dir, own := filepath.Dir(target), tag(target)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type().IsRegular() && isLeftover(entry, own) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func isLeftover(entry os.DirEntry, tag string) bool {
	if match := tempName().FindStringSubmatch(entry.Name()); match != nil {
		return match[1] == tag
	}
	if !untaggedName().MatchString(entry.Name()) {
		return false
	}
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > untaggedAge
}
