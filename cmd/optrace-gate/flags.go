package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
	"github.com/optrace-gate/optrace-gate/internal/trace"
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

// usageError adds the cure to the flag parser's error.
func usageError(cmd *cobra.Command, command config.Command, err error) error {
	help := fmt.Sprintf("see %s --help", cmd.CommandPath())
	name, unknown := strings.CutPrefix(err.Error(), "unknown flag: ")
	if !unknown {
		return &trace.Error{Cause: err.Error(), Cure: help}
	}
	var names []string
	for _, setting := range config.For(command) {
		names = append(names, "--"+setting.Name)
	}
	if nearest, ok := config.Nearest(name, names); ok {
		help = fmt.Sprintf("did you mean %s? Otherwise %s", nearest, help)
	}
	return &trace.Error{Cause: "unknown flag " + trace.Quote(name), Cure: help}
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
		case i+1 < len(args):
			i++
			value = args[i]
		default:
			continue
		}
		line.flags[name[2:]] = append(line.flags[name[2:]], value)
	}
	return line
}

// settings resolves the flags and the config, which read gets by its path. Even with an error,
// the settings hold all that was right.
func (line commandLine) settings(read func(path string) ([]byte, error)) (*config.Settings, error) {
	var file *config.File
	var unread error
	if line.command != config.Comment {
		file, unread = findConfig(line.flags.Last("config"), read)
	}
	settings, err := config.Resolve(line.command, line.flags, file)
	return settings, errors.Join(line.mistake, unread, err)
}

// findConfig reads the config that was named or, with no name, the default one if it exists.
func findConfig(name string, read func(path string) ([]byte, error)) (*config.File, error) {
	path := cmp.Or(name, config.DefaultFile)
	data, err := read(path)
	if _, ours := errors.AsType[*trace.Error](err); ours {
		return nil, err
	}
	switch {
	case err == nil:
		return &config.File{Name: path, Data: data}, nil
	case name == "" && errors.Is(err, fs.ErrNotExist):
		return nil, misnamedConfig()
	}
	return nil, &trace.Error{File: path, Cause: "the config cannot be read: " + reason(err), Cure: "check the path and its permissions", Err: err}
}

// misnamedConfig refuses to judge without a config that the user surely meant to apply.
func misnamedConfig() error {
	const other = ".optrace-gate.yaml"
	if _, exists := statTarget(other); !exists {
		return nil
	}
	return &trace.Error{File: other, Cause: "a config of this name is not read", Cure: "rename it to " + config.DefaultFile + ", or name it with --config"}
}

// readConfigFile reads a config from the disk, but no more than shows that it is too large.
func readConfigFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, config.MaxFileSize+1))
}

// reason is a file error without its path, which may be that of a temporary file.
func reason(err error) string {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err.Error()
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err.Error()
	}
	return err.Error()
}
