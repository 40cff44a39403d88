package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// A Phrase is one line of styled text. None of it is trusted, so a renderer must escape every span.
type Phrase []Span

// A Span is a part of a phrase in one style.
type Span struct {
	Text  string
	Style Style
}

// Style is how a span is displayed.
type Style int

// The styles. Code is for names, flags and commands.
const (
	Plain Style = iota
	Code
	Bold
)

// The most characters that one string from a result may take. With these limits, a report's size
// depends on how many things it shows and not on how long their names are.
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

// code returns a name in code style, shortened to at most limit characters.
func code(name string, limit int) Phrase {
	if strings.TrimSpace(name) == "" {
		return plainf("(no name)")
	}
	return Phrase{{elide(name, limit), Code}}
}

// ParseMarkup turns a sentence from a result into a phrase. Text between backticks gets the code
// style (see result.Code), and a backtick that is never closed stays as text.
func ParseMarkup(text string) Phrase {
	var p Phrase
	parts := strings.Split(text, "`")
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

// sentence is ParseMarkup with a limit on the length.
func sentence(text string) Phrase { return ParseMarkup(elide(text, maxSentenceLength)) }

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

// String returns the phrase as one line of plain text that is safe to print (see safe.Line).
func (p Phrase) String() string {
	var text strings.Builder
	for _, s := range p {
		text.WriteString(s.Text)
	}
	return safe.Line(text.String())
}

// inBrackets returns " (text)", or nothing for empty text.
func inBrackets(text string) string { return ifElse(text == "", "", " ("+text+")") }

// capitalise is only for our own words, which start with an ASCII letter.
func capitalise(word string) string {
	first := min(1, len(word))
	return strings.ToUpper(word[:first]) + word[first:]
}

// capitalised starts a sentence with a phrase that begins with our own words or with a name.
func (p Phrase) capitalised() Phrase {
	if len(p) == 0 || p[0].Style != Plain {
		return p
	}
	return concat(Phrase{{capitalise(p[0].Text), Plain}}, p[1:])
}

// ifElse is a conditional expression. Unlike an if statement, it evaluates both alternatives.
func ifElse[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
