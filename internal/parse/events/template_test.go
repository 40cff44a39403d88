package events

import (
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
)

// FuzzTemplate checks that whatever fits a template has the values that a parser finds in it.
func FuzzTemplate(f *testing.F) {
	const model = `{"b" : [1,2],"fixed" : "x","a" : 10,"c" : {"n": 3}}`
	keys := []string{"a", "b", "missing", "c"}
	var c jsonscan.Cursor
	var template Template
	var was [MaxHoles][]byte
	args := []byte(model)
	c.Pick(args, keys, was[:len(keys)])
	template.Set(args, &was)
	for text, fits := range map[string]bool{
		model: true,
		`{"b" : [],"fixed" : "x","a" : 10,"c" : {"n": 3}}`:     true,
		`{"b" : [1,2],"fixed" : "x","a" : 100,"c" : {"n": 3}}`: true,
		`{"b" : [7],"fixed" : "x","a" : 10,"c" : "}"}`:         true,
		`{"b" : [1,2],"fixed" : "y","a" : 10,"c" : {"n": 3}}`:  false,
		`{"b" : [1,2],"fixed" : "x","a" : 10,"c" : 1,"d" : 2}`: false,
		`{"b" : [1,2],"fixed" : "x","a" : 11,"c" : {"n"`:       false,
	} {
		want := 0
		if fits {
			want, text = len(text), text+"},\n"
		}
		if got := template.match([]byte(text), &c, &Match{}); got != want {
			f.Errorf("%s: matched %d bytes, want %d", text, got, want)
		}
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var m Match
		var want [MaxHoles][]byte
		n := template.match(text, &c, &m)
		if n == 0 || !c.Pick(text[:n], keys, want[:len(keys)]) {
			return
		}
		for i := range keys {
			if changed := string(want[i]) != string(was[i]); changed != (m.Changed&(1<<i) != 0) || m.Changed != 0 && string(m.Values[i]) != string(want[i]) {
				t.Errorf("%s is %q with the changes %b, want %q", keys[i], m.Values[i], m.Changed, want[i])
			}
		}
	})
}
