package load

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse"
)

// isCompanion reports whether a file that failed to read merely lies beside the traces.
func isCompanion(e entry, err error) bool { return e.listed && errors.Is(err, parse.ErrNotATrace) }

// errDoubtful marks a listed file whose content does not tell a companion from a broken trace. It
// is empty or a stand-in, as a log or a model may be, or it is of no known format and does not read
// the way that the user named.
var errDoubtful = fmt.Errorf("perhaps: %w", parse.ErrNotATrace)

func doubtful(err error) error {
	if errors.Is(err, parse.ErrNotATrace) {
		return err
	}
	marked := *diag.AsError(err)
	marked.Err = errDoubtful
	return &marked
}

// namedLikeATrace settles a doubt by the extension: a usual one of traces, a run's number, or that
// of a file beside it that was read.
func (s *side) namedLikeATrace(e entry, beside []entry) bool {
	extension := func(e entry) string { return strings.ToLower(strings.Trim(filepath.Ext(e.Name), ".0123456789")) }
	return slices.Contains([]string{"", "json", "csv", "gz", "zst"}, extension(e)) ||
		slices.ContainsFunc(beside, func(other entry) bool { return extension(other) == extension(e) && s.find(other).err == nil })
}
