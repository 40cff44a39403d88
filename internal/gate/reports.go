package gate

import (
	"cmp"
	"errors"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/output"
	"github.com/optrace-gate/optrace-gate/internal/report"
)

// writeReports writes the outcome, and returns what the reports now say. err is the error that the
// outcome reports, if any. If one report cannot be written, the others are rewritten with that
// failure, so that all of them agree with the exit status.
func (j *job) writeReports(outcome output.Outcome, err error) (output.Outcome, error) {
	writeErr := j.reports.write(outcome, j.skipsText(err))
	if writeErr == nil {
		return outcome, err
	}
	err = errors.Join(err, writeErr)
	outcome = output.Outcome{Result: errorResult(err)}
	if j.givesVerdict() {
		j.completeResult(outcome.Result)
	}
	return outcome, errors.Join(err, j.reports.write(outcome, j.skipsText(err)))
}

// skipsText reports whether the text report is left out because it would only repeat the error that
// standard error gets. The main job and `run` leave it out only if both would appear on the same
// screen, as their standard output may be kept as the report.
func (j *job) skipsText(err error) bool {
	return err != nil && (!j.givesVerdict() || console.IsTerminal(j.con.Stdout) && console.IsTerminal(j.con.Stderr))
}

// reports are the destinations of a command's reports.
type reports struct {
	con     *console.Console
	files   []reportFile
	printed []string // the formats that go to standard output
}

// reportFile is a report that a flag such as --json FILE asked for.
type reportFile struct{ format, path string }

// planReports lists the reports that the settings ask for. A report that would overwrite one of the
// inputs or another report is an error, and is left out.
func planReports(l *loader, inputs []string) (*reports, error) {
	s, r := l.settings, &reports{con: l.con}
	if s.Given("format") && s.Format != "" {
		r.printed = []string{s.Format}
	}
	var errs []error
	for _, format := range output.Formats {
		switch file := (reportFile{format.Name, s.ReportFiles[format.Name]}); {
		case file.path == "":
		case r.con.IsStdout(file.path):
			r.printed = slices.Compact(append(r.printed, file.format))
		default:
			errs = append(errs, r.addFile(file, l, inputs))
		}
	}
	if len(r.printed) == 0 {
		r.printed = []string{cmp.Or(s.Format, r.defaultFormat())}
	}
	return r, errors.Join(errs...)
}

func (r *reports) addFile(file reportFile, l *loader, inputs []string) error {
	for _, other := range r.files {
		if atomicfile.SameTarget(other.path, file.path) {
			return overwriteError(file.format, file.path, "the report of --"+other.format)
		}
	}
	if err := checkOverwrite(l, file.format, file.path, inputs); err != nil {
		return err
	}
	r.files = append(r.files, file)
	return nil
}

func (r *reports) defaultFormat() string {
	if console.IsTerminal(r.con.Stdout) {
		return output.Text
	}
	return output.Markdown
}

// checkWritable drops the files that cannot be written and returns their errors, so that `run` does
// not measure in vain.
func (r *reports) checkWritable() error {
	var errs []error
	r.files = slices.DeleteFunc(r.files, func(file reportFile) bool {
		err := atomicfile.Check(file.path)
		if err != nil {
			errs = append(errs, diag.WriteError(file.path, err))
		}
		return err != nil
	})
	return errors.Join(errs...)
}

// write writes the files and then, if all of them succeeded, standard output. It drops the
// destinations that failed and those that cannot be rewritten, such as a pipe, so that a second call
// can put the failure into the remaining ones.
func (r *reports) write(outcome output.Outcome, skipText bool) error {
	var errs []error
	r.files = slices.DeleteFunc(r.files, func(file reportFile) bool {
		data, err := outcome.Render(file.format, report.Terminal{})
		if err == nil {
			err = atomicfile.Write(file.path, data)
		}
		if err != nil {
			errs = append(errs, diag.WriteError(file.path, err))
		}
		return err != nil || isSpecialFile(file.path)
	})
	if len(errs) > 0 {
		return errors.Join(errs...)
	}
	formats := r.printed
	r.printed = nil
	for _, format := range formats {
		if skipText && format == output.Text {
			continue
		}
		data, err := outcome.Render(format, report.Terminal{Width: r.con.Width(), Color: r.con.Color()})
		if err == nil {
			err = r.con.Print(data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isSpecialFile reports whether path exists and is not a regular file: a device or a pipe, say.
func isSpecialFile(path string) bool {
	info, exists := atomicfile.Stat(path)
	return exists && !info.Mode().IsRegular()
}
