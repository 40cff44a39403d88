package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/calibrate"
	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/load"
	"github.com/optrace-gate/optrace-gate/internal/report"
)

func (a *app) calibrateCommand() *cobra.Command {
	return a.define(config.Calibrate, &cobra.Command{
		Use:   "calibrate PATH...",
		Short: "Measure the noise in runs of an unchanged model",
		Long: `calibrate takes four or more runs of an unchanged model, each from a process of its own.
It reports their noise, how often the present config would have gone red on them and
what it could catch, and ends with a config to start from.`,
		Example: `  optrace-gate calibrate traces/
  optrace-gate calibrate --threshold 5% --format json baseline.json`,
	}, a.calibrate)
}

func (a *app) calibrate(line commandLine) error {
	settings, err := line.settings(config.ReadFile)
	var calibration *calibrate.Calibration
	if err == nil {
		calibration, err = a.calibrateFiles(settings, line.args)
	}
	switch asJSON := settings.Format == "json"; {
	case err != nil && asJSON:
		return errors.Join(err, a.print(func(w io.Writer) error { return report.JSON(w, unjudgeable(err)) }))
	case err != nil:
		return err
	case asJSON:
		return a.print(func(w io.Writer) error { return report.CalibrationJSON(w, calibration) })
	}
	return a.print(func(w io.Writer) error { return report.CalibrationText(w, calibration, a.terminal()) })
}

func (a *app) calibrateFiles(s *config.Settings, paths []string) (*calibrate.Calibration, error) {
	sides, err := a.load(s, load.Paths(paths...))
	if err != nil {
		return nil, err
	}
	calibration, err := calibrate.Calibrate(sides[0], calibrate.Options{Policy: s.Policy, WarnIsRed: s.FailOn == "warn"})
	if err != nil {
		return nil, err
	}
	calibration.Warnings = append(calibration.Warnings, a.takeNotes()...)
	return calibration, nil
}
