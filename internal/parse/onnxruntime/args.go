package onnxruntime

import (
	"bytes"
	"hash/maphash"
)

// lastArgs is what a node remembers of its previous event, so that it need not parse the same args again.
type lastArgs struct {
	signature uint32
	text      []byte // empty if they were too long to keep
	// The thread pool's statistics differ in every event. These are the lengths of the text before and
	// after them, and a hash of that text.
	before, after int
	hash          uint64
}

var seed = maphash.MakeSeed()

// hashAround hashes the args without the thread pool's statistics.
func (l *lastArgs) hashAround(args []byte) uint64 {
	return 3*maphash.Bytes(seed, args[:l.before]) + maphash.Bytes(seed, args[len(args)-l.after:])
}

// signatureOf returns the number of the signature in the current event, which is of the given node.
func (r *reader) signatureOf(node *node) (uint32, error) {
	const mostNodes, longestArgs = 16 << 10, 2 << 10
	last := &node.last
	if len(last.text) > 0 && bytes.Equal(r.Args, last.text) {
		return last.signature, nil
	}
	sameLayout := len(r.Args) == last.before || last.after > 0 && len(r.Args) > last.before+last.after
	if !sameLayout || last.hashAround(r.Args) != last.hash {
		var args signatureArgs
		if err := r.PickArgs(signatureKeys[:], args[:]); err != nil {
			return 0, err
		}
		last.before, last.after = len(r.Args), 0
		if stats := args[argThreadStats]; stats != nil {
			last.before = cap(r.Args) - cap(stats)
			last.after = len(r.Args) - last.before - len(stats)
		}
		last.signature, last.hash = r.session.signatures.number(&args), last.hashAround(r.Args)
	}
	if last.text = last.text[:0]; node.label < mostNodes && len(r.Args) <= longestArgs && bytes.HasPrefix(r.Args, []byte("{")) {
		last.text = append(last.text, r.Args...)
	}
	return last.signature, nil
}
