package main

import (
	"bytes"
	"errors"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/gate"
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

func (a *app) rootCommand() *cobra.Command {
	root := a.define(config.Judge, gate.Execute, &cobra.Command{
		Use:   "optrace-gate --baseline PATH --current PATH",
		Short: "Compare operator traces of two builds of an ML model, and fail on a slowdown",
		Example: `  # Compare two traces.
  optrace-gate --baseline before.json --current after.json

  # Save several runs as the baseline, and check later builds against it.
  optrace-gate baseline --out baseline.json traces/
  optrace-gate --baseline baseline.json --current 'new/*.csv' --html report.html

  # Start from a model instead: write a GitHub workflow that gates it.
  optrace-gate init model.onnx

  # Check a build against the latest commits in a history.
  optrace-gate --history branch:perf-history --current traces/`,
		Long: pathHelp + `
Repeat --baseline or --current to give several. Either side may be traces or a
saved baseline; the format is detected from the content.

Most flags can also be keys in .optrace-gate.yml, which holds the rules for
single operators too. A flag overrides the config.

` + exitStatusHelp,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	})
	root.AddCommand(a.initCommand(), a.recordCommand(), a.baselineCommand(), a.historyCommand(), a.inspectCommand(), a.runCommand(), a.calibrateCommand(), a.commentCommand())
	root.SetVersionTemplate("optrace-gate {{.Version}}\n")
	return root
}

// execute runs the command that the arguments name.
func (a *app) execute() error {
	root := a.rootCommand()
	// Cobra ignores write errors, so what it prints goes through a buffer.
	var printed bytes.Buffer
	root.SetOut(&printed)
	root.SetErr(io.Discard)
	root.SetArgs(append([]string{}, a.args...)) // nil would mean os.Args
	err := root.Execute()
	if printed.Len() > 0 {
		err = errors.Join(err, a.con.Print(printed.Bytes()))
	}
	return err
}
