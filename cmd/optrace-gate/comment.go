package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
)

func (a *app) commentCommand() *cobra.Command {
	return a.define(config.Comment, &cobra.Command{
		Use:   "comment REPORT.json...",
		Short: "Post saved JSON reports as one pull-request comment",
	}, func(line commandLine) error {
		if _, err := line.settings(readConfigFile); err != nil {
			return err
		}
		return errors.ErrUnsupported
	})
}
