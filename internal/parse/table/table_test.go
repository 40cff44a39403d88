package table

import (
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/optrace-gate/optrace-gate/internal/parse/source"
)

func tableInput(text string) *source.Input {
	return source.Open("t.csv", iotest.HalfReader(strings.NewReader(text)), source.Options{})
}

// readNamesAndTimes returns "name=time" for each row, then any warning or error.
func readNamesAndTimes(text string) string {
	t, err := Open(tableInput(text), func(h Header) bool { return h.Has("name", "timeus") }, "add a header")
	if err != nil {
		return err.Error()
	}
	var out []string
	for t.Next() {
		v, err := t.Number(t.Column("timeus"))
		if err == nil {
			err = t.CheckWidth()
		}
		if err != nil {
			return err.Error()
		}
		out = append(out, fmt.Sprintf("%s=%v", t.Cell(t.Column("name")), v))
	}
	if t.Err != nil {
		return t.Err.Error()
	}
	return strings.Join(append(out, t.Warnings...), " ")
}

func TestTable(t *testing.T) {
	const comma, semicolon, tab = "name,time_us\n", "name;time_us\n", "name\ttime_us\n"
	for _, c := range []struct{ name, text, want string }{
		{"line ends", "name,time_us\r\na,1\rb,2\nc,3\r", "a=1 b=2 c=3"},
		{"title and empty rows", "My, table\n\nsep=;\nTime (µs);x;NAME;\n;;;\n1,5;y;a;\n \n\"\";\"\"\n", "a=1.5"},
		{"declared separator", "sep=~\nname~time μs\na~1\n", "a=1"},
		{"padded quotes", comma + ` "a, ""b""" , "1" ` + "\n", `a, "b"=1`},
		{"quotes inside", comma + `"a" b,1` + "\n" + `5" c,2` + "\n", `"a" b=1 5" c=2`},
		{"line break in a cell", comma + "\"a\nb\",1\n", "a\nb=1"},
		{"markdown", "| name | time us |\n|---|--:|\n| a b | 1 |\n", "a b=1"},
		{"aligned", "  name    time (us)\n  ----    ---\n  a b       1.5  \n", "a b=1.5"},
		{"exponent", comma + "a,1.234E+03\nb,3e-06\n", "a=1234 b=3e-06"},
		{"three decimals", comma + "a,1.234\nb,5\n", "a=1.234 b=5"},
		{"thousands shown by a later cell", comma + "a,\"1,234\"\nb,\"1,234.5\"\n", "a=1234 b=1234.5"},
		{"thousands points", semicolon + "a;1.234\nb;1.234,5\nc;1\u00a0234,5\n", "a=1234 b=1234.5 c=1234.5"},
		{"decimal comma by custom", semicolon + "a;1,234\n", "a=1.234"},
		{"decimal point with a warning", semicolon + "a;1.234\n", "a=1.234 the point in numbers such as 1.234 was read"},
		{"ambiguous point", semicolon + "a;1.234\nb;982\n", `t.csv:2: "1.234" in column "time_us" is ambiguous`},
		{"ambiguous comma", tab + "a\t1,234\n", `t.csv:2: "1,234" in column "time_us" is ambiguous: with a thousands separator it is 1234, with a decimal mark 1.234`},
		{"late contradiction", tab + strings.Repeat("a\t1.234\n", 9000) + "a\t1,5\n", `t.csv:9002: "1,5" in column "time_us" has a different decimal mark`},
		{"bare decimal comma", comma + "a,12,5\n", "t.csv:2: the row has 3 cells and the header 2"},
		{"NaN", comma + "a,NaN\n", `t.csv:2: "NaN" in column "time_us" is not a number`},
		{"overflow", comma + "a,1e999\n", `t.csv:2: "1e999" in column "time_us" is not a number`},
		{"two numbers", comma + "a,1 2\n", `t.csv:2: "1 2" in column "time_us" is not a number`},
		{"negative", comma + "a,-1\n", `t.csv:2: "-1" in column "time_us" cannot be a measurement`},
		{"cut number", comma + "a,12", "a=12 the file ends in a number"},
		{"open quote", comma + "\"a,1\nb,2\n", "t.csv:2: a quoted cell has no closing quote"},
		{"endless line", comma + strings.Repeat("x", source.MaxLine+1), "t.csv:2: the line is longer than the limit"},
		{"no header", "a,1\n", "t.csv: the file has no header with this format"},
	} {
		if got := readNamesAndTimes(c.text); !strings.HasPrefix(got, c.want) || !strings.Contains(c.want, " the ") && !strings.HasPrefix(c.want, "t.csv") && got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
