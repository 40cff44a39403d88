// Command optrace-gate is a performance gate for ML models. It compares the operator traces of a
// baseline and a current build, reports what got slower, and says so in its exit status.
package main

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// The exit statuses.
const (
	exitPass       = 0
	exitRegression = 1
	exitUnjudged   = 2
)

func main() {
	deferFirstCollection()
	// On Windows cobra would list every process at each start, and exit 1 if Explorer is our parent.
	cobra.MousetrapHelpText = ""
	os.Exit(run(os.Args[1:], os.Getenv, os.Stdin, os.Stdout, os.Stderr))
}

// app is one invocation: its surroundings, and the status that it ends with if nothing goes wrong.
type app struct {
	args           []string
	getenv         func(string) string
	stdin          io.Reader
	stdout, stderr io.Writer
	status         int
	notes          []string // about which files were read; those that no report takes go to stderr
}

// run is the whole program. A command that returns an error could not judge.
func run(args []string, getenv func(string) string, stdin io.Reader, stdout, stderr io.Writer) int {
	// A closed pipe must be a write error, not a death by signal. Ignoring the signal instead
	// would pass that on to the commands that we start.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)

	a := &app{args: args, getenv: getenv, stdin: stdin, stdout: stdout, stderr: stderr}
	err := a.execute()
	for _, note := range a.takeNotes() {
		a.say("note: %s", note)
	}
	if err != nil {
		for _, each := range split(err) {
			a.say("%v", each)
		}
		return exitUnjudged
	}
	return a.status
}

// say writes one inert line to standard error.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stderr, safe.Line("optrace-gate: "+fmt.Sprintf(format, args...)))
}

// split undoes errors.Join.
func split(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	var all []error
	for _, each := range joined.Unwrap() {
		all = append(all, split(each)...)
	}
	return all
}
