package load

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// isCompanion reports whether a file that could not be read is a companion: it was found in a
// directory or by a glob and is not a trace, or another file of the side holds its run.
func isCompanion(e pathspec.Entry, err error) bool {
	return e.Listed && errors.Is(err, parse.ErrNotATrace) || errors.Is(err, errRedundant)
}

// errRedundant marks a file whose run is read from another.
var errRedundant = fmt.Errorf("redundant: %w", parse.ErrCompanion)

// errAmbiguous marks a listed file that could be either a companion or a broken trace, going by its
// content. There are two cases. The file is empty, undecodable or a placeholder such as a Git LFS
// pointer, as a log or a model may be. Or it has no known format, and does not fit --input-format or
// --columns.
var errAmbiguous = fmt.Errorf("perhaps: %w", parse.ErrNotATrace)

// markAmbiguous keeps the message of err, and makes it match errAmbiguous.
func markAmbiguous(err error) error {
	if errors.Is(err, parse.ErrNotATrace) {
		return err
	}
	marked := *diag.AsError(err)
	marked.Err = errAmbiguous
	return &marked
}

// namedLikeATrace decides by its extension that an ambiguous file is a broken trace. The extension
// must be missing, a number, a usual one for traces, or that of a readable trace beside the file.
func (s *side) namedLikeATrace(e pathspec.Entry, beside []pathspec.Entry) bool {
	extension := func(e pathspec.Entry) string {
		return strings.ToLower(strings.Trim(filepath.Ext(e.Name), ".0123456789"))
	}
	return slices.Contains([]string{"", "json", "csv", "gz", "zst"}, extension(e)) ||
		slices.ContainsFunc(beside, func(other pathspec.Entry) bool { return extension(other) == extension(e) && s.find(other).err == nil })
}

// skipRedundant marks as companions the files whose run another of them holds, such as a
// profiler's list of launches beside its summary of them. It returns the files that are still to be read.
func skipRedundant(files []*file) []*file {
	directory := func(f *file) string { return filepath.Dir(f.OnDisk()) }
	baseName := func(f *file) string { return filepath.Base(f.OnDisk()) }
	for _, beside := range slice.GroupBy(slice.Where(files, (*file).IsRegular), directory) {
		better := parse.Redundant(slice.Map(beside, baseName), func(name string) (io.ReadCloser, error) {
			return os.Open(filepath.Join(directory(beside[0]), name))
		})
		for _, f := range beside {
			if name, ok := better[baseName(f)]; ok {
				f.err = &diag.Error{File: f.Name, Cause: "its run is read from " + name, Cure: "give only one of the two", Err: errRedundant}
			}
		}
	}
	return slice.Where(files, func(f *file) bool { return f.err == nil })
}
