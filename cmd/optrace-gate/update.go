package main

import (
	"strings"
)

// updateCommand returns the command that saves the traces as the baseline.
func (j *job) updateCommand(traces []string) string {
	return "optrace-gate baseline --out " + j.settings.Baseline[0] + " " + strings.Join(traces, " ")
}
