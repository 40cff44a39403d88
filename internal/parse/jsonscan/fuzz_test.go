package jsonscan

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

// FuzzJSON checks that this package agrees with the standard library on valid, unambiguous JSON.
func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"a":[1,-2.5e3,true,null,{"b\"]":"\\"}],"c":"\u00b5\ud83d\ude00 [{"}`))
	f.Add([]byte(`[[1,2],{"float":[8,47]},"}"] // c`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var got, want any
		err := Decode(textInput(string(data)+"\n"), &got)
		data = bytes.Trim(data, whitespace)
		if !jsontext.Value(data).IsValid() || bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > source.MaxJSONDepth || json.Unmarshal(data, &want) != nil {
			return
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %#v, %v; want %#v", got, err, want)
		}
		c := Cursor{text: append(slices.Clone(data), `,"next":[0,{}]}`...)}
		if value := c.Value(); !bytes.Equal(value, data) {
			t.Fatalf("the value was taken to be %q", value)
		}
	})
}
