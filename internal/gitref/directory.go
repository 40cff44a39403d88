package gitref

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// Directory is the files below a directory of a commit.
type Directory struct {
	revision *Revision
	blobs    map[string]string // by the path from the directory
}

// History returns the commit's version of the directory that holds a history. It returns nil if the commit tracks no
// file of a history there, so that the disk is to be used. That is an error if the checkout has put some there itself.
func (r *Revision) History(name string, isRecord func(path string) bool) (*Directory, error) {
	target, inside := r.locate(name)
	if !inside {
		return nil, nil
	}
	relevant := func(f file) bool { // a link or a submodule could lead to records
		path, _ := within(f.path, target)
		return isRecord(path) || !f.readable()
	}
	base, head := slice.Where(r.base.lookup(target), relevant), slice.Where(r.head.lookup(target), relevant)
	switch changed := !sameFiles(base, head); {
	case !changed && !anyReadable(base):
		return nil, nil
	case !anyReadable(base):
		return nil, &diag.Error{
			File:  name,
			Cause: fmt.Sprintf("this %s adds to the history or moves it, and so cannot be judged by it", r.checkoutName),
			Cure:  "leave the history to the default branch",
		}
	case changed:
		r.note("The history %s differs in this %s. The gate used the one in %s.", result.Code(name), r.checkoutName, r.name())
	}
	d := &Directory{r, map[string]string{}}
	for _, f := range slice.Where(base, file.readable) {
		path, _ := within(f.path, target)
		d.blobs[path] = f.id
	}
	return d, nil
}

// Commit returns the hash of the revision.
func (r *Revision) Commit() string { return r.commit }

// List returns the paths of the files.
func (d *Directory) List(context.Context) ([]string, error) {
	return slices.Collect(maps.Keys(d.blobs)), nil
}

// Read returns the content of listed files.
func (d *Directory) Read(ctx context.Context, paths []string) ([][]byte, error) {
	contents := make([][]byte, len(paths))
	for i, path := range paths {
		var content bytes.Buffer
		if err := d.revision.read(ctx, d.blobs[path], &content); err != nil {
			return nil, err
		}
		contents[i] = content.Bytes()
	}
	return contents, nil
}
