package importer

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var assignment = lazy.Regexp(`(?m)^\s*window\.BENCHMARK_DATA\s*=`)

// toolDirections has the tools that state a direction. The others are judged by their units: the action takes
// lower to be better for go and jmh, although both also write rates.
var toolDirections = map[string]trace.Direction{
	"benchmarkjs": trace.Higher, "pytest": trace.Higher, "customBiggerIsBetter": trace.Higher, "customSmallerIsBetter": trace.Lower,
}

const restoreCure = "correct it, or restore the file as github-action-benchmark wrote it"

func isDataJS(in *source.Input) bool { return jsonscan.IsJSON(in) || assignment().Match(in.Head) }

// dataJS reads {"entries": {SUITE: [ENTRY, ...]}}, where an entry is one run and the oldest comes first.
type dataJS struct {
	*jsonscan.Stream
	c       *collector
	inner   jsonscan.Cursor // for picking members from a small object
	entries int             // how many were read
	benches []bench         // of the current entry
}

// bench is a measurement that waits for the end of its entry, whose commit and tool may come last.
type bench struct {
	of      *benchmark
	value   float64
	unit    []byte
	isEmpty bool
}

func readDataJS(in *source.Input, c *collector) error {
	d := &dataJS{Stream: jsonscan.NewStream(in), c: c}
	if d.Lookahead() == '[' {
		return in.Fail(0, "this JSON is a list, not a history of commits", formatsCure)
	}
	d.Consume(assignment().Find(d.Rest()))
	hasEntries := false
	err := d.each('{', func(key []byte) error {
		if string(key) != "entries" {
			d.Skip()
			return nil
		}
		hasEntries = true
		return d.each('{', func(suite []byte) error { return d.suite(validText(jsonscan.Unescape(suite))) })
	})
	if err != nil {
		return err
	}
	if !hasEntries {
		return in.Fail(0, `this JSON has no member "entries"`, formatsCure)
	}
	if d.Lookahead() == ';' {
		d.Consume([]byte(";"))
	}
	if !d.AtEnd() {
		return d.Fail("more text follows the data", restoreCure)
	}
	return nil
}

// each is Items for which a missing closing bracket is an error.
func (d *dataJS) each(bracket byte, item func(key []byte) error) error {
	unclosed, err := d.Items(bracket, item)
	if unclosed {
		d.MarkCutShort()
	}
	if err == nil && !d.OK() {
		failure := diag.AsError(d.Err())
		failure.Cure = restoreCure
		return failure
	}
	return err
}

// value reads the next value. Its text is valid until the next read.
func (d *dataJS) value() (text []byte) {
	d.Step(func() { text = d.Value() })
	return text
}

func (d *dataJS) suite(name string) error {
	var order []int32
	err := d.each('[', func([]byte) error {
		at, err := d.entry(name)
		order = append(order, at)
		return err
	})
	d.c.orders = append(d.c.orders, order)
	return err
}

// entry reads one run, and returns the index of its commit.
func (d *dataJS) entry(suite string) (int32, error) {
	var commit Commit
	var way direction
	d.benches = d.benches[:0]
	err := d.each('{', func(key []byte) error {
		switch string(key) {
		case "commit":
			d.commit(&commit)
		case "date":
			commit.Measured = parseTime(jsonscan.String(d.value()))
		case "tool":
			way.better, way.stated = toolDirections[jsonscan.String(d.value())]
		case "benches":
			return d.each('[', func([]byte) error { return d.bench(suite) })
		default:
			d.Skip()
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	if commit.ID == "" {
		return 0, d.Fail("the entry that ends here has no commit id", restoreCure)
	}
	at := d.c.commit([]byte(commit.ID))
	first := &d.c.commits[at]
	first.Subject, first.URL = cmp.Or(first.Subject, commit.Subject), cmp.Or(first.URL, commit.URL)
	first.Time = cmp.Or(first.Time, commit.Time)
	if first.Measured.IsZero() || !commit.Measured.IsZero() && commit.Measured.Before(first.Measured) {
		first.Measured = commit.Measured
	}
	d.entries++
	for _, b := range d.benches {
		if b.isEmpty {
			d.c.empty.add(b.of.name, first.ID)
		} else {
			d.c.add(b.of, at, d.entries, b.value, b.unit, way)
		}
	}
	return at, nil
}

func (d *dataJS) commit(commit *Commit) {
	var members [4][]byte
	if !d.inner.Pick(d.value(), []string{"id", "message", "url", "timestamp"}, members[:]) {
		return
	}
	text := func(i int) string { return strings.TrimSpace(validText(jsonscan.String(members[i]))) }
	subject, _, _ := strings.Cut(text(1), "\n")
	commit.ID, commit.Subject, commit.Time = text(0), strings.Clone(strings.TrimSpace(subject)), parseTime(text(3))
	if url := text(2); strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://") {
		commit.URL = url
	}
}

func (d *dataJS) bench(suite string) error {
	var members [3][]byte
	ok := d.inner.Pick(d.value(), []string{"name", "value", "unit"}, members[:])
	if !d.OK() {
		return nil
	}
	name, value := bytes.TrimSpace(unquote(members[0])), bytes.TrimSpace(unquote(members[1]))
	if !ok || len(name) == 0 {
		return d.Fail("a benchmark has no name", restoreCure)
	}
	// For Go, the action leaves the rest of the line in the unit: "ns/op\t 16 B/op\t 1 allocs/op".
	unit, _, _ := bytes.Cut(unquote(members[2]), []byte("\t"))
	b := bench{of: d.c.benchmark(suite, name), unit: bytes.Clone(bytes.TrimSpace(unit)), isEmpty: len(value) == 0}
	if b.value, ok = table.ParseNumber(value).WithPoint(); !b.isEmpty && (!ok || b.value < 0 || b.value > trace.MaxValue) {
		return d.Fail("the value "+diag.Quote(value)+" of "+diag.Quote(name)+" cannot be a measurement", "write a number that is not negative, or null")
	}
	d.benches = append(d.benches, b)
	return nil
}

// unquote is jsonscan.String without a copy in the usual case.
func unquote(value []byte) []byte {
	if string(value) == "null" || bytes.IndexByte(value, '\\') >= 0 {
		return []byte(jsonscan.String(value))
	}
	return jsonscan.Unquote(value)
}

// parseTime reads milliseconds since 1970, or a date as GitHub or git writes it. Anything else gives zero.
func parseTime(text string) time.Time {
	const year9999 = 253e12
	if ms, err := strconv.ParseFloat(text, 64); err == nil && ms > 0 && ms < year9999 {
		return time.UnixMilli(int64(ms)).UTC()
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02 15:04:05 -0700"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UTC()
		}
	}
	return time.Time{}
}
