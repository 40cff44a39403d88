package main

import (
	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/gate"
)

func (a *app) recordCommand() *cobra.Command {
	return a.define(config.Record, gate.Record, &cobra.Command{
		Use:   "record MODEL.onnx --out DIR",
		Short: "Profile an ONNX model with your ONNX Runtime for Python",
		Example: `  # Record five runs on the CPU, for two lengths of input.
  optrace-gate record bert.onnx --out traces --shape ids=1x32 --shape ids=1x256

  # Compare two models, measuring them alternately.
  optrace-gate run --baseline-cmd "optrace-gate record old.onnx" \
                   --current-cmd "optrace-gate record new.onnx"`,
		Long: `Each run is a process of its own, with the same generated inputs. A dynamic
batch is 1, an image 224x224, and a sequence 64 long.

The new traces replace those of the same model in DIR. The config is not read.

Exit status: 0 recorded, 2 could not record or the provider was not used.`,
	})
}
