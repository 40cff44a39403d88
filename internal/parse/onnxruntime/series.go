package onnxruntime

import (
	"fmt"
	"hash/fnv"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/parse/events"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Run-level profiling writes a file for each inference. Such a file has no event of loading, and its clock starts
// anew. The reader reports each as a piece, and is then given all the pieces of one process as a series.

// notePiece reports a file that is one piece, and refuses one in which several of a series were concatenated. As
// separate runs they would keep their warmup, and their spread would pass for the noise between processes.
func (r *reader) notePiece(s *session) error {
	switch piece, ok := s.describePiece(); {
	case !ok:
	case r.pieces[piece]:
		return r.In.Fail(0, "this is several files of run-level profiling joined into one", "give the files themselves, or their directory")
	case r.In.Options.OnPiece != nil && len(r.runs) == 1 && r.AtEnd():
		r.In.Options.OnPiece(piece)
	default:
		r.pieces[piece] = true
	}
	return nil
}

// describePiece returns what joins the file to the others of its process, and false unless it is a piece. The file
// must have held only this session.
func (s *session) describePiece() (source.Piece, bool) {
	const longest = int64(time.Hour) // keeps the clock of a long series from overflowing
	if len(s.runs) != 1 || len(s.loads)+len(s.inits)+len(s.setup.Passes) > 0 || s.runs[0].Start < 0 || s.runs[0].End() > longest {
		return source.Piece{}, false
	}
	piece := source.Piece{Process: s.process}
	// Nodes inside others are left out, since one model may take another branch in each inference.
	for _, row := range s.Rows {
		if row.Scope == trace.Operator && row.Parent == nil {
			sig := s.signatures.all[row.WorkAt(0).Link]
			piece.Model += hashOf(row.Name, sig.weights, packedBytes(row.Type, sig))
		}
	}
	for _, node := range s.nodes {
		if node.Is(trace.Opaque) && node.row != nil && node.row.Parent == nil {
			piece.Model += hashOf(node.event) // only the hash that its row's name lacks tells two compiled models apart
		}
	}
	return piece, true
}

func hashOf(values ...any) uint64 {
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, values...) // a hash never fails
	return hash.Sum64()
}

// continueSeries moves the next file's clock past the inferences so far, and reports whether there is such a file.
func (r *reader) continueSeries() bool {
	const pause = int64(time.Minute) // a device's late kernel must not fall into the next inference
	runs := r.session.runs
	if !r.In.Options.Series || len(runs) == 0 || r.Ending != events.Complete || r.AtEnd() {
		return false
	}
	r.Origin, r.session.eventCount, r.parent.thread = runs[len(runs)-1].End()+pause, 0, nil
	return true
}
