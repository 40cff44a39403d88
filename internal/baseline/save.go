package baseline

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Save replaces the baseline at path with the runs that choose returns, atomically. No other
// Save of that file runs from before choose until it is written, so choose may read the old one.
// A path that ends in .gz or .zst is compressed.
func Save(path string, choose func() ([]*trace.Run, error)) error {
	unlock, err := atomicfile.Lock(path, atomicfile.LockTimeout)
	if err != nil {
		return err
	}
	defer unlock()
	runs, err := choose()
	if err != nil {
		return err
	}
	data, err := Encode(runs)
	if err != nil {
		return err
	}
	// Check that the new file can be read back, so a good baseline is never replaced by one that is
	// over the limits.
	if _, err := Decode(path, bytes.NewReader(data)); err != nil {
		return err
	}
	if data, err = pack(path, data); err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

func pack(path string, data []byte) (_ []byte, err error) {
	var packed bytes.Buffer
	var packer io.WriteCloser
	switch strings.ToLower(filepath.Ext(path)) {
	case ".gz":
		packer = gzip.NewWriter(&packed)
	case ".zst":
		if packer, err = zstd.NewWriter(&packed, zstd.WithEncoderConcurrency(1)); err != nil {
			return nil, err
		}
	default:
		return data, nil
	}
	_, err = packer.Write(data)
	err = errors.Join(err, packer.Close())
	return packed.Bytes(), err
}
