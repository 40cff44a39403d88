package source

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestOpenDecodesText(t *testing.T) {
	long := strings.Repeat("é😀 µs\n", 30_000)
	for name, c := range map[string]struct{ file, want string }{
		"UTF-8 across reads":  {long, long},
		"stray bytes":         {long + "\xb5s \x80 \xe9", long + "\xb5s \x80 \xe9"},
		"byte-order mark":     {"\uFEFFa\xb5", "a\xb5"},
		"UTF-16LE":            {"\xff\xfe\xb5\x00s\x00", "µs"},
		"UTF-16BE":            {"\xfe\xff\x00\xb5\x00s", "µs"},
		"shorter than a mark": {"a", "a"},
		"binary":              {"\xb0\x00\x00\x00\x0c\x00\r\r", "\xb0\x00\x00\x00\x0c\x00\r\r"},
	} {
		for _, r := range []io.Reader{strings.NewReader(c.file), iotest.OneByteReader(strings.NewReader(c.file))} {
			if got, err := io.ReadAll(Open("f", r, Options{}).Reader); err != nil || string(got) != c.want {
				t.Errorf("%s: got %.40q, %v", name, got, err)
			}
		}
	}
}
