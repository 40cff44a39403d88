package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
)

// commandLine is what a command was given.
type commandLine struct {
	command config.Command
	flags   config.Flags
	args    []string // those that are not flags
	// mistake is why the line could not be parsed. The flags are then those that could be made
	// out, so that the reports asked for can still be written, and args has all the rest.
	mistake error
}

// define gives cmd the table's flags for the command, and has it call action, on bad usage too.
func (a *app) define(command config.Command, cmd *cobra.Command, action func(commandLine) error) *cobra.Command {
	flags := config.Flags{}
	cmd.Flags().SortFlags = false
	for _, setting := range config.For(command) {
		flag := cmd.Flags().VarPF(flagText{setting, flags}, setting.Name, "", setting.Help)
		if setting.Arg == "" {
			flag.NoOptDefVal = "true"
		}
	}
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return action(commandLine{command: command, flags: flags, args: args})
	}
	cmd.SetFlagErrorFunc(func(failed *cobra.Command, err error) error {
		if failed != cmd { // one of cobra's own subcommands
			return err
		}
		return action(salvage(command, a.args, usageError(cmd, command, err)))
	})
	return cmd
}

// flagText only collects a flag's text. Package config reads it, as it reads the config's.
type flagText struct {
	setting config.Setting
	flags   config.Flags
}

func (f flagText) Set(text string) error {
	if isFlag(text) {
		return lacksValue(f.setting.Name, text)
	}
	f.flags[f.setting.Name] = append(f.flags[f.setting.Name], text)
	return nil
}

func (f flagText) String() string { return f.setting.Default }

func (f flagText) Type() string {
	if f.setting.Arg == "" {
		return "bool"
	}
	return f.setting.Arg
}

// settings resolves the flags and the config, which read gets by its path. Even with an error,
// the settings hold all that was right.
func (line commandLine) settings(read func(path string) ([]byte, error)) (*config.Settings, error) {
	var file *config.File
	var unread error
	if line.command != config.Comment {
		file, unread = config.Find(line.flags.Last("config"), read)
	}
	settings, err := config.Resolve(line.command, line.flags, file)
	return settings, errors.Join(line.mistake, unread, err)
}
