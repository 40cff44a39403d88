package main

import (
	"bytes"
	"errors"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
)

// version is set by a release build, with -ldflags "-X main.version=v1.2.3".
var version string

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// execute runs the command that the arguments name.
func (a *app) execute() error {
	root := a.gateCommand(config.Judge, &cobra.Command{
		Use:   "optrace-gate --baseline PATH --current PATH",
		Short: "A performance gate for ML models",
		Long: `optrace-gate compares the operator traces of two builds of an ML model, and says
which operators got slower.

A PATH is a file, a directory, a glob or - for standard input. Either side may be
traces or a saved baseline; the format is found from the content.
A flag beats the key of the same name in .optrace-gate.yml, which also holds rules.

Exit status: 0 pass or warnings only, 1 a regression, 2 could not judge.`,
		Example: `  # Compare two traces.
  optrace-gate --baseline before.json --current after.json

  # Save several runs as the baseline, and gate later builds on it.
  optrace-gate baseline --out baseline.json traces/
  optrace-gate --baseline baseline.json --current 'new/*.csv' --html report.html`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}, (*job).judgeFiles)
	root.AddCommand(a.baselineCommand(), a.inspectCommand(), a.runCommand(), a.calibrateCommand(), a.commentCommand())
	root.SetVersionTemplate("optrace-gate {{.Version}}\n")

	// Cobra drops the errors of writing its help.
	var help bytes.Buffer
	root.SetOut(&help)
	root.SetErr(io.Discard)
	root.SetArgs(append([]string{}, a.args...)) // nil would mean os.Args
	err := root.Execute()
	if help.Len() > 0 {
		err = errors.Join(err, a.writeStdout(help.Bytes()))
	}
	return err
}
