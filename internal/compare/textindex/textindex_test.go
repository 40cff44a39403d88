package textindex

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
)

func TestCandidates(t *testing.T) {
	index := New([]string{"/l.0/Conv", "/l.1/Conv", "/l.1/Relu", "", "/l.10/Softmax"})
	for expression, want := range map[string][]int{
		`^/l\.1/Conv$`:    {1},
		`^/l\..*/Relu$`:   {2},
		`(?i)SOFTMAX`:     {4},
		`Relu|Softmax`:    {2, 4},
		`^(/l\.1/)+\w+$`:  {1, 2},
		`Gemm`:            {},
		`.*`:              nil,
		`Relu|[0-9]`:      nil,
		`(Relu)?(Conv)*$`: nil,
	} {
		got, narrowed := index.Candidates(regexp.MustCompile(expression))
		if narrowed != (want != nil) || narrowed && !slices.Equal(got, want) {
			t.Errorf("%s: got %v (narrowed: %v), want %v", expression, got, narrowed, want)
		}
	}
}

// A missed match would silently drop a rule, such as a budget.
func TestNoMatchIsMissed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	join := func(most int, pieces ...string) (text string) {
		for range random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	texts := make([]string, 200)
	for i := range texts {
		texts[i] = join(7, "a", "b", "s", "S", "ſ", "k", "\u212a", "\n", "\xff", "\uFFFD", "1")
	}
	index, tried := New(texts), 0
	for range 5000 {
		expression, err := regexp.Compile(join(8, "a", "b", "s", "k", "ſ", "1", "\n", "\uFFFD", "(?i)", "|", "(", ")", "+", "*", "?", ".", "^", "$", "{2}", "[ab]"))
		if err != nil {
			continue
		}
		candidates, narrowed := index.Candidates(expression)
		if !narrowed {
			continue
		}
		tried++
		for i, text := range texts {
			if expression.MatchString(text) && !slices.Contains(candidates, i) {
				t.Fatalf("%q matches %q, which is no candidate", expression, text)
			}
		}
	}
	if tried < 500 {
		t.Errorf("only %d expressions were narrowed", tried)
	}
}
