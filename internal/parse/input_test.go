package parse_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = w.Write(data)
	w.Close()
	return out.Bytes()
}

var zstdEncoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))

func zstded(data []byte) []byte { return zstdEncoder.EncodeAll(data, nil) }

func inUTF16(order unicode.Endianness, bom unicode.BOMPolicy) func([]byte) []byte {
	return func(data []byte) []byte {
		out, _ := unicode.UTF16(order, bom).NewEncoder().Bytes(data)
		return out
	}
}

// betweenTokens rewrites the brackets and commas of JSON, and leaves its strings and comments alone.
func betweenTokens(pattern string, change func(token string) string) func([]byte) []byte {
	tokens := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|//.*|(?s:/\*.*?\*/)|` + pattern)
	return func(data []byte) []byte {
		return tokens.ReplaceAllFunc(data, func(token []byte) []byte {
			if token[0] == '"' || token[0] == '/' {
				return token
			}
			return []byte(change(string(token)))
		})
	}
}

var resavings = map[string]func([]byte) []byte{
	"BOM":      func(data []byte) []byte { return append([]byte("\uFEFF"), data...) },
	"two BOMs": func(data []byte) []byte { return append([]byte("\uFEFF\uFEFF"), data...) },
	"CRLF":     func(data []byte) []byte { return regexp.MustCompile("\r?\n").ReplaceAll(data, []byte("\r\n")) },
	"CR":       func(data []byte) []byte { return regexp.MustCompile("\r?\n").ReplaceAll(data, []byte("\r")) },
	"UTF-16LE": inUTF16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE": inUTF16(unicode.BigEndian, unicode.UseBOM),
	"pids as floats": func(data []byte) []byte {
		return regexp.MustCompile(`"pid": ?-?\d+`).ReplaceAll(data, []byte("${0}.0"))
	},
	"gzip":           gzipped,
	"zstd":           zstded,
	"gzip in zstd":   func(data []byte) []byte { return zstded(gzipped(data)) },
	"line comments":  betweenTokens(`[{\[,]`, func(token string) string { return token + "// a \"note], {µ\n" }),
	"block comments": betweenTokens(`[{}\[\],]`, func(token string) string { return "/* } */" + token }),
	"trailing commas": betweenTokens(`[{\[,]\s*[}\]]|[}\]]`, func(token string) string {
		if len(token) > 1 {
			return token
		}
		return "," + token
	}),
}

func TestResavedJSONReadsTheSame(t *testing.T) {
	for _, path := range parsetest.Fixtures(t) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		runs, err := parsetest.ReadFixture(path, data)
		// Unescaped quotes would confuse betweenTokens.
		if err != nil || strings.Contains(path, "unescaped") || !jsonscan.IsJSON((&source.Input{Head: data})) {
			continue
		}
		want := parsetest.Dump(t, runs, nil)
		for name, resave := range resavings {
			if runs, err := parsetest.ReadFixture(path, resave(data)); parsetest.Dump(t, runs, err) != want {
				t.Errorf("%s with %s:\n%.400s", filepath.ToSlash(path), name, parsetest.Dump(t, runs, err))
			}
		}
	}
}

// refusal returns the message of an error that the reader of a directory would not skip.
func refusal(t *testing.T, r io.Reader, options parse.Options) string {
	t.Helper()
	_, err := parse.Read("f", r, options)
	if err == nil || errors.Is(err, parse.ErrNotATrace) {
		t.Fatalf("got %v, want a refusal", err)
	}
	return err.Error()
}

func TestDamagedArchivesAreRefused(t *testing.T) {
	profile := parsetest.ORTProfile(3, 4)
	for _, archive := range [][]byte{gzipped(profile), zstded(profile)} {
		for size := 4; size < len(archive); size++ {
			if got := refusal(t, bytes.NewReader(archive[:size]), parse.Options{}); !strings.Contains(got, "archive is cut short") {
				t.Fatalf("cut to %d bytes: %s", size, got)
			}
		}
		archive[len(archive)/2] ^= 1
		if got := refusal(t, bytes.NewReader(archive), parse.Options{}); !strings.Contains(got, "archive is corrupt") {
			t.Error(got)
		}
	}
}

// endless returns a reader that yields head, then line(0), line(1) and so on for ever.
func endless(head string, line func(i int) string) io.Reader {
	return io.MultiReader(strings.NewReader(head), &generated{line: line})
}

type generated struct {
	bytes.Buffer
	line func(i int) string
	next int
}

func (g *generated) Read(p []byte) (int, error) {
	for ; g.Len() < len(p); g.next++ {
		g.WriteString(g.line(g.next))
	}
	return g.Buffer.Read(p)
}

func TestRefusals(t *testing.T) {
	same := func(text string) func(int) string {
		text = strings.Repeat(text, 1000)
		return func(int) string { return text }
	}
	blank := zstded([]byte(strings.Repeat(`{"ph":"M","name":"`+strings.Repeat("x", 100_000)+`"},`, 50)))
	const newNodeEachRun = `{"cat":"Node","name":"n%d","ts":%[1]d0,"dur":1},{"cat":"Session","name":"model_run","ts":%[1]d0,"dur":5},`
	const first = `[{"ph":"X","name":"a","ts":0,"dur":1},`
	for want, r := range map[string]io.Reader{
		"longer than the limit of 16 MiB": endless(first+`{"name":"`, same("x")),
		"nests deeper than the limit":     endless(first+`{"args":`, same("[")),
		"limit of 500000 distinct rows":   endless(first, func(i int) string { return fmt.Sprintf(`{"ph":"X","name":"%d","ts":0,"dur":1},`, i) }),
		"limit of 40000000 samples":       endless("[", func(i int) string { return fmt.Sprintf(newNodeEachRun, i+1) }),
		"format's limit of 64 MiB":        endless(`{"context":{},"benchmarks":[{"real_time":1,"name":"a"},`, same("{},")),
		"limit on unpacked size":          endless(string(zstded([]byte(first))), func(int) string { return string(blank) }),
		"cannot be read: disk on fire":    io.MultiReader(bytes.NewReader(parsetest.ORTProfile(50, 20)), iotest.ErrReader(errors.New("disk on fire"))),
		"the file is empty":               strings.NewReader("\uFEFF" + "\r\n"),
		"an empty JSON array":             strings.NewReader("[\n]\n"),
		"the JSON is broken":              bytes.NewReader(append(parsetest.ORTProfile(1, 1), make([]byte, 100)...)),
	} {
		t.Run(want, func(t *testing.T) {
			if got := refusal(t, r, parse.Options{}); !strings.Contains(got, want) {
				t.Error(got)
			}
		})
	}
	if got := refusal(t, strings.NewReader("a"), parse.Options{Format: "onnx"}); !strings.Contains(got, "onnxruntime") {
		t.Errorf("an unknown format's message lists no formats: %s", got)
	}
}

func TestFormatShownAfterALongMember(t *testing.T) {
	text := `{"notes":"` + strings.Repeat("x", 2*source.HeadSize) + `","traceEvents":[{"ph":"X","name":"a","ts":0,"dur":7}]}`
	runs, err := parse.Read("f", strings.NewReader(text), parse.Options{})
	if err != nil || runs[0].Rows[0].Value.Samples[0] != 7 {
		t.Error(parsetest.Dump(t, runs, err))
	}
}
