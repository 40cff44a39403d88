package parse

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// Redundant finds the files of one directory whose run a better file holds, so that the run counts once.
// It maps their base names to that of the better file. Names alone do not decide: the better file must
// also be in its profiler's format.
func Redundant(names []string, open func(name string) (io.ReadCloser, error)) map[string]string {
	type file struct {
		name, run string
		rank      int
	}
	better, opener := map[string]string{}, openerOf(open)
	for _, format := range slice.Where(formats, func(f source.Format) bool { return f.Rank != nil }) {
		var files []file
		for _, name := range names {
			if run, rank := format.Rank(source.UnpackedName(name)); rank > 0 {
				files = append(files, file{name, run, rank})
			}
		}
		slices.SortStableFunc(files, func(a, b file) int { return cmp.Compare(a.rank, b.rank) })
		for _, run := range slice.GroupBy(files, func(f file) string { return f.run }) {
			best := run[0]
			worse := slices.IndexFunc(run, func(f file) bool { return f.rank > best.rank })
			if worse < 0 || !isInFormat(format, best.name, opener) {
				continue
			}
			for _, f := range run[worse:] {
				better[f.name] = best.name
			}
		}
	}
	for _, format := range slice.Where(formats, func(f source.Format) bool { return f.Repeats != nil }) {
		maps.Copy(better, format.Repeats(names, opener))
	}
	return better
}

func openerOf(open func(name string) (io.ReadCloser, error)) source.Opener {
	return func(name string, use func(*source.Input)) {
		opened, err := open(name)
		if err != nil {
			return // reading the file will report it
		}
		defer opened.Close()
		use(source.Open(name, opened, source.Options{}))
	}
}

func isInFormat(format source.Format, name string, open source.Opener) (is bool) {
	open(name, func(in *source.Input) { is = format.Sniff(in) })
	return is
}
