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
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// lockTimeout is how long Save waits for another process that is saving the same file.
const lockTimeout = 5 * time.Minute

// Save replaces the baseline at path with the runs that choose returns, atomically. No other
// Save of that file runs from before choose until it is written, so choose may read the old one.
// A path that ends in .gz or .zst is compressed.
func Save(path string, choose func() ([]*trace.Run, error)) error {
	unlock, err := lock(path, lockTimeout)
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

// lock waits for the exclusive right to replace the file at path. It locks a separate file, because the
// baseline itself gets replaced. That file is in the same directory, because jobs do not share a
// temporary directory, and it is removed afterwards so that it does not stay in the repository.
func lock(path string, timeout time.Duration) (unlock func(), err error) {
	const poll = 10 * time.Millisecond
	target, err := atomicfile.Resolve(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return func() {}, nil // a device or a pipe needs no lock
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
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
			return nil, &diag.Error{
				File:  path,
				Cause: fmt.Sprintf("another optrace-gate has been writing it for %v", timeout),
				Cure:  "wait for that process to finish, or stop it, and save again",
			}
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

// release removes the lock file while the lock is still held. Windows allows that only after unlocking,
// and only if nobody else has the file open, which is just as safe.
func release(held *flock.Flock) {
	err := os.Remove(held.Path())
	_ = held.Unlock()
	if err != nil {
		_ = os.Remove(held.Path())
	}
}
