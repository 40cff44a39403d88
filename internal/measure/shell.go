package measure

import (
	"context"
	"io"
	"os"
	"time"
)

// drainTime is how long a command's output is still read after it has exited. Only a daemon that
// detached itself, such as adb's server, can hold the pipe open that long.
const drainTime = 250 * time.Millisecond

// runShell runs a command line through the platform's shell, with no input and with both of its
// streams going to output. If ctx ends first, the command's whole process tree is stopped, and the
// error is the context's cause.
func runShell(ctx context.Context, line string, environ []string, output io.Writer) error {
	// If os/exec created the pipe, Wait would block until every background child had closed it.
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
		_, _ = io.Copy(output, reader) // it fails only when the deferred Close interrupts it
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
	// Kill what the command left running. It would disturb the next measurement, or keep writing the trace.
	processes.release()
	select {
	case <-drained:
	case <-time.After(drainTime):
	}
	return err
}
