package history

import (
	"cmp"
	"context"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/history/importer"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/parallel"
	"github.com/optrace-gate/optrace-gate/internal/parse/classify"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Import stores the values of past commits, oldest first. It returns how many of the commits the machine had
// already, which keep what they had.
func (s *Store) Import(ctx context.Context, machine string, commits []importer.Commit) (kept int, err error) {
	var full map[string]string
	if s.Repo != nil {
		full = s.Repo.FullHashes(ctx, slice.Map(commits, func(c importer.Commit) string { return c.ID }))
	}
	errs := make([]error, len(commits))
	files := parallel.Each(len(commits), func(i int) newFile {
		c := commits[i]
		f := newFile{commit: cmp.Or(full[c.ID], c.ID)}
		r := record{Machine: machine, Commit: Commit{ID: f.commit, Subject: c.Subject, URL: c.URL, Time: c.Time}, Measured: c.Measured}
		if r.Cases, errs[i] = summarizeValues(c.Values); errs[i] == nil {
			f.content, errs[i] = r.encode(nil)
		}
		return f
	})
	if err := cmp.Or(errs...); err != nil {
		return 0, err
	}
	records, err := s.add(ctx, machine, "Import "+number.Count(len(commits), "commit"), files)
	return len(records), err
}

// summarizeValues makes a case of each suite, in which every value is a benchmark.
func summarizeValues(values []importer.Value) (summaries []*summary, err error) {
	for _, suite := range slice.GroupBy(values, func(v importer.Value) string { return v.Suite }) {
		s := &summary{Name: suite[0].Suite, Runs: 1, layout: &layout{}}
		for _, v := range suite {
			s.rows, s.Values = append(s.rows, rowName{Kind: trace.Operator, Name: v.Name, Unit: v.Unit, Better: v.Better}), append(s.Values, v.Value)
		}
		s.Graph = hashOf(slice.Map(s.rows, func(row rowName) string { return row.Name + "\n" + row.Unit }))
		if err := s.seal(); err != nil {
			return nil, err
		}
		summaries = append(summaries, s)
	}
	return summaries, nil
}

const importedFormat = "imported"

// runsFor returns the record's runs, for a comparison with the current ones.
func (r *record) runsFor(current []*trace.Run) ([]*trace.Run, error) {
	if r.isImported() {
		return []*trace.Run{r.importedRun(r.suitesOf(current))}, nil
	}
	return r.runs()
}

// importedRun returns an imported record as one run of benchmarks.
func (r *record) importedRun(suites []*summary) *trace.Run {
	run := &trace.Run{Format: importedFormat, Source: r.name, Saved: true, Warm: true, Independent: true}
	for _, s := range suites {
		for i, row := range s.rows {
			value := trace.Series{Summary: &trace.Summary{Mean: s.Values[i]}}
			run.Rows = append(run.Rows, &trace.Row{Scope: row.Kind, Name: row.Name, Unit: row.Unit, Better: row.Better, Value: value})
		}
	}
	classify.Run(run)
	return run
}

// suitesOf returns the cases of an imported record that the runs have a benchmark of or, failing that, all. A job
// often runs only one of the suites that were imported together.
func (r *record) suitesOf(runs []*trace.Run) []*summary {
	has := map[string]bool{}
	for _, run := range trace.PartsOf(runs) {
		for _, row := range run.Rows {
			has[row.Name] = true
		}
	}
	shared := slice.Where(r.Cases, func(s *summary) bool {
		return slices.ContainsFunc(s.rows, func(row rowName) bool { return has[row.Name] })
	})
	if len(shared) == 0 {
		return r.Cases
	}
	return shared
}
