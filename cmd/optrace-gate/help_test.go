package main

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestHelpListsEveryFlagOnceAndFitsTheScreen(t *testing.T) {
	root := new(app).rootCommand()
	for _, cmd := range append(root.Commands(), root) {
		var stdout strings.Builder
		if status := run(append(strings.Fields(cmd.CommandPath())[1:], "--help"), noEnv, nil, &stdout, io.Discard); status != exitPass {
			t.Fatalf("%s --help exits %d", cmd.Name(), status)
		}
		help := stdout.String()
		cmd.InitDefaultHelpFlag()
		cmd.InitDefaultVersionFlag()
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if entries := regexp.MustCompile(`(?m)^  (-\w, )?--`+flag.Name+`\s`).FindAllString(help, -1); len(entries) != 1 {
				t.Errorf("%s --help lists --%s %d times", cmd.Name(), flag.Name, len(entries))
			}
		})
		for line := range strings.SplitSeq(help, "\n") {
			if len(line) > helpWidth {
				t.Errorf("%s --help has a line of %d columns: %s", cmd.Name(), len(line), line)
			}
		}
	}
}
