// Package gate does the work of the commands, with no knowledge of how a command line is parsed.
//
// Execute is the main job: it loads the runs, compares them, writes the reports and publishes the
// verdict. `run`, `inspect`, `calibrate` and `history show` go through it too, each with its own way
// to load the runs or to analyse them. The other commands write no reports, and have functions of their own.
package gate

import (
	"errors"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/output"
)

// ErrRegression means that the verdict fails the build. The reports have the details. Any other
// error means that the command could not do its job.
var ErrRegression = errors.New("the gate failed")

// Request is one command with its flags and arguments.
type Request struct {
	Command config.Command
	Flags   config.Flags
	Args    []string // the arguments that are not flags
	// UsageError says what is wrong with the command line, if anything. Flags then holds the flags
	// that could still be read, so that the error reaches the requested reports, and Args the rest.
	UsageError error
}

// steps are the parts of Execute that differ between commands.
type steps struct {
	load    func(*job) (input, error)
	analyse func(*job, input) (output.Outcome, error)
}

var commands = map[config.Command]steps{
	config.Judge:       {(*job).loadSides, (*job).compare},
	config.Run:         {(*job).measureSides, (*job).compare},
	config.Inspect:     {(*job).loadArgs, (*job).inspect},
	config.Calibrate:   {(*job).loadArgs, (*job).calibrate},
	config.HistoryShow: {(*job).loadNothing, (*job).showHistory},
}

// Execute loads runs, analyses them, checks whether the pull request's label accepts the change,
// writes the reports and publishes the verdict.
//
// An error does not end it early. The error goes into the reports and the pull request's comment in
// place of a result, so that an earlier pass is never left standing.
func Execute(con *console.Console, req Request) error {
	command := commands[req.Command]
	j, err := newJob(con, req)
	defer j.close()

	var outcome output.Outcome
	if err == nil {
		outcome, err = catchPanic(func() (output.Outcome, error) {
			runs, err := command.load(j)
			if err != nil {
				return output.Outcome{}, err
			}
			return command.analyse(j, runs)
		})
	}
	if err != nil && outcome.Result == nil {
		outcome.Result = errorResult(err)
	}
	if j.givesVerdict() {
		j.completeResult(outcome.Result)
		j.reviewPullRequest(outcome.Result, err) // a label may accept the change, which makes the exit status 0
	}
	outcome, err = j.writeReports(outcome, err)
	if !j.givesVerdict() {
		return err
	}
	j.publish(outcome.Result)
	return j.exitError(outcome.Result, err)
}
