package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/config"
)

func (a *app) runCommand() *cobra.Command {
	return a.gateCommand(config.Run, &cobra.Command{
		Use:   "run --baseline-cmd CMD --current-cmd CMD",
		Short: "Measure both sides in turn, then judge",
	}, func(*job) (*compare.Result, error) {
		return nil, errors.ErrUnsupported
	})
}
