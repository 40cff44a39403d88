package load

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A profiler may write a file for each inference. Such a file is a piece, and the pieces of one model in one process
// are a series, which is read again as one run. In containers, every process may have the same id, so the files'
// directories and names tell processes apart too.

var (
	timeInName = lazy.Regexp(`\d{4}-\d\d-\d\d[_T]\d\d-\d\d-\d\d(?:[-_.]\d+)?`)
	lastNumber = lazy.Regexp(`\d+(\D*)$`)
)

// piece is a file that holds one inference.
type piece struct {
	*file
	parse.Piece
	directory string
	time      string // from its name; may be empty
	prefix    string // its name without that time
}

func newPiece(f *file) *piece {
	directory, name := filepath.Split(f.OnDisk())
	name = parse.UnpackedName(name)
	time := timeInName().FindString(name)
	return &piece{file: f, Piece: *f.piece, directory: filepath.Clean(directory), time: time, prefix: strings.Replace(name, time, "", 1)}
}

// joinPieces gives the first file of each series the run of them all.
func (s *side) joinPieces() error {
	pieces := slice.Map(slice.Where(s.used, func(f *file) bool { return f.piece != nil }), newPiece)
	for _, series := range findSeries(pieces) {
		runs, err := s.readSeries(series)
		if err != nil {
			return err
		}
		series[0].runs = runs
	}
	return nil
}

// findSeries groups the pieces, and puts each group in the order in which it was written.
func findSeries(pieces []*piece) (all [][]*piece) {
	slices.SortStableFunc(pieces, func(a, b *piece) int {
		return cmp.Or(strings.Compare(a.time, b.time), pathspec.NaturalOrder(a.prefix, b.prefix))
	})
	for _, process := range groupByProcess(pieces) {
		for i := 1; i < len(process); i++ { // a piece without nodes replays the graph before it
			process[i].Model = cmp.Or(process[i].Model, process[i-1].Model)
		}
		for _, model := range slice.GroupBy(process, func(p *piece) uint64 { return p.Model }) {
			all = append(all, splitByNumber(model)...)
		}
	}
	return all
}

// groupByProcess groups the pieces by their directory, their process and their prefix without its last number. A prefix
// that only one file has, such as a request's id, names an inference and does not set the file apart.
func groupByProcess(pieces []*piece) [][]*piece {
	type key struct{ directory, process, label string }
	keyOf := func(p *piece) key { return key{p.directory, p.Process, lastNumber().ReplaceAllString(p.prefix, "$1")} }
	counts := map[key]int{}
	for _, p := range pieces {
		counts[keyOf(p)]++
	}
	return slice.GroupBy(pieces, func(p *piece) key {
		k := keyOf(p)
		if counts[k] == 1 {
			k.label = ""
		}
		return k
	})
}

// splitByNumber parts a group whose prefixes differ. What differs counts either processes or, if it changes with most
// files, inferences. Another process then begins where a prefix is repeated.
func splitByNumber(pieces []*piece) (all [][]*piece) {
	byPrefix := slice.GroupBy(pieces, func(p *piece) string { return p.prefix })
	changes := len(slices.Compact(slice.Map(pieces, func(p *piece) string { return p.prefix }))) - 1
	if inTurn := len(byPrefix) == 2 && len(pieces) > 2; inTurn || 2*changes < len(pieces) {
		return byPrefix
	}
	seen := map[string]bool{}
	for i, p := range pieces {
		if i == 0 || seen[p.prefix] {
			all = append(all, nil)
			clear(seen)
		}
		all[len(all)-1], seen[p.prefix] = append(all[len(all)-1], p), true
	}
	return all
}

// readSeries returns the warm, thinned run of a series.
func (l *loader) readSeries(series []*piece) (runs []*trace.Run, err error) {
	defer recoverAsError(series[0].Name, &err)
	names := slice.Map(series, func(p *piece) string { return p.Name })
	if runs, err = parse.ReadSeries(names, func(i int) (io.ReadCloser, error) { return series[i].Open() }, l.Parse); err != nil {
		return nil, err
	}
	return runs, l.prepareAll(runs, false)
}
