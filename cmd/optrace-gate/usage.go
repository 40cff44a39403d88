package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
)

func missingValueError(name, next string) error {
	return &diag.Error{
		Cause: fmt.Sprintf("--%s has no value before %s", name, diag.Quote(next)),
		Cure:  "give it one, or check the variable that should hold it",
	}
}

// flagError adds a cure to an error of the flag parser.
func flagError(cmd *cobra.Command, command config.Command, err error) error {
	if ours, ok := errors.AsType[*diag.Error](err); ok {
		return ours
	}
	seeHelp := fmt.Sprintf("see %s --help", cmd.CommandPath())
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return &diag.Error{Cause: err.Error(), Cure: seeHelp}
	}
	dashes, name := "--", unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" { // as in -baseline=a.csv
		dashes = "-"
		name, _, _ = strings.Cut(letters, "=")
	}
	return &diag.Error{Cause: "unknown flag " + diag.Quote(dashes+name), Cure: flagHint(cmd, command, name) + seeHelp}
}

// flagHint returns the start of a cure for an unknown flag, or "". It names the one or two commands that
// have the flag, or else the flag that was probably meant.
func flagHint(cmd *cobra.Command, command config.Command, name string) string {
	var names, owners []string
	for _, setting := range config.For(command) {
		names = append(names, setting.Name)
	}
	for _, other := range cmd.Root().Commands() {
		if other != cmd && other.Flags().Lookup(name) != nil {
			owners = append(owners, other.CommandPath())
		}
	}
	switch nearest, near := config.Nearest(name, names); {
	case (len(owners) == 1 || len(owners) == 2 && !near) && nearest != name:
		return "it belongs to " + strings.Join(owners, " and ") + "; "
	case near && len(name) > 2:
		return "did you mean --" + nearest + "? Otherwise "
	}
	return ""
}

// strayArgumentError explains an argument that was given to a command that takes only flags.
func (a *app) strayArgumentError(cmd *cobra.Command, command config.Command, arg string) error {
	names := []string{"--version"}
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	if nearest, ok := config.Nearest(arg, names); ok && arg == a.args[0] {
		return &diag.Error{Cause: "unknown command " + diag.Quote(arg), Cure: fmt.Sprintf("did you mean %q?", nearest)}
	}
	if command == config.Judge && arg == a.args[0] && !looksLikePath(arg) {
		return &diag.Error{Cause: "unknown command " + diag.Quote(arg), Cure: "to compare traces, run " + cmd.Use + "; optrace-gate --help lists the commands"}
	}
	cure := "put --baseline or --current before each path, and quote a glob so that the shell does not expand it"
	previous := a.args[max(slices.Index(a.args, arg)-1, 0)]
	switch flag := cmd.Flags().Lookup(strings.TrimPrefix(previous, "--")); {
	case flag != nil && flag.NoOptDefVal != "" && slices.Contains([]string{"true", "false"}, strings.ToLower(arg)):
		cure = fmt.Sprintf("write %s=%s", previous, arg)
	case command == config.Run:
		cure = "quote each command as a whole, as in --current-cmd \"python record.py new.onnx\""
	}
	return &diag.Error{Cause: "unexpected argument " + diag.Quote(arg), Cure: cure}
}

// looksLikePath reports whether arg names a file, or has the punctuation of a path, a glob or - for
// standard input.
func looksLikePath(arg string) bool {
	_, err := os.Lstat(arg)
	return err == nil || arg == "-" || strings.ContainsAny(arg, `./\*?[{`)
}
