// Package history keeps the runs of many commits, and finds the steps and the creep in them.
//
// A store has one immutable file for each machine and commit (record.go). The file's name says which they
// are, and gives an order (entry.go) that the commit graph corrects (order.go). The file begins with a small
// summary (summary.go), from which each row's series is built (series.go) and fitted (fit.go). Show groups the
// steps by their cause (events.go). Baseline picks the commits since the last change, and reads only their runs.
package history

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"

	"github.com/optrace-gate/optrace-gate/internal/baseline"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Version is the newest version of a history's files, and the one that is written. It holds baselines of
// format 2, so a new baseline format needs a new version here too.
const Version = 1

const signature = "optrace-gate history"

// maxSummaryBytes allows about 500,000 rows, and keeps a small file from filling the memory.
const maxSummaryBytes = 128 << 20

// Commit says what was measured.
type Commit struct {
	ID      string    `json:"commit"` // a full hash, or any name outside a repository
	Parents []string  `json:"parents,omitempty"`
	Subject string    `json:"subject,omitzero"`
	URL     string    `json:"url,omitzero"`
	Time    time.Time `json:"committed,omitzero"`
}

// record is the file of one machine and commit. It is a gzip member with this summary as one line of JSON,
// and a second member with the runs as a baseline. A series is read without unpacking the runs.
type record struct {
	Format  string `json:"format"`
	Version int    `json:"schema_version"`
	Machine string `json:"machine"`
	Commit
	Measured time.Time `json:"measured,omitzero"`
	// RunsCRC is the checksum of the second member. An imported record has none.
	RunsCRC uint32     `json:"runs_crc32,omitzero"`
	Cases   []*summary `json:"cases"`

	name   string                       // of its file, for messages
	packed []byte                       // the second member
	runs   func() ([]*trace.Run, error) // unpack, done only once
}

// The compressors are reused, since making one costs more than a small file does.
var (
	zippers   = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
	unzippers = sync.Pool{New: func() any { return new(gzip.Reader) }}
)

func pack(text []byte) ([]byte, error) {
	var packed bytes.Buffer
	zipper := zippers.Get().(*gzip.Writer)
	defer zippers.Put(zipper)
	zipper.Reset(&packed)
	_, err := zipper.Write(text)
	err = errors.Join(err, zipper.Close())
	return packed.Bytes(), err
}

// encode returns the file for a record, with its runs if it has any.
func (r record) encode(runs []*trace.Run) ([]byte, error) {
	r.Format, r.Version = signature, Version
	if len(runs) > 0 {
		text, err := baseline.Encode(runs)
		if err == nil {
			_, err = baseline.Decode(r.ID, bytes.NewReader(text)) // a file over the limits could never be used
		}
		if err == nil {
			r.packed, err = pack(text)
		}
		if err != nil {
			return nil, err
		}
		r.RunsCRC = crc32.ChecksumIEEE(r.packed)
	}
	line, err := json.Marshal(r, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	first, err := pack(append(line, '\n'))
	return append(first, r.packed...), err
}

// errDamaged marks a file that is left out, while the rest of its store is still used.
var errDamaged = errors.New("damaged")

func damaged(name, cause string) error {
	return &diag.Error{File: name, Cause: "this file of the history is damaged, and was left out: " + cause, Cure: "delete it, or add its commit again", Err: errDamaged}
}

// decode reads a file's summary, and checks that the rest is whole.
func decode(name string, file []byte, layouts *layouts) (*record, error) {
	rest := bytes.NewReader(file)
	line, alone, err := firstLine(rest)
	if err != nil {
		return nil, damaged(name, "it cannot be unpacked: "+err.Error())
	}
	r := &record{name: name, packed: file[len(file)-rest.Len():]}
	if err = json.Unmarshal(line, r); err != nil {
		// Another version's members may have other types.
		var head struct {
			Version int `json:"schema_version"`
		}
		_ = json.Unmarshal(line, &head)
		r.Version = head.Version
	}
	switch {
	case r.Version > Version:
		return nil, &diag.Error{
			File:  name,
			Cause: fmt.Sprintf("the history has format version %d, which is newer than the version %d that this optrace-gate reads", r.Version, Version),
			Cure:  "upgrade optrace-gate",
		}
	case err != nil || r.Format != signature || r.Version < 1 || len(r.Cases) == 0:
		return nil, damaged(name, "its first line is not a summary")
	case !alone || crc32.ChecksumIEEE(r.packed) != r.RunsCRC:
		return nil, damaged(name, "its checksum is wrong")
	}
	for _, s := range r.Cases {
		if fault := s.resolve(layouts); fault != "" {
			return nil, damaged(name, "its summary has "+fault)
		}
	}
	r.runs = sync.OnceValues(r.unpack)
	return r, nil
}

// firstLine unpacks the first line of a gzip member, and reports whether it is whole and has only that line.
func firstLine(file *bytes.Reader) (line []byte, alone bool, err error) {
	unzipper := unzippers.Get().(*gzip.Reader)
	defer unzippers.Put(unzipper)
	if err := unzipper.Reset(file); err != nil {
		return nil, false, err
	}
	unzipper.Multistream(false)
	text := bufio.NewReaderSize(io.LimitReader(unzipper, maxSummaryBytes), 32<<10)
	if line, err = text.ReadBytes('\n'); err != nil {
		return nil, false, err
	}
	_, err = text.ReadByte()
	return line, errors.Is(err, io.EOF), nil
}

func (r *record) isImported() bool { return len(r.packed) == 0 }

// unpack reads the runs of a record that is not imported.
func (r *record) unpack() ([]*trace.Run, error) {
	text, err := gzip.NewReader(bytes.NewReader(r.packed))
	if err != nil {
		return nil, damaged(r.name, err.Error())
	}
	runs, err := baseline.Decode(r.name, text)
	if err != nil {
		return nil, damaged(r.name, diag.AsError(err).Cause)
	}
	for _, run := range runs {
		run.Saved = true
		for _, part := range run.Cases {
			part.Saved = true
		}
	}
	return runs, nil
}
