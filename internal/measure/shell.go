package measure

import (
	"context"
	"io"
	"os"
	"time"
)

// drainTime is how long output is still read once a command has ended. Only a daemon that
// detached itself, such as adb's server, can hold the pipe open that long.
const drainTime = 250 * time.Millisecond

// runShell runs a command line through the platform's shell, with no input and with both of its
// streams going to output. When ctx ends, so does the command's whole process tree, and the error
// is the context's cause.
func runShell(ctx context.Context, line string, environ []string, output io.Writer) error {
	// With a pipe of its own making, os/exec would wait for every background child to close it.
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reader.Close()
	cmd := shellCommand(line)
	cmd.Env, cmd.Stdout, cmd.Stderr = environ, writer, writer
	processes, err := startTree(cmd)
	writer.Close()
	if err != nil {
		return err
	}

	drained, exited := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(output, reader) // it fails only when the pipe is closed under it
	}()
	var status error
	go func() {
		defer close(exited)
		status = cmd.Wait()
	}()

	select {
	case <-exited:
		err = status
	case <-ctx.Done():
		processes.stop()
		err = context.Cause(ctx)
	}
	// What the command left running would disturb the next measurement, or go on writing its trace.
	processes.release()
	select {
	case <-drained:
	case <-time.After(drainTime):
	}
	return err
}
