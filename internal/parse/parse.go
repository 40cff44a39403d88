// Package parse reads what profilers write into trace.Run. Read unpacks and decodes the input,
// shows its first bytes to each format in turn, lets the first that claims it read it, and
// validates the runs. Once a format has claimed a file, its error is final.
package parse

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/classify"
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

// format is one kind of file.
type format struct {
	name string // for --input-format and reports; empty for a file that is only explained
	// sniff decides from in.head alone, and reads nothing.
	sniff func(in *input) bool
	// read returns one run or, for a file that was appended to, several.
	// Read fills in their Source, and their Format if it is empty.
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

// Read reads one file, which path names in messages. Its errors are *diag.Error.
func Read(path string, r io.Reader, options Options) ([]*trace.Run, error) {
	if options.Format != "" && !slices.Contains(Names(), options.Format) {
		return nil, &diag.Error{
			Cause: "--input-format " + diag.Quote(options.Format) + " is not a format",
			Cure:  "leave it out, or use one of " + strings.Join(Names(), ", "),
		}
	}
	in := openInput(path, r, options)
	runs, err := in.read()
	if in.packed && (err == nil || errors.Is(err, ErrNotATrace)) {
		_, _ = io.Copy(io.Discard, in.reader) // the checksum comes last
	}
	if err = cmp.Or(in.err, err); err != nil {
		return nil, err
	}
	return runs, nil
}

func (in *input) read() ([]*trace.Run, error) {
	if err := in.checkContent(); err != nil {
		return nil, err
	}
	if saved := in.options.Saved; saved != nil {
		if runs, ok, err := saved(in.path, in.head, in.reader); ok {
			return runs, err
		}
	}
	if in.isOwnReport() {
		return nil, in.notATrace("this is a report of optrace-gate's, not a trace", "give the trace, or a file saved by `optrace-gate baseline`")
	}
	f := in.detect()
	if f == nil && len(in.head) == headSize && in.isJSON() {
		in.buffer(in.reader, longHeadSize)
		f = in.detect()
	}
	if f == nil {
		return nil, in.explain()
	}
	runs, err := f.read(in)
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		runs = []*trace.Run{{}} // for Validate to refuse
	}
	for _, run := range runs {
		run.Format, run.Source = cmp.Or(run.Format, f.name), in.path
		run.Warnings = slices.Concat(in.warnings, run.Warnings)
		if err := run.Validate(); err != nil {
			return nil, err
		}
		classify.Run(run)
	}
	return runs, nil
}

// detect returns the format that the user named, else the first to claim the head, else nil.
func (in *input) detect() *format {
	for i, f := range formats {
		if name := in.options.Format; name == "" && f.sniff(in) || name != "" && name == f.name {
			return &formats[i]
		}
	}
	return nil
}
