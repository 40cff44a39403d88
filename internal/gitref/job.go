package gitref

import "context"

// Job is what a CI job knows about its commit. Outside CI it is the zero value.
type Job struct {
	Pull      Pull   // as the job's event gives it
	Commit    string // what a plain checkout holds
	Workspace string // the directory of that checkout
	API       API    // nil if the job has no token
}

// Pull is a pull request. Any field may be unknown.
type Pull struct {
	Number     int
	Base, Head string // commit ids
	Ambiguous  error  // set if the job could be for any of several pull requests
}

// API is a hosting service's API for the job's repository. Each call limits its own time.
type API interface {
	// Pull returns the job's pull request as it is now, or the zero Pull if there is none. With
	// an error, it still returns the number if it has found that.
	Pull(ctx context.Context) (Pull, error)
	// Tree lists every entry of a commit, at any depth.
	Tree(ctx context.Context, commit string) ([]Entry, error)
	// Blob returns the content of an entry.
	Blob(ctx context.Context, id string) ([]byte, error)
}

// Entry is a file, a directory, a link or a submodule in a commit.
type Entry struct {
	Path string
	Mode string // in octal, as git prints it
	ID   string
}
