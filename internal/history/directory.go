package history

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// Directory is a store's files on disk. It need not exist.
type Directory string

// List returns the paths of the files that lie as deep as records do.
func (d Directory) List(context.Context) (paths []string, err error) {
	const depth = 2
	err = fs.WalkDir(os.DirFS(string(d)), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case !entry.IsDir():
			paths = append(paths, path)
		case strings.Count(path, "/") >= depth || path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		return nil, &diag.Error{File: string(d), Cause: "cannot be read as a history: " + diag.Reason(err), Cure: "give --history a directory, or branch:NAME", Err: err}
	}
	return paths, nil
}

// Read returns the content of the files. One that cannot be read is empty, and so counts as damaged.
func (d Directory) Read(_ context.Context, paths []string) ([][]byte, error) {
	return slice.Map(paths, func(path string) []byte {
		if info, err := os.Stat(d.join(path)); err != nil || !info.Mode().IsRegular() {
			return nil
		}
		content, _ := os.ReadFile(d.join(path))
		return content
	}), nil
}

func (d Directory) join(path string) string {
	return filepath.Join(string(d), filepath.FromSlash(path))
}

// Add writes the files that plan returns, each whole or not at all. Jobs that share the directory take turns.
func (d Directory) Add(ctx context.Context, _ string, plan Plan) error {
	err := d.add(ctx, plan)
	if err != nil && !diag.Explained(err) {
		return diag.WriteError(string(d), err)
	}
	return err
}

func (d Directory) add(ctx context.Context, plan Plan) error {
	unlock, err := atomicfile.Lock(d.join("history"), atomicfile.LockTimeout)
	if err != nil {
		return err
	}
	defer unlock()
	paths, err := d.List(ctx)
	if err != nil {
		return err
	}
	files, err := plan(paths, func(paths []string) ([][]byte, error) { return d.Read(ctx, paths) })
	if err != nil {
		return err
	}
	write := atomicfile.Write
	if len(files) > 1 {
		write = d.writeQuickly
	}
	for path, content := range files {
		if err := write(d.join(path), content); err != nil {
			return err
		}
	}
	return nil
}

// writeQuickly is for an import, whose thousands of files cannot each wait for the disk. After a power cut,
// importing again replaces the damaged ones. The lock makes one temporary name enough.
func (d Directory) writeQuickly(path string, content []byte) error {
	temporary := d.join(".importing")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(temporary, content, 0o666)); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
