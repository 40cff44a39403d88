package gitref

// The tests are in package gitref_test, because they use package github, which imports gitref.

const (
	ModeDirectory = modeDirectory
	ModeSubmodule = modeSubmodule
)

func (r *Revision) Mirror() string { return r.mirror }
