package gitref

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// Directory is the files below a directory of a commit.
type Directory struct {
	revision *Revision
	blobs    map[string]string // by the path from the directory
}

// History returns the commit's version of the directory that holds a history. It returns nil if neither the
// commit nor the checkout tracks anything there, so that the disk is to be used.
func (r *Revision) History(name string) *Directory {
	target, inside := r.locate(name)
	if !inside {
		return nil
	}
	base, head := r.base.lookup(target), r.head.lookup(target)
	changed := !sameFiles(base, head)
	if !changed && !anyReadable(base) {
		return nil
	}
	if changed {
		r.note("The history %s differs in this %s. The gate used the one in %s.", result.Code(name), r.checkoutName, r.name())
	}
	d := &Directory{r, map[string]string{}}
	for _, f := range slice.Where(base, file.readable) {
		path, _ := within(f.path, target)
		d.blobs[path] = f.id
	}
	return d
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
