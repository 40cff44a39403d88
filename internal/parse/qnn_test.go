package parse

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func TestQNNFormatsAgree(t *testing.T) {
	var want string
	for _, name := range []string{"qnn-csv/synthetic-detailed.csv", "qnn-viewer-csv/synthetic-htp.csv", "qnn-viewer-text/synthetic-htp-reader.txt"} {
		runs, err := readText(fixtureText(t, name), Options{})
		if err != nil {
			t.Fatal(err)
		}
		runs[0].Rows = slices.DeleteFunc(runs[0].Rows, func(row *trace.Row) bool { return row.Name == qnnNetRunLabel })
		if got := firstSamples(runs[0], math.MaxInt); want == "" {
			want = got
		} else if got != want {
			t.Errorf("%s: got\n%swant\n%s", name, got, want)
		}
	}
}

func TestIndentedViewerText(t *testing.T) {
	text := fixtureText(t, "qnn-viewer-text/synthetic-htp-reader.txt")
	want, err := readText(text, Options{})
	got, indentedErr := readText("  "+strings.ReplaceAll(text, "\n", "\n  "), Options{})
	if got, want := dump(t, got, indentedErr), dump(t, want, err); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestShortestPeriod(t *testing.T) {
	for text, want := range map[string]int{"a": 1, "aaa": 1, "abab": 2, "aba": 2, "abbabbab": 3, "aab": 3, "aabb": 4} {
		if got := shortestPeriod([]byte(text)); got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}

func TestValueLog(t *testing.T) {
	want := slices.Repeat([]float64{0, 1, 63, 64, 0.5, 1 << 53, 1<<53 - 1, 1e18, 3755250}, 1000)
	var log valueLog
	for _, v := range want {
		log.append(v)
	}
	got, reader := make([]float64, len(want)), log.reader()
	for part := range slices.Chunk(got, 7) {
		reader.read(part)
	}
	if !slices.Equal(got, want) {
		t.Error("the numbers read are not those written")
	}
}

// qnnCSVOf returns a provider's file of 100 operators.
func qnnCSVOf(inferences int) []byte {
	text := []byte(strings.Join(qnnColumnNames, ",") + "\n")
	for i := range inferences {
		text = fmt.Appendf(text, "0,BACKEND,%d,CYCLES,BACKEND,ROOT,%s\n", 100*(20000+i), qnnCyclesLabel)
		for op := range 100 {
			text = fmt.Appendf(text, "0,NODE,%d,CYCLES,BACKEND,SUB-EVENT,/encoder/layer.%d/Conv_token_%[2]d_2:OpId_%[2]d (cycles)\n", 20000+i, op)
		}
		text = fmt.Appendf(text, "0,BACKEND,900,US,BACKEND,ROOT,%s\n0,EXECUTE,1200,US,BACKEND,ROOT,%s\n", qnnTotalLabel, qnnHostLabel)
	}
	return text
}

func plainTableOf(inferences int) []byte {
	text := []byte("name,iteration,duration_us\n")
	for i := range 100 * inferences {
		text = fmt.Appendf(text, "/encoder/layer.%d/Conv,%d,%d.25\n", i%100, i/100, 20+i%7)
	}
	return text
}

func TestTablesAllocateNothingForARow(t *testing.T) {
	decimals := func(n int) []byte { return bytes.ReplaceAll(qnnCSVOf(n), []byte(",CYCLES"), []byte(".0,CYCLES")) }
	for name, generate := range map[string]func(int) []byte{"QNN": qnnCSVOf, "QNN, split into cells": decimals, "plain": plainTableOf} {
		allocations := func(inferences int) float64 {
			text := string(generate(inferences))
			return testing.AllocsPerRun(1, func() {
				if _, err := readText(text, Options{}); err != nil {
					t.Fatal(err)
				}
			})
		}
		if perRow := (allocations(200) - allocations(100)) / (100 * 100); perRow > 0.1 {
			t.Errorf("%s: %.2f allocations for a row", name, perRow)
		}
	}
}

func benchmarkTable(b *testing.B, text []byte) {
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read("t.csv", bytes.NewReader(text), Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkQNNCSV(b *testing.B)      { benchmarkTable(b, qnnCSVOf(3000)) }
func BenchmarkQNNCSVUsual(b *testing.B) { benchmarkTable(b, qnnCSVOf(30)) }
func BenchmarkPlainTable(b *testing.B)  { benchmarkTable(b, plainTableOf(3000)) }

func TestQNNRefusesTooManyNames(t *testing.T) {
	c := &qnnCSV{table: tableInput("0,NODE,1,CYCLES,BACKEND,SUB-EVENT,a:OpId_1 (cycles)\n").newTable(), interpret: providerEvent}
	c.stream = newQNNStream(c.lineScanner, "")
	c.stream.nameBytes = maxNames
	c.seekHeader(isQNNStart)
	c.findColumns()
	c.next()
	if err := c.readRow(); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}
