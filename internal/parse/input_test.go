package parse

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
	"BOM":             func(data []byte) []byte { return append([]byte(byteOrderMark), data...) },
	"CRLF":            func(data []byte) []byte { return regexp.MustCompile("\r?\n").ReplaceAll(data, []byte("\r\n")) },
	"UTF-16LE":        inUTF16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE":        inUTF16(unicode.BigEndian, unicode.UseBOM),
	"UTF-16LE no BOM": inUTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"UTF-16BE no BOM": inUTF16(unicode.BigEndian, unicode.IgnoreBOM),
	"gzip":            gzipped,
	"zstd":            zstded,
	"gzip in zstd":    func(data []byte) []byte { return zstded(gzipped(data)) },
	"line comments":   betweenTokens(`[{\[,]`, func(token string) string { return token + "// a \"note], {µ\n" }),
	"block comments":  betweenTokens(`[{}\[\],]`, func(token string) string { return "/* } */" + token }),
	"trailing commas": betweenTokens(`[{\[,]\s*[}\]]|[}\]]`, func(token string) string {
		if len(token) > 1 {
			return token
		}
		return "," + token
	}),
}

func TestResavedJSONReadsTheSame(t *testing.T) {
	for _, path := range fixtures(t) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		runs, err := readFixture(path, data)
		// Raw quotes would mislead the rewriting.
		if err != nil || strings.Contains(path, "unescaped") || !(&input{head: data}).isJSON() {
			continue
		}
		want := dump(t, runs, nil)
		for name, resave := range resavings {
			if runs, err := readFixture(path, resave(data)); dump(t, runs, err) != want {
				t.Errorf("%s with %s:\n%.400s", filepath.ToSlash(path), name, dump(t, runs, err))
			}
		}
	}
}

func TestText(t *testing.T) {
	long := strings.Repeat("é😀 µs\n", 30_000)
	for name, c := range map[string]struct{ file, want string }{
		"UTF-8 across reads":   {long, long},
		"late Windows-1252":    {long + "\xb5s \x80 \xe9", long + "µs € é"},
		"two marks":            {byteOrderMark + byteOrderMark + "a", "a"},
		"lone carriage return": {"a\rb\r", "a\nb\n"},
		"binary":               {"\xb0\x00\x00\x00\x0c\x00\r\r", "\xb0\x00\x00\x00\x0c\x00\r\r"},
	} {
		for _, r := range []io.Reader{strings.NewReader(c.file), iotest.OneByteReader(strings.NewReader(c.file))} {
			if got, err := io.ReadAll(openInput("f", r, Options{}).reader); err != nil || string(got) != c.want {
				t.Errorf("%s: got %.40q, %v", name, got, err)
			}
		}
	}
}

// refusal returns the message of an error that a directory's reader would not pass over.
func refusal(t *testing.T, r io.Reader, options Options) string {
	t.Helper()
	_, err := Read("f", r, options)
	if err == nil || errors.Is(err, ErrNotATrace) {
		t.Fatalf("got %v, want a refusal", err)
	}
	return err.Error()
}

func TestDamagedArchivesAreRefused(t *testing.T) {
	profile := ortProfile(3, 4)
	for _, archive := range [][]byte{gzipped(profile), zstded(profile)} {
		for size := 4; size < len(archive); size++ {
			if got := refusal(t, bytes.NewReader(archive[:size]), Options{}); !strings.Contains(got, "archive is cut short") {
				t.Fatalf("cut to %d bytes: %s", size, got)
			}
		}
		archive[len(archive)/2] ^= 1
		if got := refusal(t, bytes.NewReader(archive), Options{}); !strings.Contains(got, "archive is corrupt") {
			t.Error(got)
		}
	}
}

// endless yields a head, and then what line makes of 0, 1, 2 and so on.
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
		"cannot be read: disk on fire":    io.MultiReader(bytes.NewReader(ortProfile(50, 20)), iotest.ErrReader(errors.New("disk on fire"))),
		"the file is empty":               strings.NewReader(byteOrderMark + "\r\n"),
		"an empty JSON array":             strings.NewReader("[\n]\n"),
		"the JSON is broken":              bytes.NewReader(append(ortProfile(1, 1), make([]byte, 100)...)),
	} {
		t.Run(want, func(t *testing.T) {
			if got := refusal(t, r, Options{}); !strings.Contains(got, want) {
				t.Error(got)
			}
		})
	}
	if got := refusal(t, strings.NewReader("a"), Options{Format: "onnx"}); !strings.Contains(got, ortFormat) {
		t.Errorf("an unknown format's message lists no formats: %s", got)
	}
}

func TestFormatShownAfterALongMember(t *testing.T) {
	text := `{"notes":"` + strings.Repeat("x", 2*headSize) + `","traceEvents":[{"ph":"X","name":"a","ts":0,"dur":7}]}`
	runs, err := Read("f", strings.NewReader(text), Options{})
	if err != nil || runs[0].Rows[0].Value.Samples[0] != 7 {
		t.Error(dump(t, runs, err))
	}
}
