package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/console"
	"github.com/optrace-gate/optrace-gate/internal/gate"
)

// define gives cmd the flags of config.Table and its help, and makes it call action. It calls action
// after a usage error too, so that the error replaces the reports of an earlier run.
func (a *app) define(command config.Command, action func(*console.Console, gate.Request) error, cmd *cobra.Command) *cobra.Command {
	flags := config.Flags{}
	for _, setting := range config.For(command) {
		flag := cmd.Flags().VarPF(flagValue{setting, flags}, setting.Name, "", setting.Help)
		if setting.Arg == "" {
			flag.NoOptDefVal = "true"
		}
	}
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		req := gate.Request{Command: command, Flags: flags, Args: args}
		if takesOnlyFlags := command == config.Judge || command == config.Run; takesOnlyFlags && len(args) > 0 {
			req.UsageError = a.strayArgumentError(cmd, command, args[0])
		}
		return action(a.con, req)
	}
	// Cobra's own subcommands, such as completion, inherit the next two functions from the root.
	cmd.SetFlagErrorFunc(func(failed *cobra.Command, err error) error {
		if failed != cmd {
			return flagError(failed, 0, err) // it takes none of our settings
		}
		return action(a.con, parseLeniently(command, a.args, flagError(cmd, command, err)))
	})
	defaultHelp := cmd.HelpFunc()
	cmd.SetHelpFunc(func(asked *cobra.Command, args []string) {
		if asked != cmd {
			defaultHelp(asked, args)
			return
		}
		cmd.Print(helpText(cmd, command))
	})
	return cmd
}

// flagValue is a pflag.Value that only collects the flag's text. Package config parses that text,
// in the same way as a value in the config file.
type flagValue struct {
	setting config.Setting
	flags   config.Flags
}

func (f flagValue) Set(text string) error {
	if looksLikeFlag(text) {
		return missingValueError(f.setting.Name, text)
	}
	f.flags[f.setting.Name] = append(f.flags[f.setting.Name], text)
	return nil
}

func (f flagValue) String() string { return f.setting.Default }

func (f flagValue) Type() string { return cmp.Or(f.setting.Arg, "bool") }

// looksLikeFlag reports whether arg is a long flag. The parser would take it for the value of the
// flag before it when a shell variable is unset, as in --json $FILE --html r.html.
func looksLikeFlag(arg string) bool { return len(arg) > len("--") && strings.HasPrefix(arg, "--") }

// parseLeniently reads the known flags of a command line that the flag parser has rejected. All the
// other words become Args, so that the error's reports cannot overwrite a file that they name.
func parseLeniently(command config.Command, args []string, usageErr error) gate.Request {
	req := gate.Request{Command: command, Flags: config.Flags{}, UsageError: usageErr}
	settings := config.For(command)
	for i := 0; i < len(args); i++ {
		name, value, hasValue := strings.Cut(args[i], "=")
		known := slices.IndexFunc(settings, func(s config.Setting) bool { return "--"+s.Name == name })
		switch {
		case known < 0:
			req.Args = append(req.Args, args[i], value)
			continue
		case hasValue:
		case settings[known].Arg == "":
			value = "true"
		case i+1 < len(args) && !looksLikeFlag(args[i+1]):
			i++
			value = args[i]
		default:
			continue
		}
		req.Flags[name[2:]] = append(req.Flags[name[2:]], value)
	}
	return req
}
