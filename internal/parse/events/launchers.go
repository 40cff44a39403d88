package events

import (
	"slices"
	"strings"
)

// Launchers are the first few operators that launch a kernel.
type Launchers []string

const shownLaunchers = 3

func (l *Launchers) Add(name string) {
	if len(*l) <= shownLaunchers && !slices.Contains(*l, name) {
		*l = append(*l, name)
	}
}

// Attrs returns them for a row's Attrs.
func (l Launchers) Attrs() map[string]string {
	if len(l) == 0 {
		return nil
	}
	text := strings.Join(l[:min(len(l), shownLaunchers)], ", ")
	if len(l) > shownLaunchers {
		text += " and others"
	}
	return map[string]string{"launched by": text}
}
