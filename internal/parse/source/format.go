package source

import (
	"io"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Options are the user's choices about reading.
type Options struct {
	Format      string // a name from Names; empty to detect
	Columns     string // the --columns value, such as "name=Layer,time=Elapsed,unit=ms"
	Independent bool   // a plain table's rows are separate benchmarks
	// Beside opens a file that lies beside the input, by its base name. It is nil for standard input.
	Beside func(name string) (io.ReadCloser, error)
	// Saved sees the unpacked, decoded text before any format does, whatever Format says. If its head
	// is that of a saved baseline it reads the runs; otherwise it reads nothing and ok is false.
	Saved func(path string, head []byte, text io.Reader) (runs []*trace.Run, ok bool, err error)
}

// Format is one kind of file.
type Format struct {
	Name string // for --input-format and reports; empty for a file that is only explained
	// Sniff decides from in.head alone, and reads nothing.
	Sniff func(in *Input) bool
	// Read returns one run or, for a file that was appended to, several.
	// Read fills in their Source, and their Format if it is empty.
	Read func(in *Input) ([]*trace.Run, error)
	// Companions lists the base names of the files that Read may open with Options.Beside.
	Companions []string
}
