package baseline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Save replaces the baseline at path with the runs that choose returns, atomically. No other
// Save of that file runs from before choose until it is written, so choose may read the old one.
// A path that ends in .gz or .zst is compressed.
func Save(path string, choose func() ([]*trace.Run, error)) error {
	unlock, err := lock(path)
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
	// A good baseline must not give way to one that is past the limits.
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

// lock waits for the right to replace the file at path. The lock is on a file beside it, as the
// baseline itself gets replaced, and a temporary directory is not shared between jobs. That file
// is removed again, so as to leave nothing in the repository.
func lock(path string) (unlock func(), err error) {
	const patience, poll = 5 * time.Minute, 10 * time.Millisecond
	target, err := atomicfile.Resolve(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return func() {}, nil // a device holds no runs to lose
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	held := flock.New(filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".lock"), flock.SetPermissions(0o666))
	for refusals := 0; ; {
		_, err := held.TryLockContext(ctx, poll)
		switch {
		case err == nil && isCurrent(held):
			return func() { release(held) }, nil
		case err == nil: // its last holder removed it while we had it open
			_ = held.Unlock()
		case ctx.Err() != nil:
			return nil, fmt.Errorf("another optrace-gate has been writing it for %v", patience)
		case errors.Is(err, os.ErrPermission) && refusals < 20: // Windows, while the file is being removed
			refusals++
			time.Sleep(poll)
		default:
			return nil, err
		}
	}
}

func isCurrent(held *flock.Flock) bool {
	open, err := held.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(held.Path())
	return err == nil && os.SameFile(open, named)
}

// release removes the lock's file while it is still held. Windows allows that only afterwards,
// and only if nobody else has it open, which is as safe.
func release(held *flock.Flock) {
	err := os.Remove(held.Path())
	_ = held.Unlock()
	if err != nil {
		_ = os.Remove(held.Path())
	}
}
