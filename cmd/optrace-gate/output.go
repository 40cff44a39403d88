package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// renderer writes a report in the named format.
type renderer func(w io.Writer, format string) error

// outputs are the reports that are still to be written.
type outputs struct {
	*app
	files   []reportFile
	printed []string // the formats that standard output gets
}

// reportFile is a report that was asked for by the flag of its format's name.
type reportFile struct{ format, path string }

// planOutputs lists the reports that the settings ask for. One that would overwrite an input or
// another report is an error, and is left out.
func (a *app) planOutputs(s *config.Settings, inputs []string) (*outputs, error) {
	out := &outputs{app: a}
	if s.Given("format") && s.Format != "" {
		out.printed = []string{s.Format}
	}
	var clashes []error
	for _, file := range []reportFile{{"markdown", s.Markdown}, {"json", s.JSON}, {"junit", s.JUnit}, {"html", s.HTML}} {
		if file.path == "" {
			continue
		}
		if a.isStdout(file.path) {
			out.printed = slices.Compact(append(out.printed, file.format))
			continue
		}
		err := a.checkOutput(s, file.format, file.path, inputs)
		if i := slices.IndexFunc(out.files, func(f reportFile) bool { return atomicfile.SameTarget(f.path, file.path) }); i >= 0 {
			err = overwrites(file.format, file.path, "the report of --"+out.files[i].format)
		}
		if clashes = append(clashes, err); err == nil {
			out.files = append(out.files, file)
		}
	}
	if len(out.printed) == 0 {
		out.printed = []string{cmp.Or(s.Format, a.defaultFormat())}
	}
	return out, errors.Join(clashes...)
}

func (a *app) defaultFormat() string {
	if isTerminal(a.stdout) {
		return "text"
	}
	return "markdown"
}

func (a *app) isStdout(path string) bool {
	if path == "-" || path == "/dev/stdout" {
		return true
	}
	stdout, ok := a.stdout.(*os.File)
	if !ok {
		return false
	}
	open, err := stdout.Stat()
	return err == nil && open.Mode().IsRegular() && atomicfile.Reaches(path, open)
}

// check finds the files that cannot be written, before time is spent on what goes into them.
func (o *outputs) check() error {
	var failures []error
	o.files = slices.DeleteFunc(o.files, func(file reportFile) bool {
		err := atomicfile.Check(file.path)
		if err != nil {
			failures = append(failures, unwritable(file.path, err))
		}
		return err != nil
	})
	return errors.Join(failures...)
}

// write writes the files and then, if they all succeeded, standard output. It forgets what failed
// and what cannot be taken back, so that a second call can put that failure into the rest.
func (o *outputs) write(render renderer, isError bool) error {
	var failures []error
	o.files = slices.DeleteFunc(o.files, func(file reportFile) bool {
		var report bytes.Buffer
		err := render(&report, file.format)
		if err == nil {
			err = atomicfile.Write(file.path, report.Bytes())
		}
		if err != nil {
			failures = append(failures, unwritable(file.path, err))
		}
		info, exists := atomicfile.Stat(file.path)
		return err != nil || exists && !info.Mode().IsRegular()
	})
	if len(failures) > 0 {
		return errors.Join(failures...)
	}
	formats := o.printed
	o.printed = nil
	for _, format := range formats {
		if isError && format == "text" && isTerminal(o.stdout) && isTerminal(o.stderr) {
			continue // the same words are about to appear on the same screen
		}
		if err := o.print(func(w io.Writer) error { return render(w, format) }); err != nil {
			return err
		}
	}
	return nil
}

// print renders to standard output. It goes through a buffer, as a renderer may lose a write error.
func (a *app) print(render func(io.Writer) error) error {
	var report bytes.Buffer
	if err := render(&report); err != nil {
		return err
	}
	return a.writeStdout(report.Bytes())
}

func (a *app) writeStdout(data []byte) error {
	if _, err := a.stdout.Write(data); err != nil {
		return &diag.Error{File: "standard output", Cause: "cannot be written: " + diag.Reason(err), Cure: "check the pipe or the disk that it goes to", Err: err}
	}
	return nil
}

func unwritable(path string, err error) error {
	return &diag.Error{File: path, Cause: "cannot be written: " + diag.Reason(err), Cure: "check the path, its permissions and the free space", Err: err}
}
