package events

import (
	"slices"
	"strings"
)

// Launchers are the first few operators that launch a kernel.
type Launchers []string

const shownLaunchers = 3

// Add notes an operator, unless it is known or there are already more than are shown.
func (l *Launchers) Add(name string) {
	if len(*l) <= shownLaunchers && !slices.Contains(*l, name) {
		*l = append(*l, name)
	}
}

// Attrs returns the launchers as a row's Attrs, or nil if there are none.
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
