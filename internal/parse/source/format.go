package source

import (
	"io"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Options are the user's choices about reading.
type Options struct {
	Format      string // a Format's name; empty to detect
	Columns     string // the --columns value, such as "name=Layer,time=Elapsed,unit=ms"
	Independent bool   // a plain table's rows are separate benchmarks
	// Beside opens a file that lies beside the input, by its base name. It is nil for standard input.
	Beside func(name string) (io.ReadCloser, error)
	// Saved is offered the unpacked, decoded text before any format, even a forced one. If the head is
	// that of a saved baseline, it reads the runs. Otherwise it reads nothing, and ok is false.
	Saved func(path string, head []byte, text io.Reader) (runs []*trace.Run, ok bool, err error)
	// OnPiece, if not nil, is called when the file turns out to hold one inference of a longer run.
	OnPiece func(Piece)
	// Series means that the input is several such files, one after another, which are to be read as one run.
	Series bool
}

// Piece describes a file that holds one inference of a longer run. The files of one run have equal Pieces.
type Piece struct {
	Process string // its id
	Model   uint64 // a hash of the graph; 0 if the file has no operators
}

// Format is one kind of file. Each is an exported value in its family's package, and is listed in parse.
type Format struct {
	Name string // for --input-format and reports; empty if the user cannot choose the format
	// Sniff reports whether the file is in this format. It looks only at in.Head, and reads nothing.
	Sniff func(in *Input) bool
	// Read returns one run, or several for a file that was appended to. The caller fills in their Source,
	// and their Format if it is empty.
	Read func(in *Input) ([]*trace.Run, error)
	// Companions lists the base names of the files that Read may open with Options.Beside.
	Companions []string
	// Rank is set for a profiler that writes one run into several files, more than one of which could be read. It
	// says from a base name which run a file belongs to, and ranks it: 1 is the best file to read, and 0 means
	// that the profiler does not use the name.
	Rank func(name string) (run string, rank int)
	// Repeats replaces Rank where names cannot tell. Given the base names in one directory, it maps each file whose
	// run a better file holds to that file.
	Repeats func(names []string, open Opener) map[string]string
}

// Opener calls use with the file of a base name, unless that cannot be opened.
type Opener func(name string, use func(*Input))

// UnpackedName returns a file's name without the extension of an archive.
func UnpackedName(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
}
