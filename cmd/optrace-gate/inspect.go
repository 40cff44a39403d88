package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/load"
)

func (a *app) inspectCommand() *cobra.Command {
	return a.define(config.Inspect, &cobra.Command{
		Use:   "inspect PATH...",
		Short: "Summarise traces or a saved baseline",
		Example: `  optrace-gate inspect profile.json
  optrace-gate inspect --warmup 0 --html profile.html traces/`,
	}, a.inspect)
}

func (a *app) inspect(line commandLine) error {
	settings, err := line.settings(config.ReadFile)
	out, clash := a.planOutputs(settings, line.args)
	if err = errors.Join(err, clash); err == nil {
		err = a.summarise(settings, line.args, out)
	}
	if err == nil {
		return nil
	}
	// Only a program or a browser needs the error as a report.
	out.printed = slices.DeleteFunc(out.printed, func(format string) bool { return format == "text" })
	return errors.Join(err, out.write(a.comparisonRenderer(unjudgeable(err)), true))
}

func (a *app) summarise(settings *config.Settings, paths []string, out *outputs) error {
	sides, err := a.load(settings, load.Paths(paths...))
	if err != nil {
		return err
	}
	inspection := compare.Inspect(sides[0])
	inspection.Warnings = append(inspection.Warnings, a.takeNotes()...)
	return out.write(a.inspectionRenderer(inspection), false)
}
