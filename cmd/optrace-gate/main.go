// Command optrace-gate is a performance gate for ML models. It compares the operator traces of a
// baseline and a current build, reports what got slower, and gives its verdict as the exit status.
//
// This package only reads the command line and sets the exit status. Package gate does the work.
package main

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/gate"
	"github.com/optrace-gate/optrace-gate/internal/gctune"
)

// The exit statuses.
const (
	exitPass       = 0
	exitRegression = 1
	exitUnjudged   = 2
)

func main() {
	gctune.DelayFirstCollection()
	// Otherwise cobra lists every Windows process at each start, and exits 1 if Explorer started us.
	cobra.MousetrapHelpText = ""
	os.Exit(run(os.Args[1:], os.Getenv, os.Stdin, os.Stdout, os.Stderr))
}

// app is one invocation of the program.
type app struct {
	args []string
	con  *console.Console
}

// run is the whole program. It returns the exit status.
func run(args []string, getenv func(string) string, stdin io.Reader, stdout, stderr io.Writer) int {
	// Catching SIGPIPE turns a closed pipe into a write error, instead of killing the process.
	// Ignoring the signal would do that too, but the commands that we start would inherit it.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)

	con := &console.Console{Stdin: stdin, Stdout: stdout, Stderr: stderr, Getenv: getenv, Environ: os.Environ()}
	err := (&app{args, con}).execute()
	switch {
	case err == nil:
		return exitPass
	case errors.Is(err, gate.ErrRegression):
		return exitRegression
	}
	for _, each := range gate.SplitErrors(err) {
		con.Logf("%v", each)
	}
	return exitUnjudged
}
