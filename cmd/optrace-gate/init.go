package main

import (
	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/gate"
)

func (a *app) initCommand() *cobra.Command {
	return a.define(config.Init, gate.Init, &cobra.Command{
		Use:   "init MODEL.onnx",
		Short: "Write a config and a GitHub workflow that gate an ONNX model",
		Example: `  # Gate a model on GitHub's own runners.
  optrace-gate init model.onnx

  # Gate it on the NPU of a self-hosted Windows-on-Arm machine.
  optrace-gate init model.onnx --provider qnn`,
		Long: `It writes .optrace-gate.yml and .github/workflows/optrace-gate.yml at the top
of the repository, and overwrites nothing. The workflow measures a pull request
and its base alternately, and adds each commit of main to a history.

The flags go into the workflow's record commands.`,
	})
}
