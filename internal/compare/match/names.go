package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// node is a column that is being matched with one on the other side.
type node struct {
	*trace.Column
	name    string // its identity, after the user's renames
	stem    string // of name; set by pairByStem
	index   int    // its position in its side
	partner *node
	byShape bool
}

// matcher pairs the rows of one scope. Each pass sees only the rows that earlier passes left unpaired,
// and takes linear time.
type matcher [2][]*node

// pairColumns pairs the columns of two sides. The result follows the current order within each scope,
// with removed rows where they used to be. Only a model's operators and kernels are matched by more
// than their name.
func pairColumns(sides [2][]*trace.Column, rename map[string]string, model bool) []*Pair {
	var pairs []*Pair
	var added counter
	for _, scope := range []trace.Scope{trace.Total, trace.Operator, trace.Launched, trace.Kernel, trace.Metric} {
		var m matcher
		for side, columns := range sides {
			for i, column := range ofScope(columns, scope) {
				m[side] = append(m[side], &node{Column: column, name: column.Identity(), index: i})
			}
		}
		if model && scope == trace.Operator {
			added = m.findCounter()
		}
		if scope == trace.Operator || scope == trace.Metric {
			m.trimCounter(added)
		}
		m.applyRenames(rename)
		byName := func(n *node) string { return n.name }
		switch {
		case scope == trace.Total:
			m.pairBy(func(*node) string { return string(scope) }, anyCounts)
		case model && scope != trace.Metric:
			m.pairBy(byName, equalCounts)
			m.pairKeyless()
			m.pairByStem()
			m.alignGaps()
			m.pairBy(byName, anyCounts)
			m.pairMoved()
		default:
			m.pairBy(byName, anyCounts)
		}
		pairs = append(pairs, m.pairs()...)
	}
	return pairs
}

// applyRenames gives a baseline row the identity of the current row that the user's rename points to.
func (m matcher) applyRenames(rename map[string]string) {
	if len(rename) == 0 {
		return
	}
	identities := map[string]string{}
	for _, n := range m[after] {
		identities[n.Name] = n.name
	}
	for _, n := range m[before] {
		if identity, found := identities[rename[n.Name]]; found && rename[n.Name] != "" {
			n.name = identity
		}
	}
}

// pairKeyless pairs a name that has a key on one side only. Where both have one, the name holds a position, and may
// now be another row's.
func (m matcher) pairKeyless() {
	for _, n := range m.pairBy(func(n *node) string { return n.Name }, oneEach) {
		if n.Key != "" && n.Key == n.partner.Key {
			n.partner.partner, n.partner = nil, nil
		}
	}
}

func anyCounts(_, _ int) bool   { return true }
func equalCounts(a, b int) bool { return a == b }
func oneEach(a, b int) bool     { return a == 1 && b == 1 }

// pairBy pairs, in order, the unpaired nodes that share a key, if accept returns true for the numbers
// on each side. It returns the baseline nodes that it paired. An empty key pairs with nothing.
func (m matcher) pairBy(key func(*node) string, accept func(a, b int) bool) []*node {
	groups := map[string]*matcher{}
	for side, nodes := range m {
		for _, n := range nodes {
			if n.partner != nil {
				continue
			}
			k := key(n)
			if groups[k] == nil {
				groups[k] = &matcher{}
			}
			groups[k][side] = append(groups[k][side], n)
		}
	}
	var paired []*node
	for k, g := range groups {
		if k == "" || !accept(len(g[before]), len(g[after])) {
			continue
		}
		for i := range min(len(g[before]), len(g[after])) {
			join(g[before][i], g[after][i])
			paired = append(paired, g[before][i])
		}
	}
	return paired
}

func join(a, b *node) { a.partner, b.partner = b, a }

// stemOf removes the parts of a name that change from build to build: a final "_12", and a hash
// anywhere.
func stemOf(name string) string {
	const shortestHash = 12
	if rest := strings.TrimRight(name, "0123456789"); rest != name && strings.HasSuffix(rest, "_") {
		name = rest[:len(rest)-1]
	}
	digits := 0
	for i := len(name) - 1; i >= -1; i-- {
		if i >= 0 && strings.IndexByte("0123456789abcdefABCDEF", name[i]) >= 0 {
			digits++
			continue
		}
		if digits >= shortestHash {
			name = name[:i+1] + name[i+1+digits:]
		}
		digits = 0
	}
	return name
}

// pairByStem pairs names that differ only in a counter, if each side has just one name with that stem.
// Where "MatMul_1" also exists, "MatMul_2" is another operator and not a renumbered one.
func (m matcher) pairByStem() {
	if !slices.ContainsFunc(m[before], isFree) || !slices.ContainsFunc(m[after], isFree) {
		return
	}
	counts := map[string][2]int{}
	for side, nodes := range m {
		for _, n := range nodes {
			n.stem = stemOf(n.name)
			count := counts[n.stem]
			count[side]++
			counts[n.stem] = count
		}
	}
	paired := m.pairBy(func(n *node) string {
		if counts[n.stem] != [2]int{1, 1} {
			return ""
		}
		return n.stem
	}, oneEach)
	for _, n := range paired {
		if Differ(n.Type, n.partner.Type) {
			n.partner.partner, n.partner = nil, nil
		}
	}
}

func isFree(n *node) bool { return n.partner == nil }

// Differ reports whether two properties are both known and unequal.
func Differ(a, b string) bool { return a != b && a != "" && b != "" }

// pairMoved pairs renamed rows that also moved, where type and shape leave no choice.
func (m matcher) pairMoved() {
	paired := m.pairBy(func(n *node) string {
		if n.Type == "" || n.Shape == "" {
			return ""
		}
		return n.Type + "\x00" + n.Shape
	}, oneEach)
	for _, n := range paired {
		n.byShape = true
	}
}

// gaps groups the free nodes by the matched row that they follow. Gap 0 is before any, and gap
// i+1 after the current side's node i.
func (m matcher) gaps() []matcher {
	gaps := make([]matcher, len(m[after])+1)
	for side, nodes := range m {
		at := 0
		for _, n := range nodes {
			switch {
			case n.partner == nil:
				gaps[at][side] = append(gaps[at][side], n)
			case side == after:
				at = n.index + 1
			default:
				at = n.partner.index + 1
			}
		}
	}
	return gaps
}

func (m matcher) pairs() []*Pair {
	var pairs []*Pair
	place := 0
	add := func(a, b *trace.Column, byShape bool) {
		columns := [2]*trace.Column{a, b}
		pairs = append(pairs, &Pair{Columns: columns, Compared: columns, Place: place, ByShape: byShape})
	}
	for at, gap := range m.gaps() {
		if at > 0 && m[after][at-1].partner != nil {
			n := m[after][at-1]
			add(n.partner.Column, n.Column, cmp.Or(n.byShape, n.partner.byShape))
			place++
		}
		for _, n := range gap[before] {
			add(n.Column, nil, false)
		}
		for _, n := range gap[after] {
			add(nil, n.Column, false)
		}
	}
	return pairs
}
