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
type Phrase []Span

type Span struct {
	Text  string
	Style Style
}

type Style int

const (
	Plain Style = iota
	Code
	Bold
)

// The most characters that one string from a result may take, so that a report's size depends on
// how many things it shows and not on what they are called.
const (
	maxSentenceLength = 1200
	maxNameLength     = 300
	maxTitleLength    = 100 // a name within a headline
	maxDetailLength   = 60  // a type, a provider, a key
)

func plainf(format string, args ...any) Phrase {
	return Phrase{{fmt.Sprintf(format, args...), Plain}}
}

func boldf(format string, args ...any) Phrase {
	return Phrase{{fmt.Sprintf(format, args...), Bold}}
}

// code is a name in at most the given number of characters.
func code(name string, most int) Phrase {
	if strings.TrimSpace(name) == "" {
		return plainf("(no name)")
	}
	return Phrase{{elide(name, most), Code}}
}

// sentence reads text in which names stand between backticks.
func sentence(text string) Phrase {
	var p Phrase
	parts := strings.Split(elide(text, maxSentenceLength), "`")
	for i, part := range parts {
		switch {
		case i%2 == 0:
			p = append(p, Span{part, Plain})
		case i == len(parts)-1:
			p = append(p, Span{"`" + part, Plain})
		default:
			p = append(p, Span{part, Code})
		}
	}
	return p
}

// fullSentence is a sentence with a capital letter and a full stop, which messages often lack.
func fullSentence(text string) Phrase {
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

func concat(parts ...Phrase) Phrase { return slices.Concat(parts...) }

// join puts a separator between the phrases that are not empty.
func join(separator string, parts ...Phrase) Phrase {
	var p Phrase
	for _, part := range parts {
		if len(part) == 0 {
			continue
		}
		if len(p) > 0 {
			p = append(p, Span{separator, Plain})
		}
		p = append(p, part...)
	}
	return p
}

// String returns the phrase as one inert line of plain text.
func (p Phrase) String() string {
	var text strings.Builder
	for _, s := range p {
		text.WriteString(s.Text)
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
