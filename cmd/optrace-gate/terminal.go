package main

import (
	"io"
	"os"
	"strconv"

	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// width returns the columns of standard output: COLUMNS, the terminal's, or a usual figure.
func (a *app) width() int {
	const usual = 120
	if columns, err := strconv.Atoi(a.getenv("COLUMNS")); err == nil && columns > 0 {
		return columns
	}
	if file, ok := a.stdout.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			return columns
		}
	}
	return usual
}

// color reports whether standard output takes colour, by the conventions of NO_COLOR and FORCE_COLOR.
func (a *app) color() bool {
	switch force := a.getenv("FORCE_COLOR"); {
	case a.getenv("NO_COLOR") != "" || force == "0":
		return false
	case force != "":
		return true
	}
	file, ok := a.stdout.(*os.File)
	return ok && isTerminal(file) && a.getenv("TERM") != "dumb" && enableEscapes(file)
}
