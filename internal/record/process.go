package record

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/optrace-gate/optrace-gate/internal/tail"
)

// process is one Python that runs recorder.py.
type process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
	output tail.Writer // all that it prints besides its replies
}

// failure is an exception in the script, or the end of its process where a reply was due.
type failure struct {
	stage   stage
	message string
	crashed bool
}

func (f *failure) Error() string { return f.message }

func start(ctx context.Context, python, script string, environ []string) (*process, error) {
	p := &process{cmd: exec.CommandContext(ctx, python, script)}
	p.cmd.Env, p.cmd.Stderr, p.cmd.WaitDelay = environ, &p.output, time.Second
	stdout, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if p.stdin, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	p.stdout = bufio.NewReader(stdout)
	p.cmd.Cancel = func() error {
		stdout.Close() // if python is a wrapper script, its child would keep the pipe open
		return p.cmd.Process.Kill()
	}
	return p, p.cmd.Start()
}

// send ignores a write error, since the next receive reports why the process has ended.
func (p *process) send(message any) {
	_ = json.MarshalWrite(p.stdin, message, jsontext.AllowInvalidUTF8(true))
	_, _ = io.WriteString(p.stdin, "\n")
}

// receive waits for the reply that ends a stage. Its error is a *failure.
func (p *process) receive(during stage) (r reply, _ error) {
	for {
		line, err := p.stdout.ReadString('\n')
		text, isReply := strings.CutPrefix(line, replyMark)
		switch {
		case err != nil:
			return r, &failure{stage: during, message: p.close(), crashed: true}
		case !isReply:
			fmt.Fprint(&p.output, line)
		case json.Unmarshal([]byte(text), &r, jsontext.AllowInvalidUTF8(true)) != nil:
			return r, &failure{stage: during, message: "its reply was mixed with other output"}
		case r.Failed != "":
			return r, &failure{stage: r.Failed, message: r.Error}
		default:
			return r, nil
		}
	}
}

// close waits for the process to end, and returns how it did. It may be called again.
func (p *process) close() (status string) {
	if p.cmd.ProcessState == nil {
		p.stdin.Close()
		go func() { _, _ = io.Copy(&p.output, p.stdout) }() // a full pipe would block its exit
		_ = p.cmd.Wait()                                    // ProcessState has the outcome
	}
	return p.cmd.ProcessState.String()
}
