//go:build linux || darwin

package measure

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// startChild starts a command that prints one process id. It returns that id, and a channel that
// receives the result of runShell.
func startChild(ctx context.Context, t *testing.T, line string) (int, <-chan error) {
	t.Helper()
	reader, writer := io.Pipe()
	outcome := make(chan error, 1)
	go func() {
		outcome <- runShell(ctx, line, os.Environ(), writer)
		writer.Close()
	}()
	lines := bufio.NewScanner(reader)
	lines.Scan()
	id, err := strconv.Atoi(lines.Text())
	if err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = io.Copy(io.Discard, reader) }()
	return id, outcome
}

func alive(id int) bool {
	return slices.ContainsFunc(listProcesses(), func(p process) bool { return p.id == id })
}

func expectEnd(t *testing.T, id int) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); alive(id); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			_ = syscall.Kill(id, syscall.SIGKILL)
			t.Fatalf("process %d outlived its command", id)
		}
	}
}

// Perl, which comes with git, is the only tool that can change session or group on both Linux and macOS.
const (
	newSession = `perl -MPOSIX -e '$| = 1; setsid; print "$$\n"; sleep 600'`
	newGroup   = `perl -e '$| = 1; setpgrp; print "$$\n"; sleep 600'`
)

func needPerl(t *testing.T) {
	t.Helper()
	if runShell(t.Context(), "perl -MPOSIX -e 1", os.Environ(), io.Discard) != nil {
		t.Skip("perl is not installed")
	}
}

func TestStopEndsTheWholeTree(t *testing.T) {
	for name, line := range map[string]string{
		"a grandchild":               `sh -c 'sleep 600 & echo $!; wait'; true`,
		"one that ignores SIGTERM":   `trap '' TERM; sleep 600 & echo $!; wait`,
		"a session of its own":       newSession + "; true",
		"an orphan in its own group": "(" + newGroup + " &); sleep 600",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			needPerl(t)
			ctx, cancel := context.WithCancelCause(t.Context())
			id, outcome := startChild(ctx, t, line)
			if !alive(id) {
				t.Error("the child is not in the process table")
			}
			cancel(errTimeout)
			if err := <-outcome; !errors.Is(err, errTimeout) {
				t.Errorf("got %v, want the context's cause", err)
			}
			expectEnd(t, id)
		})
	}
}

func TestBackgroundChildIsEnded(t *testing.T) {
	id, outcome := startChild(t.Context(), t, "sleep 600 & echo $!")
	if err := <-outcome; err != nil {
		t.Error(err)
	}
	expectEnd(t, id)
}

func TestDaemonHoldingThePipeIsNotWaitedFor(t *testing.T) {
	needPerl(t)
	// The parent exits only after the child has detached, which the child signals by closing a pipe.
	id, outcome := startChild(t.Context(), t,
		`perl -MPOSIX -e 'pipe R, W; if ($id = fork) { close W; <R>; print "$id\n" } else { setsid; close W; sleep 600 }'`)
	if err := <-outcome; err != nil {
		t.Error(err)
	}
	if !alive(id) {
		t.Fatal("the daemon was ended")
	}
	_ = syscall.Kill(id, syscall.SIGKILL)
}
