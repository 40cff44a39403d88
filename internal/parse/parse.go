// Package parse reads what profilers write into trace.Run values. It holds the list of formats and
// their detection; the readers are in a package for each family of tools, below this one.
//
// Read unpacks and decodes the input (package source), offers its first bytes to each format in the
// list, lets the first format that claims the file read it, and validates and classifies the runs.
// Once a format has claimed a file, its error is final.
//
// The families share the layers classify, source, textscan, units, opname, jsonscan, table, events,
// summary, capture and sheet. A family imports no other family, and a layer imports no family.
package parse

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/classify"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
	"github.com/optrace-gate/optrace-gate/internal/validate"
)

// Options are the user's choices about reading.
type Options = source.Options

// ErrNotATrace marks a file that holds no timings, which the reader of a directory skips.
var ErrNotATrace = source.ErrNotATrace

// ErrEncoding marks text that cannot be decoded, so it is not known whether it is a trace.
var ErrEncoding = errors.New("unreadable encoding")

// Companions lists the base names of the files that any format may open with Options.Beside.
var Companions = slices.Concat(slice.Map(formats, func(f source.Format) []string { return f.Companions })...)

// UnpackedName returns a file's name without the extension of an archive.
func UnpackedName(name string) string { return source.UnpackedName(name) }

// Names lists the values of --input-format.
func Names() []string {
	var names []string
	for _, f := range formats {
		if f.Name != "" {
			names = append(names, f.Name)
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
	in := source.Open(path, r, options)
	runs, err := read(in)
	if err == nil || errors.Is(err, ErrNotATrace) {
		in.VerifyArchive()
	}
	if err = cmp.Or(in.Err, err); err != nil {
		return nil, err
	}
	return runs, nil
}

func read(in *source.Input) ([]*trace.Run, error) {
	if err := in.CheckContent(); err != nil {
		return nil, err
	}
	if saved := in.Options.Saved; saved != nil {
		if runs, ok, err := saved(in.Path, in.Head, in.Reader); ok {
			return runs, err
		}
	}
	if isOwnReport(in) {
		return nil, in.NotATrace("this is an optrace-gate report, not a trace", "give the trace, or a file saved by `optrace-gate baseline`")
	}
	f := detect(in)
	if unknown := f == nil || f == &formats[len(formats)-1]; unknown && len(in.Head) == source.HeadSize && !in.Binary {
		in.ExtendHead()
		if f = detect(in); !jsonscan.IsJSON(in) {
			in.Head = in.Head[:source.HeadSize] // the readers of tables search the head once for each table
		}
	}
	// The format may have been forced, or have recognised the text of a file inside an archive.
	if f == nil || isUnmarkedUTF16(in) || otherArchive(in) != "" {
		return nil, explain(in)
	}
	runs, err := f.Read(in)
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		runs = []*trace.Run{{}} // validate.Run refuses it
	}
	for _, run := range runs {
		run.Format, run.Source = cmp.Or(run.Format, f.Name), in.Path
		run.Warnings = slices.Concat(in.Warnings, run.Warnings)
		makeTextValid(run)
		if err := validate.Run(run); err != nil {
			return nil, err
		}
		classify.Run(run)
	}
	return runs, nil
}

// detect returns the format that the user named, else the first to claim the head, else nil.
func detect(in *source.Input) *source.Format {
	for i, f := range formats {
		if name := in.Options.Format; name == "" && f.Sniff(in) || name != "" && name == f.Name {
			return &formats[i]
		}
	}
	return nil
}

// isOwnReport recognises this program's JSON and markdown reports. They often lie beside the traces, and
// their tables of times would otherwise be read as traces.
func isOwnReport(in *source.Input) bool {
	return jsonscan.HasKey(in, "schema_version") && (jsonscan.HasKey(in, "verdict") || jsonscan.HasKey(in, "format") && jsonscan.HasKey(in, "rows")) ||
		bytes.HasPrefix(in.Head, []byte("<!-- optrace-gate"))
}
