package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// isFlag tells a flag from a value. The parser would take one for the other after an unset
// variable, as in --json $FILE --html r.html.
func isFlag(arg string) bool { return len(arg) > len("--") && strings.HasPrefix(arg, "--") }

func lacksValue(name, next string) error {
	return &diag.Error{
		Cause: fmt.Sprintf("--%s has no value before %s", name, diag.Quote(next)),
		Cure:  "give it one, or check the variable that should hold it",
	}
}

// usageError adds the cure to the flag parser's error.
func usageError(cmd *cobra.Command, command config.Command, err error) error {
	if ours, ok := errors.AsType[*diag.Error](err); ok {
		return ours
	}
	help := fmt.Sprintf("see %s --help", cmd.CommandPath())
	flag, unknown := strings.CutPrefix(err.Error(), "unknown flag: ")
	if strings.HasPrefix(err.Error(), "unknown shorthand flag: ") {
		_, flag, unknown = strings.Cut(err.Error(), "' in ")
		flag, _, _ = strings.Cut(flag, "=")
	}
	if !unknown {
		return &diag.Error{Cause: err.Error(), Cure: help}
	}
	if hint := flagHint(cmd, command, strings.TrimLeft(flag, "-")); hint != "" {
		help = hint + " " + help
	}
	return &diag.Error{Cause: "unknown flag " + diag.Quote(flag), Cure: help}
}

// flagHint names the flag that was probably meant, or else the one command that has this one.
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
	case len(owners) == 1 && nearest != name:
		return "it belongs to " + owners[0] + ";"
	case near && len(name) > 2:
		return "did you mean --" + nearest + "? Otherwise"
	}
	return ""
}

// strayArgument explains an argument of a command that takes only flags.
func (a *app) strayArgument(cmd *cobra.Command, command config.Command, arg string) error {
	names := []string{"--version"}
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	if nearest, ok := config.Nearest(arg, names); ok && arg == a.args[0] {
		return &diag.Error{Cause: "unknown command " + diag.Quote(arg), Cure: fmt.Sprintf("did you mean %q?", nearest)}
	}
	cure := "put --baseline or --current before each path, and quote a glob so that the shell leaves it alone"
	before := a.args[max(slices.Index(a.args, arg)-1, 0)]
	switch flag := cmd.Flags().Lookup(strings.TrimPrefix(before, "--")); {
	case flag != nil && flag.NoOptDefVal != "" && slices.Contains([]string{"true", "false"}, strings.ToLower(arg)):
		cure = fmt.Sprintf("write %s=%s", before, arg)
	case command == config.Run:
		cure = "quote each command as a whole, as in --current-cmd \"python record.py new.onnx\""
	}
	return &diag.Error{Cause: "unexpected argument " + diag.Quote(arg), Cure: cure}
}

// salvage reads on where the flag parser gave up.
func salvage(command config.Command, args []string, mistake error) commandLine {
	line := commandLine{command: command, flags: config.Flags{}, mistake: mistake}
	settings := config.For(command)
	for i := 0; i < len(args); i++ {
		name, value, hasValue := strings.Cut(args[i], "=")
		known := slices.IndexFunc(settings, func(s config.Setting) bool { return "--"+s.Name == name })
		switch {
		case known < 0:
			line.args = append(line.args, args[i], value)
			continue
		case hasValue:
		case settings[known].Arg == "":
			value = "true"
		case i+1 < len(args) && !isFlag(args[i+1]):
			i++
			value = args[i]
		default:
			continue
		}
		line.flags[name[2:]] = append(line.flags[name[2:]], value)
	}
	return line
}
