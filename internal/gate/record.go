package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/signal"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/measure"
	"github.com/optrace-gate/optrace-gate/internal/pathspec"
	"github.com/optrace-gate/optrace-gate/internal/progress"
	"github.com/optrace-gate/optrace-gate/internal/record"
)

// Record is the record command.
func Record(con *console.Console, req Request) error {
	err := recordModel(con, req)
	if err != nil {
		measure.LeaveError(con.Getenv, diag.AsError(err))
	}
	return err
}

func recordModel(con *console.Console, req Request) error {
	s, model, err := req.settingsAndModel()
	if err != nil {
		return err
	}
	roundDir := con.Getenv(measure.OutVariable)
	out := cmp.Or(s.Out, roundDir)
	if out == "" {
		return &diag.Error{Cause: "there is no directory for the traces", Cure: "give --out DIR, or set " + measure.OutVariable}
	}
	// `run` repeats the command itself, and pairs one run of each side. It starts a round with an empty
	// directory, so a trace that is already there is of this round, and must stay.
	inRound := roundDir != "" && pathspec.IsWithin(out, roundDir)
	if measure.InRound(con.Getenv) {
		if err := checkRound(model, out, inRound); err != nil {
			return err
		}
	}
	if inRound && !s.Given("runs") {
		s.Runs = 1
	}
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	return record.Record(ctx, record.Options{
		Model: model, Out: out, Replace: !inRound,
		Runs: s.Runs, Iterations: s.Iterations, Threads: s.Threads, Provider: s.Provider, ProviderOptions: s.ProviderOptions, Shapes: s.Shapes,
		Python: s.Python, Environ: con.Environ,
		Progress: progress.Display{Out: con.Stderr, Width: con.ProgressWidth()},
		Note:     func(text string) { con.Logf("%s", text) },
		Output:   func(lines []string) { showOutput(con, "ONNX Runtime's", lines) },
	})
}

// checkRound finds the mistakes that only a command of `run` can make.
func checkRound(model, out string, inRound bool) error {
	if !inRound {
		return &diag.Error{
			Cause: fmt.Sprintf("--out %s is outside this round's directory, so the model would not be judged", diag.Quote(out)),
			Cure:  fmt.Sprintf(`leave out --out, or write it like --out "%s/encoder"`, measure.OutReference),
		}
	}
	err := record.CheckModel(model)
	if errors.Is(err, fs.ErrNotExist) {
		diag.AsError(err).Cure = "check the path; if the change renames the model, keep the old path in the baseline's command until it is merged, and if it adds the model, merge that first"
	}
	return err
}

// settingsAndModel returns the flags and the one argument of record or init. Neither reads the config, whose
// runs and iterations are those of other commands.
func (r Request) settingsAndModel() (*config.Settings, string, error) {
	s, err := config.Resolve(r.Command, r.Flags, nil)
	switch err = cmp.Or(r.UsageError, err); {
	case err != nil:
		return nil, "", err
	case len(r.Args) == 0 || r.Args[0] == "":
		return nil, "", &diag.Error{Cause: "no model was given", Cure: "give the path of an .onnx file"}
	case len(r.Args) > 1:
		return nil, "", &diag.Error{Cause: "unexpected argument " + diag.Quote(r.Args[1]), Cure: "give one model, and repeat --shape before each shape"}
	}
	return s, r.Args[0], nil
}
