package parse

import (
	"errors"
	"path/filepath"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

// ErrCompanion marks a file that a profiler writes beside its trace. It wraps ErrNotATrace.
var ErrCompanion = source.ErrCompanion

// companionName matches the files that profilers write beside their traces, and that no reader recognises.
var companionName = lazy.Regexp(`^(?:` +
	// AMD
	`xrt\.ini|.*\.run_summary|(?:dpu|dd)_timestamp_info\.json|record_timer_(?:inference|subgraph|vaip).*\.json|original-(?:model|info)-signature\.txt|vitisai_ep_report\.json|` +
	// Qualcomm
	`.*_schematic\.bin|.*_qnn_htp_analysis_summary\.html|.*_htp\.json|execution_metadata\.yaml|` +
	// NVIDIA
	`.*\.(?:nsys-rep|qdrep|ncu-rep)|` +
	// Ascend
	`profiler_(?:info(?:_\d+)?|metadata)\.json|analysis\.db|ascend_pytorch_profiler(?:_\d+)?\.db|` +
	// OpenVINO
	`benchmark_report\.(?:csv|json)` +
	`)$`)

// IsExpected reports whether a file that gave the error is one that a profiler is known to write beside its trace.
func IsExpected(path string, err error) bool {
	return errors.Is(err, ErrCompanion) || errors.Is(err, ErrNotATrace) && companionName().MatchString(source.UnpackedName(filepath.Base(path)))
}
