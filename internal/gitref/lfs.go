package gitref

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
)

const maxPointerSize = 1024

var lfsPointer = lazy.Regexp(`(?s)^version \S+git-lfs\S+\r?\n.*\boid sha256:([0-9a-f]+)\b`)

// resolveLFS replaces an extracted Git LFS pointer with the content that it points to. It tries the
// checkout's file, and then git-lfs. The pull request controls both, so the content is accepted only
// if it has the hash in the pointer.
func (r *Revision) resolveLFS(ctx context.Context, copied, checkedOut string) error {
	if info, err := os.Stat(copied); err != nil || info.Size() > maxPointerSize {
		return err
	}
	pointer, err := os.ReadFile(copied)
	match := lfsPointer().FindSubmatch(pointer)
	if match == nil {
		return err
	}
	sources := []func(io.Writer) error{
		func(w io.Writer) error { return copyRegular(w, checkedOut) },
		func(w io.Writer) error {
			return git{dir: r.root}.run(ctx, bytes.NewReader(pointer), w, "lfs", "smudge")
		},
	}
	for _, source := range sources {
		hash := sha256.New()
		err := writeFile(copied, func(w io.Writer) error { return source(io.MultiWriter(w, hash)) })
		if err == nil && hex.EncodeToString(hash.Sum(nil)) == string(match[1]) {
			return nil
		}
	}
	return &diag.Error{
		Cause: "it is a Git LFS pointer whose content could not be fetched",
		Cure:  "install git-lfs and check out with lfs: true, or commit a small baseline from optrace-gate baseline",
	}
}

func copyRegular(w io.Writer, name string) error {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return os.ErrNotExist
	}
	in, err := os.Open(name)
	if err != nil {
		return err
	}
	defer in.Close()
	_, err = io.Copy(w, in)
	return err
}
