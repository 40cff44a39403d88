package match

import (
	"slices"
	"strings"
)

// counter is a final "_N" that most names of one side have and the other side's lack. A runtime may add one, and
// a baseline may have been saved before its reader removed it. Pairing by name would then mistake the "Mul_3"
// that stands for "Mul" for the other side's own "Mul_3".
type counter struct {
	side   int
	suffix string // empty if there is none
}

// findCounter returns the commonest suffix of a side, if several more rows pair by name without it.
func (m matcher) findCounter() counter {
	if slices.EqualFunc(m[before], m[after], func(a, b *node) bool { return a.name == b.name }) {
		return counter{}
	}
	best, most := counter{}, m.commonNames(counter{})+1
	for side, nodes := range m {
		if c := (counter{side, commonestSuffix(nodes)}); c.suffix != "" {
			if common := m.commonNames(c); common > most {
				best, most = c, common
			}
		}
	}
	return best
}

func commonestSuffix(nodes []*node) (commonest string) {
	counts := map[string]int{}
	for _, n := range nodes {
		stem := strings.TrimRight(n.name, "0123456789")
		if stem == n.name || !strings.HasSuffix(stem, "_") {
			continue
		}
		suffix := n.name[len(stem)-1:]
		if counts[suffix]++; counts[suffix] > counts[commonest] {
			commonest = suffix
		}
	}
	return commonest
}

// commonNames counts the rows that pair by name once the counter is removed.
func (m matcher) commonNames(c counter) (common int) {
	free := make(map[string]int, len(m[1-c.side]))
	for _, n := range m[1-c.side] {
		free[n.name]++
	}
	for _, n := range m[c.side] {
		if name := strings.TrimSuffix(n.name, c.suffix); free[name] > 0 {
			free[name]--
			common++
		}
	}
	return common
}

// trimCounter removes the counter from its side's names, and from the start of a metric's that describes an operator.
func (m matcher) trimCounter(c counter) {
	for _, n := range m[c.side] {
		if rest, describes := strings.CutPrefix(n.name, n.Of); describes && n.Of != "" {
			n.name = strings.TrimSuffix(n.Of, c.suffix) + rest
		} else if n.Scope.IsPart() {
			n.name = strings.TrimSuffix(n.name, c.suffix)
		}
	}
}
