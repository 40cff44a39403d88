package parse

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// largestSeed keeps the fuzzer's time for small inputs, which it mutates to more effect.
const largestSeed = 16 << 10

// seeds returns each small fixture's path and content.
func seeds(f *testing.F) map[string][]byte {
	files := map[string][]byte{}
	for _, path := range fixtures(f) {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		if len(data) <= largestSeed {
			files[path] = data
		}
	}
	return files
}

// checkRead reads data, with the same companion under every name, and checks what must hold of any input.
func checkRead(t *testing.T, data, companion []byte, format string) {
	beside := func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(companion)), nil }
	runs, err := Read("f", bytes.NewReader(data), Options{Format: format, Beside: beside})
	if err != nil {
		if e, ok := errors.AsType[*diag.Error](err); !ok || e.Cause == "" || e.Cure == "" || len(e.Error()) > 4000 {
			t.Fatalf("not a short *diag.Error with a cause and a cure: %#v", err)
		}
		return
	}
	for _, run := range runs {
		if _, err := json.Marshal(run); err != nil {
			t.Fatalf("a NaN or an infinity got through: %v", err)
		}
		if run.DropWarmup(trace.AutoWarmup) == nil {
			run.Thin(2)
		}
	}
	trace.Columns(runs)
}

// FuzzRead covers unpacking, decoding, detection and every reader.
func FuzzRead(f *testing.F) {
	for _, data := range seeds(f) {
		f.Add(data)
	}
	for _, resave := range resavings {
		f.Add(resave(ortProfile(2, 2)))
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkRead(t, data, nil, "") })
}

// FuzzFormat gives each reader what its sniffer would have turned away, and a companion file.
func FuzzFormat(f *testing.F) {
	names := Names()
	for path, data := range seeds(f) {
		runs, err := readFixture(path, data)
		if err != nil {
			continue
		}
		var companion []byte
		for _, name := range Companions {
			if text, err := os.ReadFile(filepath.Join(filepath.Dir(path), name)); err == nil {
				companion = text
			}
		}
		f.Add(uint8(slices.Index(names, runs[0].Format)), data, companion)
	}
	f.Fuzz(func(t *testing.T, format uint8, data, companion []byte) {
		checkRead(t, data, companion, names[int(format)%len(names)])
	})
}

// FuzzJSON holds the JSON layer to the standard library on all JSON that is valid and unambiguous.
func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"a":[1,-2.5e3,true,null,{"b\"]":"\\"}],"c":"\u00b5\ud83d\ude00 [{"}`))
	f.Add([]byte(`[[1,2],{"float":[8,47]},"}"] // c`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var got, want any
		err := textInput(string(data) + "\n").decodeJSON(&got)
		data = bytes.Trim(data, jsonSpace)
		if !jsontext.Value(data).IsValid() || bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxDepth || json.Unmarshal(data, &want) != nil {
			return
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %#v, %v; want %#v", got, err, want)
		}
		c := cursor{text: append(slices.Clone(data), `,"next":[0,{}]}`...)}
		if value := c.value(); !bytes.Equal(value, data) {
			t.Fatalf("the value was taken to be %q", value)
		}
	})
}
