package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// maxLayers allows for an archive that was compressed again, as artifact stores do.
const maxLayers = 3

// layerReader reads one layer of a file: the file itself, or the content of an archive. It records a
// failed read in Input.Err, so that no reader can overlook it.
type layerReader struct {
	in      *Input
	r       io.Reader
	archive string       // "gzip" or "zstd"; empty for the file itself
	file    *layerReader // the outermost layer; nil for the file itself
	count   int64
	ended   bool
}

func (w *layerReader) Read(p []byte) (int, error) {
	if w.in.Err != nil {
		return 0, w.in.Err
	}
	if w.ended { // reading a terminal again would wait for more input
		return 0, io.EOF
	}
	n, err := w.r.Read(p)
	w.count += int64(n)
	switch {
	case errors.Is(err, io.EOF):
		w.ended = true
	case err != nil:
		err = w.failed(err)
	case w.file != nil && w.count > min(maxUnpacked, freeUnpacked+maxRatio*w.file.count):
		err = w.in.Stop(w.in.Fail(0,
			fmt.Sprintf("the %s archive is past the limit on unpacked size: %d KiB of it gave %d MiB", w.archive, w.file.count>>10, w.count>>20),
			"if it really is a trace, unpack it first"))
	}
	return n, err
}

func (w *layerReader) failed(err error) error {
	cause, cure := fmt.Sprintf("the %s archive is corrupt (%v)", w.archive, err), "copy or download it again"
	switch {
	case w.archive == "":
		cause, cure = "the file cannot be read: "+diag.Reason(err), "check the path and the disk"
	case errors.Is(err, io.ErrUnexpectedEOF):
		cause = fmt.Sprintf("the %s archive is cut short", w.archive)
	case errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		cause, cure = fmt.Sprintf("the zstd archive's window is over the limit of %d MiB", maxWindow>>20), "pack it without --long, or unpack it first"
	}
	return w.in.Stop(w.in.Fail(0, cause, cure))
}

// unpack returns the bytes inside r's gzip or zstd archive, or r's own. It may set in.Err.
// The result is buffered, since the text decoder asks for only 4 KB at a time.
func (in *Input) unpack(r io.Reader) *bufio.Reader {
	file := &layerReader{in: in, r: r}
	layer := bufio.NewReaderSize(file, HeadSize)
	for range maxLayers {
		inner := &layerReader{in: in, file: file}
		var err error
		switch magic, _ := layer.Peek(4); {
		case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
			inner.archive = "gzip"
			inner.r, err = gzip.NewReader(layer)
		case isZstd(magic):
			// A decoder without concurrency starts no goroutine, and so needs no Close.
			inner.archive = "zstd"
			inner.r, err = zstd.NewReader(layer, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		default:
			return layer
		}
		if err != nil {
			_ = inner.failed(err) // kept in in.Err
		}
		in.packed = true
		layer = bufio.NewReaderSize(inner, HeadSize)
	}
	return layer
}

// VerifyArchive reads a packed input to its end, where the checksum is. A mismatch sets in.Err.
func (in *Input) VerifyArchive() {
	if in.packed {
		_, _ = io.Copy(io.Discard, in.Reader) // a failure is kept in in.Err
	}
}

// isZstd recognises a zstd frame, and the skippable frame that pzstd writes first.
func isZstd(magic []byte) bool {
	return string(magic) == "\x28\xb5\x2f\xfd" || len(magic) == 4 && magic[0]&0xf0 == 0x50 && string(magic[1:]) == "\x2a\x4d\x18"
}
