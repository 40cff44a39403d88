package parse

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var (
	qnnLogMarks = []string{"qnn-net-run", "OnnxRuntime", "(execute) time", "QnnGraph_execute"}
	qnnLogName  = newPattern(`^qnn-profiling-data.*\.log|_qnn\.log$`)
	plainPath   = newPattern(`^[\w./\\:-]+$`)
)

// sniffQNNLog knows the binary log by its strings. The log has no magic number and names its
// writer at its end, so one that is longer than the head may have only its layout to show: a
// length, then the offset of a FlatBuffer's root.
func sniffQNNLog(in *input) bool {
	if !in.binary || len(in.head) < 8 {
		return false
	}
	length, root := int64(binary.LittleEndian.Uint32(in.head)), binary.LittleEndian.Uint32(in.head[4:])
	laidOut := (root == 12 || root == 16) && length+4 >= int64(len(in.head))
	marked := slices.ContainsFunc(qnnLogMarks, func(mark string) bool { return bytes.Contains(in.head, []byte(mark)) })
	return laidOut || marked || qnnLogName().MatchString(filepath.Base(in.path))
}

func explainQNNLog(in *input) ([]*trace.Run, error) {
	path := in.path
	if !plainPath().MatchString(path) {
		path = `"` + strings.ReplaceAll(path, `"`, `\"`) + `"`
	}
	return nil, in.notATrace("this is a binary QNN profiling log, which only Qualcomm's viewer can read",
		"run `qnn-profile-viewer --input_log "+path+" --output profile.csv` and give profile.csv "+
			"(for the LPAI backend add `--reader libQnnLpaiProfilingReader.so`)")
}
