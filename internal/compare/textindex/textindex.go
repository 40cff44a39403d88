// Package textindex finds which of many texts a regular expression may match, without trying each.
//
// A match must contain the expression's literal parts, so the index looks those up in a suffix
// array of all the texts. That keeps a thousand rules over ten thousand operators from costing ten
// million matches.
package textindex

import (
	"index/suffixarray"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// Index holds a list of texts.
type Index struct {
	starts   []int // where each text begins in the array's data
	suffixes *suffixarray.Index
}

// New indexes the texts.
func New(texts []string) *Index {
	x := &Index{starts: make([]int, len(texts))}
	var data []byte
	for i, text := range texts {
		x.starts[i] = len(data)
		data = append(append(data, foldCase(text)...), '\n')
	}
	x.suffixes = suffixarray.New(data)
	return x
}

// foldCase makes the index serve (?i) too. Like a regular expression, it reads invalid UTF-8 as U+FFFD.
func foldCase(text string) string {
	return strings.Map(func(r rune) rune {
		least := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
		return least
	}, text)
}

// Candidates returns the ascending positions of the texts that the expression may match. It can
// include some that do not match. narrowed is false if the index cannot rule out enough to help.
func (x *Index) Candidates(expression *regexp.Regexp) (texts []int, narrowed bool) {
	tree, err := syntax.Parse(expression.String(), syntax.Perl)
	if err != nil {
		return nil, false
	}
	offsets, narrowed := x.lookup(tree, len(x.starts))
	for _, offset := range offsets {
		next, _ := slices.BinarySearch(x.starts, offset+1)
		texts = append(texts, next-1)
	}
	slices.Sort(texts)
	return slices.Compact(texts), narrowed
}

// lookup returns offsets in the data, at least one of which lies in any text that tree matches.
// It gives up if that takes more than limit offsets.
func (x *Index) lookup(tree *syntax.Regexp, limit int) (offsets []int, ok bool) {
	switch tree.Op {
	case syntax.OpLiteral:
		offsets = x.suffixes.Lookup([]byte(foldCase(string(tree.Rune))), limit+1)
		return offsets, len(offsets) <= limit
	case syntax.OpCapture, syntax.OpPlus:
		return x.lookup(tree.Sub[0], limit)
	case syntax.OpConcat: // a match has every part, so the rarest one will do
		for _, part := range tree.Sub {
			if found, partOK := x.lookup(part, limit); partOK {
				offsets, ok, limit = found, true, len(found)
			}
		}
		return offsets, ok
	case syntax.OpAlternate: // a match has one of the branches
		for _, branch := range tree.Sub {
			found, branchOK := x.lookup(branch, limit-len(offsets))
			if !branchOK {
				return nil, false
			}
			offsets = append(offsets, found...)
		}
		return offsets, true
	}
	return nil, false
}
