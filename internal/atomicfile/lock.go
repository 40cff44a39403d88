package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// LockTimeout is how long it is reasonable to wait for another process that holds a lock.
const LockTimeout = 5 * time.Minute

// Lock waits for the exclusive right to replace the file at path. It locks a separate file, because the
// file itself gets replaced. That file is in the same directory, because jobs do not share a
// temporary directory, and it is removed afterwards so that it does not stay in the repository.
func Lock(path string, timeout time.Duration) (unlock func(), err error) {
	const poll = 10 * time.Millisecond
	target, err := Resolve(path)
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
				Cure:  "wait for that process to finish, or stop it, and try again",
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
