// Package importer reads the measurements that another tool has kept for past commits: a CSV table, or the
// data.js of github-action-benchmark.
//
// A reader hands each measurement to a collector, which converts its unit. At the end the collector drops
// repeats, names the series and merges their orders of commits into one.
package importer

import (
	"bytes"
	"cmp"
	"io"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Value is one measurement. Within a file, all values of one Suite and Name have the same Unit and Better.
type Value struct {
	Suite, Name, Unit string // Suite is empty unless the file has several
	Value             float64
	Better            trace.Direction
}

// Commit is what was measured for one commit. A field that the file does not give is zero.
type Commit struct {
	ID, Subject, URL string
	Time, Measured   time.Time // of the commit, and of its first run
	Values           []Value   // at least one, and one for each Suite and Name
}

// Read detects the format of r and returns its commits, oldest first and each once. The notes say what was
// skipped or renamed. The name is for messages.
func Read(name string, r io.Reader) (commits []Commit, notes []string, err error) {
	in := source.Open(name, r, source.Options{})
	c := newCollector()
	if err = read(in, c); err == nil {
		in.VerifyArchive()
	}
	if err = cmp.Or(in.Err, err); err != nil {
		return nil, nil, err
	}
	if commits = c.finish(); len(commits) == 0 {
		return nil, nil, in.Fail(0, "the file has no measurements", "check that it is the whole history")
	}
	return commits, c.notes, nil
}

const formatsCure = "give a CSV file with the columns commit,name,value,unit, or the data.js of github-action-benchmark"

func read(in *source.Input, c *collector) error {
	if len(bytes.TrimSpace(in.Head)) == 0 && len(in.Head) < source.HeadSize {
		return in.Fail(0, "the file is empty", formatsCure)
	}
	if err := in.CheckContent(); err != nil {
		return err
	}
	switch {
	case isDataJS(in):
		return readDataJS(in, c)
	case hasCSVHeader(in):
		return readCSV(in, c)
	}
	return explain(in)
}
