package jsonscan

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

func textInput(text string) *source.Input {
	return source.Open("f", strings.NewReader(text), source.Options{})
}

func TestDecodeJSONRepairs(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"comments", "// a\n{/* b */\"a\": 1// c\n,\"b\":\"//x\"} // d", `{"a":1,"b":"//x"}`},
		{"trailing commas", `{"a":[1,2,],"b":{"c":3,},}`, `{"a":[1,2],"b":{"c":3}}`},
		{"bare words", `[{"a":NaN,"b":-Infinity,"c":N/A,"d":-nan(ind),"e":,"f":null}]`, `[{"a":"NaN","b":"-Infinity","c":"N/A","d":"-nan(ind)","e":"","f":null}]`},
		{"escapes", `["\u00b5\ud83d\ude00\n\"\/","\ud83d"]`, `["µ😀\n\"/","\ufffd"]`},
		{"bad escapes", `["C:\models\new","\u12"]`, `["C:\\models\\new","\\u12"]`},
		{"control characters", "[\"a\tb\x01\nc\"]", `["a\tb\u0001\nc"]`},
		{"raw quotes", `{"a":"f("x", "y")","b":"z"}`, `{"a":"f(\"x\", \"y\")","b":"z"}`},
		{"final backslash", `{"a":"C:\","b":"z"}`, `{"a":"C:\\","b":"z"}`},
		{"no last bracket", `[{"a":1},`, `[{"a":1}]`},
		{"no last brace", "{\"a\":[1],\"b\":2\n", `{"a":[1],"b":2}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got, want any
			in := textInput(c.text)
			if err := Decode(in, &got); err != nil {
				t.Fatal(err)
			}
			if err := json.Unmarshal([]byte(c.want), &want); err != nil {
				t.Fatal(err)
			}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got %#v, want %#v", got, want)
			}
			if warned := len(in.Warnings) > 0; warned != strings.HasPrefix(c.name, "no last") {
				t.Errorf("warnings: %q", in.Warnings)
			}
		})
	}
}

func TestDecodeJSONRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"{\"skip\":NaN,\n// c\n\"time\": NaN}":     `f:3: "/time" is "NaN", which is not a finite number`,
		`{"time":1e999}`:                           `f:1: "/time" is "1e999", which is not a finite number`,
		`{"time":012}`:                             `f:1: "/time" is "012"`,
		`{"time":12`:                               `f:1: the JSON is cut short`,
		`{"list":[1,2,`:                            `f:1: the JSON is cut short`,
		"{\"skip\":\"a\"\n\"time\":1,\"b\":\"c\"}": `f:2: the JSON is broken: found "\"time\":1,\"b\":\"c\"}" where "," or "}" should be`,
		`{"list":[1,,2]}`:                          `where a value should be`,
		`{"time":1,5}`:                             `where a name in double quotes should be`,
		`{"time":1} {"time":2}`:                    `where the end of the file should be`,
		`{"skip":` + strings.Repeat("[", 2000):     `nests deeper than the limit of 1000`,
		`{"skip":"` + strings.Repeat("x", 300) + `","time":[]}`: `f: byte 318: "/time" is "[]"`,
	} {
		var v struct {
			Time float64   `json:"time"`
			List []float64 `json:"list"`
		}
		if err := Decode(textInput(text), &v); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", text, err, want)
		}
	}
}

func anyJSON(depth int) *rapid.Generator[any] {
	text := rapid.StringOf(rapid.RuneFrom([]rune("\"\\/*,:[]{} \nauµ😀")))
	kinds := []*rapid.Generator[any]{text.AsAny(), rapid.Float64().AsAny(), rapid.Bool().AsAny()}
	if depth > 0 {
		inner := anyJSON(depth - 1)
		kinds = append(kinds, rapid.SliceOfN(inner, 0, 4).AsAny(), rapid.MapOfN(text, inner, 0, 4).AsAny())
	}
	return rapid.OneOf(kinds...)
}

// The repairs must not change the meaning of valid JSON, wherever the window happens to end.
func TestValidJSONKeepsItsMeaning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(anyJSON(3), 1, 5).Draw(t, "value")
		text, err := json.MarshalIndent(want, "", " ")
		if err != nil {
			t.Fatal(err)
		}
		var whole, streamed []any
		if err := Decode(textInput(string(text)), &whole); err != nil || !reflect.DeepEqual(whole, want) {
			t.Fatalf("decoded %#v, %v", whole, err)
		}
		s := NewStream(textInput(string(text)))
		s.text = make([]byte, 0, rapid.IntRange(1, 64).Draw(t, "window"))
		_, err = s.Items('[', func([]byte) error {
			var raw []byte
			s.Step(func() { raw = s.Value() })
			streamed = append(streamed, nil)
			return json.Unmarshal(raw, &streamed[len(streamed)-1])
		})
		if err != nil || !s.OK() || !reflect.DeepEqual(streamed, want) {
			t.Fatalf("streamed %#v, %v, %v", streamed, err, s.Err())
		}
	})
}
