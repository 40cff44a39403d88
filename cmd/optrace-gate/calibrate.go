package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
)

func (a *app) calibrateCommand() *cobra.Command {
	return a.define(config.Calibrate, &cobra.Command{
		Use:   "calibrate PATH...",
		Short: "Measure the noise in runs of an unchanged model",
	}, func(line commandLine) error {
		if _, err := line.settings(readConfigFile); err != nil {
			return err
		}
		return errors.ErrUnsupported
	})
}
