package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// A phrase is one line of styled text. None of it is trusted: a writer escapes every span.
type phrase []span

type span struct {
	text  string
	style style
}

type style int

const (
	plain style = iota
	literal
	strong
)

// The most characters that one string from a result may take, so that a report's size depends on
// how many things it shows and not on what they are called.
const (
	longestSentence = 1200
	longestName     = 300
	longestTitle    = 100 // a name within a headline
	longestDetail   = 60  // a type, a provider, a key
)

func words(format string, args ...any) phrase {
	return phrase{{fmt.Sprintf(format, args...), plain}}
}

func bold(format string, args ...any) phrase {
	return phrase{{fmt.Sprintf(format, args...), strong}}
}

// code is a name in at most the given number of characters.
func code(name string, most int) phrase {
	if strings.TrimSpace(name) == "" {
		return words("(no name)")
	}
	return phrase{{elide(name, most), literal}}
}

// sentence reads text in which names stand between backticks.
func sentence(text string) phrase {
	var p phrase
	parts := strings.Split(elide(text, longestSentence), "`")
	for i, part := range parts {
		switch {
		case i%2 == 0:
			p = append(p, span{part, plain})
		case i == len(parts)-1:
			p = append(p, span{"`" + part, plain})
		default:
			p = append(p, span{part, literal})
		}
	}
	return p
}

// fullSentence is a sentence with a capital letter and a full stop, which messages often lack.
func fullSentence(text string) phrase {
	first, _, _ := strings.Cut(text, " ")
	// A file's name or a flag keeps its case.
	if r, size := utf8.DecodeRuneInString(text); size > 0 && !strings.ContainsFunc(strings.TrimSuffix(first, ","), notLowerCase) {
		text = string(unicode.ToUpper(r)) + text[size:]
	}
	if text != "" && !strings.ContainsAny(text[len(text)-1:], ".?!:") {
		text += "."
	}
	return sentence(text)
}

func notLowerCase(r rune) bool { return !unicode.IsLower(r) }

func concat(parts ...phrase) phrase { return slices.Concat(parts...) }

// join puts a separator between the phrases that are not empty.
func join(separator string, parts ...phrase) phrase {
	var p phrase
	for _, part := range parts {
		if len(part) == 0 {
			continue
		}
		if len(p) > 0 {
			p = append(p, span{separator, plain})
		}
		p = append(p, part...)
	}
	return p
}

// String returns the phrase as one inert line of plain text.
func (p phrase) String() string {
	var text strings.Builder
	for _, s := range p {
		text.WriteString(s.text)
	}
	return safe.Line(text.String())
}

// count is "1 operator" or "1,200 operators".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}
