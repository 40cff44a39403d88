package qnn

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// BinaryLog is QNN's binary profiling log. It cannot be read, so the error says how to convert it.
var BinaryLog = source.Format{Sniff: sniffBinaryLog, Read: explainBinaryLog}

var (
	binaryLogStrings  = []string{"qnn-net-run", "OnnxRuntime", "(execute) time", "QnnGraph_execute"}
	binaryLogName     = lazy.Regexp(`^qnn-profiling-data.*\.log|_qnn\.log$`)
	pathWithoutQuotes = lazy.Regexp(`^[\w./\\:-]+$`)
)

// sniffBinaryLog recognises the log by its strings, its name or its layout. The log has no magic number
// and names its writer at its end, so the head of a long one may show only the layout: a length, then the
// offset of a FlatBuffer's root.
func sniffBinaryLog(in *source.Input) bool {
	if !in.Binary || len(in.Head) < 8 {
		return false
	}
	length, root := int64(binary.LittleEndian.Uint32(in.Head)), binary.LittleEndian.Uint32(in.Head[4:])
	laidOut := (root == 12 || root == 16) && length+4 >= int64(len(in.Head))
	marked := slices.ContainsFunc(binaryLogStrings, func(mark string) bool { return bytes.Contains(in.Head, []byte(mark)) })
	return laidOut || marked || binaryLogName().MatchString(filepath.Base(in.Path))
}

func explainBinaryLog(in *source.Input) ([]*trace.Run, error) {
	path := in.Path
	if !pathWithoutQuotes().MatchString(path) {
		path = `"` + strings.ReplaceAll(path, `"`, `\"`) + `"`
	}
	return nil, in.Companion("this is a binary QNN profiling log, which only Qualcomm's viewer can read",
		"run `qnn-profile-viewer --input_log "+path+" --output profile.csv` and give profile.csv "+
			"(for the LPAI backend add `--reader libQnnLpaiProfilingReader.so`)")
}
