// Package parse reads what profilers write into trace.Run. Read unpacks and decodes the input,
// shows its first bytes to each format in turn, lets the first that claims it read it, and
// validates the runs. Once a format has claimed a file, its error is final.
package parse

import (
	"bufio"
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
}

// format is one kind of file.
type format struct {
	name string // for --input-format and reports; empty for a file that is only explained
	// sniff decides from in.head alone, and reads nothing.
	sniff func(in *input) bool
	// read returns one run or, for a file that was appended to, several.
	// Read fills in their Format and Source.
	read func(in *input) ([]*trace.Run, error)
}

// Names lists the values of --input-format.
func Names() []string {
	var names []string
	for _, f := range formats {
		if f.name != "" {
			names = append(names, f.name)
		}
	}
	return names
}

// Read reads one file, which path names in messages. Its errors are *trace.Error.
func Read(path string, r io.Reader, options Options) ([]*trace.Run, error) {
	in := &input{path: path, options: options, reader: bufio.NewReaderSize(r, headSize)}
	in.head, _ = in.reader.Peek(headSize)
	for _, f := range formats {
		if options.Format != f.name && options.Format != "" || options.Format == "" && !f.sniff(in) {
			continue
		}
		runs, err := f.read(in)
		if err != nil {
			return nil, err
		}
		for _, run := range runs {
			run.Format, run.Source = f.name, path
			if err := run.Validate(); err != nil {
				return nil, err
			}
		}
		return runs, nil
	}
	return nil, in.notATrace("this is not a trace in a known format", "name its columns with --columns")
}
