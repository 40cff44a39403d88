package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/optrace-gate/optrace-gate/internal/config"
)

// The layout of the help, in columns.
const (
	helpWidth     = 80
	flagColumn    = 29 // where a flag's description starts
	commandColumn = 14 // where a command's description starts
)

// The lines that the help of several commands has.
const (
	pathHelp       = "A PATH is a file, a directory, a glob, or - for standard input."
	exitStatusHelp = "Exit status: 0 passed or only warned, 1 a regression, 2 could not judge."
)

// helpText returns a command's help. What a newcomer needs comes first: one line on the command, its
// examples and its common flags. The other flags follow, under the headings of config.Groups.
func helpText(cmd *cobra.Command, command config.Command) string {
	common, grouped := "", map[config.Group]string{}
	for _, setting := range config.For(command) {
		if setting.CommonIn&command != 0 {
			common += flagEntry(setting)
		} else {
			grouped[setting.Group] += flagEntry(setting)
		}
	}
	var commands string
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			commands += entry(sub.Name(), sub.Short, commandColumn)
		}
	}
	other := entry("-h, --help", "show this help", flagColumn)
	if cmd.Version != "" {
		other += entry("-v, --version", "show the version", flagColumn)
	}

	sections := []string{cmd.Short + ".\n"}
	add := func(heading, body string) {
		if body != "" {
			sections = append(sections, heading+strings.TrimSuffix(body, "\n")+"\n")
		}
	}
	add("Usage:\n  ", cmd.UseLine())
	add("Examples:\n", cmd.Example)
	add("Common flags:\n", common)
	add("Commands (each has its own --help):\n", commands)
	add("", cmd.Long)
	for _, group := range config.Groups {
		add(string(group)+":\n", grouped[group])
	}
	add("Other:\n", other)
	return strings.Join(sections, "\n")
}

func flagEntry(setting config.Setting) string {
	description := setting.Help
	if setting.Default != "" {
		description += " (default" + noBreakSpace + setting.Default + ")"
	}
	return entry(strings.TrimSpace("--"+setting.Name+" "+setting.Arg), description, flagColumn)
}

// noBreakSpace keeps two words of a description on one line. It is printed as a plain space.
const noBreakSpace = "\u00a0"

// entry lays out a term with its description, which starts at column. A long term gets its own line.
func entry(term, description string, column int) string {
	var text strings.Builder
	line := "  " + term
	for i, word := range strings.Split(description, " ") {
		word = strings.ReplaceAll(word, noBreakSpace, " ")
		if i == 0 && len(line)+2 > column || len(line)+1+len(word) > helpWidth {
			text.WriteString(line + "\n")
			line = ""
		}
		line = fmt.Sprintf("%-*s %s", column-1, line, word)
	}
	return text.String() + line + "\n"
}
