package console

import (
	"io"
	"os"
	"strconv"

	"golang.org/x/term"
)

// fallbackWidth is the width of a text report that goes to a file or a pipe.
const fallbackWidth = 120

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// terminalWidth returns a terminal's columns, or 0 for any other stream.
func terminalWidth(stream io.Writer) int {
	if file, ok := stream.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil {
			return columns
		}
	}
	return 0
}

// Width returns the columns that standard output should fit into. COLUMNS overrides the terminal.
func (c *Console) Width() int {
	if columns, err := strconv.Atoi(c.Getenv("COLUMNS")); err == nil && columns > 0 {
		return columns
	}
	if columns := terminalWidth(c.Stdout); columns > 0 {
		return columns
	}
	return fallbackWidth
}

// Color reports whether standard output should get colour. It honours NO_COLOR and FORCE_COLOR.
func (c *Console) Color() bool {
	switch force := c.Getenv("FORCE_COLOR"); {
	case c.Getenv("NO_COLOR") != "" || force == "0":
		return false
	case force != "":
		return true
	}
	file, ok := c.Stdout.(*os.File)
	return ok && IsTerminal(file) && c.Getenv("TERM") != "dumb" && enableEscapes(file)
}

// ProgressWidth returns the columns of standard error if a progress line can be redrawn there, and
// otherwise 0. A CI job may have a terminal, but its log would keep every redrawn line.
func (c *Console) ProgressWidth() int {
	if c.Getenv("CI") != "" || c.Getenv("TERM") == "dumb" {
		return 0
	}
	return terminalWidth(c.Stderr)
}
