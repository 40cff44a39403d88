package report

import (
	"regexp"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/safe"
)

// autolinkPattern matches what GitHub turns into links or symbols after it has parsed the markdown:
// mentions, email addresses, references to issues and commits, URLs, emoji and mathematics. A
// backslash does not prevent that; only a code span does.
var autolinkPattern = regexp.MustCompile(`(?i)[@#$]|://|www\.|(mailto|xmpp):\S|\bgh-\d|:[\w+-]+:|\b[0-9a-f]{7,}\b`)

// isAutolinked reports whether autolinkPattern matches. The pattern is slow, so a quick scan first
// looks for a character or a run of characters that every match needs.
func isAutolinked(text string) bool {
	hex := 0
	for i := range len(text) {
		c := text[i]
		hex = ifElse('0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'f', hex+1, 0)
		afterLetter := (c == '.' || c == '-') && i > 0 && (text[i-1]|0x20 == 'w' || text[i-1]|0x20 == 'h')
		if hex == 7 || afterLetter || c == '@' || c == '#' || c == '$' || c == ':' && i+1 < len(text) && text[i+1] != ' ' {
			return autolinkPattern.MatchString(text)
		}
	}
	return false
}

var punctuation = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", `*`, `\*`, `~`, `\~`, `[`, `\[`, `]`, `\]`, `|`, `\|`,
	`<`, `&lt;`, `>`, `&gt;`, `&`, `&amp;`,
)

// innerUnderscores matches a word whose underscores cannot start or end emphasis.
var innerUnderscores = regexp.MustCompile(`^[^_]*[[:alnum:]](_+[[:alnum:]]([^_]*[[:alnum:]])?)+[^_]*$`)

// escapeWord escapes the punctuation that markdown would treat as formatting. It leaves harmless
// underscores alone, so that a file_name stays readable in the raw text.
func escapeWord(word string) string {
	word = punctuation.Replace(word)
	if strings.Contains(word, "_") && !innerUnderscores.MatchString(word) {
		return strings.ReplaceAll(word, "_", `\_`)
	}
	return word
}

// blockStart matches the start of a line that would make it a list, a rule or an underline.
var blockStart = regexp.MustCompile(`^\d*[-+=.)]`)

// inline returns a phrase as markdown that displays its text and has no other effect.
func inline(p Phrase, inTable bool) string {
	var out strings.Builder
	for _, s := range mergeSpans(p) {
		switch s.Style {
		case Code:
			out.WriteString(codeSpan(s.Text, inTable))
		case Bold:
			out.WriteString("**" + escapeProse(s.Text, inTable) + "**")
		default:
			out.WriteString(escapeProse(s.Text, inTable))
		}
	}
	return strings.TrimSpace(out.String())
}

// inlineAtLineStart is inline for a phrase that starts a line or a list's item.
func inlineAtLineStart(p Phrase) string {
	text := inline(p, false)
	if start := blockStart.FindString(text); start != "" {
		return start[:len(start)-1] + `\` + text[len(start)-1:]
	}
	return text
}

// mergeSpans makes each span safe, and joins neighbouring spans of one style, whose delimiters
// would otherwise run together. A word that GitHub would autolink becomes code first, so that it
// merges with a name that it touches.
func mergeSpans(p Phrase) Phrase {
	var out Phrase
	add := func(s Span) {
		switch last := len(out) - 1; {
		case s.Text == "":
		case last >= 0 && out[last].Style == s.Style:
			out[last].Text += s.Text
		default:
			out = append(out, s)
		}
	}
	for _, s := range p {
		add(Span{safe.Line(s.Text), s.Style})
	}
	p, out = out, nil
	for _, s := range p {
		if s.Style != Plain || !isAutolinked(s.Text) {
			add(s)
			continue
		}
		for i, word := range strings.Split(s.Text, " ") {
			add(Span{ifElse(i > 0, " ", ""), Plain})
			add(Span{word, ifElse(isAutolinked(word), Code, Plain)})
		}
	}
	return out
}

// escapeProse escapes text, and puts each word that GitHub would autolink in a code span.
func escapeProse(text string, inTable bool) string {
	if !isAutolinked(text) && !strings.Contains(text, "_") {
		return punctuation.Replace(text)
	}
	parts := strings.Split(text, " ")
	for i, word := range parts {
		if isAutolinked(word) {
			parts[i] = codeSpan(word, inTable)
		} else {
			parts[i] = escapeWord(word)
		}
	}
	return strings.Join(parts, " ")
}

func codeSpan(text string, inTable bool) string {
	// Tools find their own comments by searching the raw text for an HTML comment, so a name must
	// not be able to forge one.
	text = strings.ReplaceAll(text, "<!--", "<! --")
	if inTable {
		// Parsers disagree on whether a backslash before an escaped bar undoes the escape.
		text = strings.ReplaceAll(strings.ReplaceAll(text, `\|`, `\ |`), "|", `\|`)
	}
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// fenceFor returns a run of backticks that has at least the given length, and is longer than any
// in the text.
func fenceFor(text string, length int) string {
	run := 0
	for _, r := range text {
		run = ifElse(r == '`', run+1, 0)
		length = max(length, run+1)
	}
	return strings.Repeat("`", length)
}
