package report

import (
	"encoding/json"
	"encoding/xml"
	"html"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var hostilePieces = []string{
	"@octocat", "#123", "GH-7", "org/repo#1", "https://example.com", "www.example.com", "a@example.com", "deadbeef12", ":tada:", "$x$",
	"|", `\|`, `\`, "`", "``", "```", "*", "**", "_", "a_b", "~~", "[a](b)", "![a](b)", "[a]: b", "[^1]", "&#64;x", "&", "- ", "1. ", "# ", "> ", "---", "===",
	"<img src=x>", "</details>", "</sub>", "<!-- marker -->", "<script>", "]]>", "%s", `"`,
	"\n", "\r", "\n\n", "\t", " ", "    ", "\x1b[31m", "\u009b", "\x00", "\u202e", "\u2028", "\u00a0", "\xff",
	"::error::x", "::", ":", "##[error]x", "##", "#", "[", "名前", "a", "/layers.0/", strings.Repeat("long", 30),
}

func hostileText() *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(hostilePieces), 1, 6), func(pieces []string) string { return strings.Join(pieces, "") })
}

// fillWithHostileText replaces every free-form string that can be reached from v, so that a field added to
// Result is covered without a change here.
func fillWithHostileText(v reflect.Value, next func() string) {
	if v.Type() == reflect.TypeFor[trace.Run]() || v.Type() == reflect.TypeFor[trace.Column]() {
		return // only the HTML report reads the traces
	}
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(next())
		}
	case reflect.Pointer:
		if !v.IsNil() {
			fillWithHostileText(v.Elem(), next)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			fillWithHostileText(v.Field(i), next)
		}
	case reflect.Slice:
		for i := range v.Len() {
			fillWithHostileText(v.Index(i), next)
		}
	case reflect.Map:
		if !v.IsNil() {
			v.Set(reflect.ValueOf(map[string]string{next(): next()}))
		}
	default:
	}
}

func hostileResult(t *rapid.T) *result.Result {
	name := rapid.SampledFrom([]string{"fail", "pass", "error", "skipped", "accepted", "llm", "budget", "cause", "cases"}).Draw(t, "example")
	if name == "cases" {
		return hostileCases(t)
	}
	return withHostileText(t, examples()[name])
}

func withHostileText(t *rapid.T, res *result.Result) *result.Result {
	skipped := res.Skipped != ""
	fillWithHostileText(reflect.ValueOf(res), func() string { return hostileText().Draw(t, "text") })
	res.Skipped = ifElse(skipped, res.Skipped, "")
	return res
}

// checkLog fails if printing the text would act on a terminal or a workflow.
func checkLog(t testingT, text string) {
	t.Helper()
	for line := range strings.SplitSeq(text, "\n") {
		acts := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
		if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") || strings.ContainsFunc(line, acts) || !utf8.ValidString(line) {
			t.Fatalf("this line is not inert: %q", line)
		}
	}
}

var (
	gfm       = goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	tags      = regexp.MustCompile(`</?([^\s>]*)[^>]*>`)
	codeSpans = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	linkable  = regexp.MustCompile(`@\w|#\d|\bGH-\d|https://|\bdeadbeef12\b|:tada:|\$`)
	ourTags   = strings.Fields("h3 h4 h5 p strong code pre ul li table thead tbody tr th td br sub details summary")
)

func toHTML(t testingT, markdown string) string {
	t.Helper()
	var out strings.Builder
	if err := gfm.Convert([]byte(markdown), &out); err != nil {
		t.Fatalf("%v", err)
	}
	return out.String()
}

// checkMarkdown fails if the markdown has markup that is not ours, or anything outside code that GitHub would link.
func checkMarkdown(t testingT, markdown string) {
	t.Helper()
	checkLog(t, markdown)
	page := toHTML(t, markdown)
	for _, tag := range tags.FindAllStringSubmatch(page, -1) {
		if !slices.Contains(ourTags, tag[1]) {
			t.Fatalf("%s was injected by:\n%s", tag[0], markdown)
		}
	}
	for _, tag := range []string{"details", "sub"} {
		if strings.Count(page, "<"+tag+">") != strings.Count(page, "</"+tag+">") {
			t.Fatalf("<%s> is unbalanced in:\n%s", tag, markdown)
		}
	}
	text := html.UnescapeString(tags.ReplaceAllString(codeSpans.ReplaceAllString(page, " "), " "))
	if found := linkable.FindString(text); found != "" {
		t.Fatalf("%q is outside code in:\n%s", found, markdown)
	}
	if strings.Contains(markdown, "<!--") {
		t.Fatalf("a marker could be forged by:\n%s", markdown)
	}
}

func TestHostileTextStaysTextInMarkdown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		results := rapid.SliceOfN(rapid.Custom(hostileResult), 1, 2).Draw(t, "results")
		checkMarkdown(t, MarkdownWithin(results, commentLimit))
	})
}

func TestAHostileNameFillsOneCell(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := hostileText().Draw(t, "name")
		page := toHTML(t, rendered(t, Markdown, scenario{specs: []rowSpec{op(name, 100, 150, meansOnly)}, edit: asBenchmarks}.compare()))
		_, body, _ := strings.Cut(page, "<tbody>")
		if cells := strings.Split(body, "</td>"); len(cells) != 6 || !strings.HasSuffix(cells[4], ">150.0") {
			t.Fatalf("the table is broken:\n%s", page)
		}
	})
}

func TestOrdinaryPunctuationInANameIsShownAsItIs(t *testing.T) {
	for _, name := range []string{"gemm<float, 4>", "aten::__and__", "a|b", "x`y", "`x`", "@x *y* $z$", `a\b`} {
		page := toHTML(t, rendered(t, Markdown, scenario{specs: []rowSpec{op(name, 100, 150)}, edit: asBenchmarks}.compare()))
		if want := "❌\u00a0<code>" + html.EscapeString(name) + "</code></td>"; !strings.Contains(page, want) {
			t.Errorf("%s is missing from:\n%s", want, page)
		}
	}
}

func TestHostileTextIsInertInEveryFormat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		res := hostileResult(t)
		for _, write := range renderers {
			checkLog(t, rendered(t, write, res))
		}
		if err := xml.Unmarshal([]byte(rendered(t, JUnit, res)), new(struct{})); err != nil {
			t.Fatalf("the XML is broken: %v", err)
		}
		oneLiners := []string{headlineText(res)}
		for _, row := range res.Rows {
			oneLiners = append(oneLiners, RowSummary(row))
		}
		text := strings.Join(oneLiners, "\n")
		if checkLog(t, text); strings.Count(text, "\n") != len(res.Rows) {
			t.Fatalf("not one line each: %q", text)
		}
	})
}

func TestJSONEscapesLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := strings.ToValidUTF8(hostileText().Draw(t, "name"), "")
		in := &result.Inspection{Rows: []*result.InspectedRow{{Label: result.Label{Kind: trace.Operator, Name: name}}}}
		text := rendered(t, InspectJSON, in)
		checkLog(t, text)
		var back result.Inspection
		if err := json.Unmarshal([]byte(text), &back); err != nil || back.Rows[0].Name != name {
			t.Fatalf("%q came back as %s: %v", name, text, err)
		}
	})
}

func TestTextFitsTheTerminal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		res := rapid.OneOf(rapid.Custom(hostileResult), rapid.Just(failed()), rapid.Just(examples()["llm"])).Draw(t, "result")
		res.UpdateCommand = ""
		columns := rapid.IntRange(40, 200).Draw(t, "columns")
		text := rendered(t, textIn(Terminal{Width: columns}), res)
		checkLog(t, text)
		for line := range strings.SplitSeq(text, "\n") {
			if width(line) > columns {
				t.Fatalf("wider than %d columns: %q", columns, line)
			}
		}
	})
}

func TestIsAutolinkedAgreesWithThePattern(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := hostileText().Draw(t, "text")
		for _, text := range []string{text, strings.ToUpper(text), strings.ToLower(text)} {
			if isAutolinked(text) != autolinkPattern.MatchString(text) {
				t.Fatalf("%q", text)
			}
		}
	})
}
