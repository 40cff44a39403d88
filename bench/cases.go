package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

//go:embed duckdb_means.py
var duckDBScript string

const megabyte = 1e6

// benchCase is one line of the table.
type benchCase struct {
	name    string
	measure func() (result, error)
}

// result is the outcome of a case, with its table cells already formatted.
type result struct {
	usage
	reference      string // the usage of what it is compared with, if anything
	figure, target string
	met            bool
}

func (b *bench) cases() []benchCase {
	size := func(megabytes float64) int64 { return int64(megabytes * megabyte * b.scale) }
	count := func(n float64) int { return max(4, int(n*b.scale)) }
	qnn, ort := spec{format: qnnCSV, operators: 200, bytes: size(200)}, spec{format: ortProfile, operators: 200, bytes: size(412)}
	torch, packed := spec{format: torchTrace, operators: 500, bytes: size(1000)}, spec{format: torchTrace, operators: 500, bytes: size(1000), gzip: true}
	model := func(operators, inferences, runs int) spec {
		return spec{format: qnnCSV, operators: operators, inferences: inferences, runs: runs}
	}
	renamed := func(operators int) spec {
		return spec{format: qnnCSV, operators: operators, inferences: 10, renamed: true}
	}
	return append([]benchCase{
		{"two QNN CSVs of " + megabytes(qnn.bytes), b.againstDuckDB(qnn, 3)},
		{"two ONNX Runtime profiles of " + megabytes(ort.bytes), b.againstDuckDB(ort, 2)},
		{"read a PyTorch trace of " + megabytes(torch.bytes), b.inMemory(torch)},
		{"read a PyTorch trace of " + megabytes(torch.bytes) + ", gzipped", b.inMemory(packed)},
		{"usual QNN: 100 operators, 30 inferences", b.usual(model(100, 30, 1))},
		{"usual ONNX Runtime: 100 operators, 30 inferences", b.usual(spec{format: ortProfile, operators: 100, inferences: 30})},
		{fmt.Sprintf("%d rules over %d operators", count(1000), count(10_000)), b.withRules(model(count(10_000), 30, 1), count(1000))},
		{fmt.Sprintf("tenfold inferences: %d", 10*count(1000)), b.tenfold(model(100, count(1000), 1), model(100, 10*count(1000), 1))},
		{fmt.Sprintf("tenfold operators: %d", 10*count(2000)), b.tenfold(model(count(2000), 30, 1), model(10*count(2000), 30, 1))},
		{fmt.Sprintf("tenfold runs: %d a side", 10*count(10)), b.tenfold(model(100, 100, count(10)), model(100, 100, 10*count(10)))},
		{fmt.Sprintf("tenfold operators, half renamed: %d", 10*count(10_000)), b.tenfold(renamed(count(10_000)), renamed(10*count(10_000)))},
	}, b.historyCases(max(20, count(2000)))...)
}

// judge generates two sides from a spec. It returns the command that compares them, and their paths.
func (b *bench) judge(s spec) (command []string, baseline, current string, err error) {
	if baseline, err = s.generate(b.dir, false); err == nil {
		current, err = s.generate(b.dir, true)
	}
	// With --fail-on never a regression exits 0, and an error still exits 2.
	return []string{b.binary, "--baseline", baseline, "--current", current, "--format", "markdown", "--fail-on", "never"}, baseline, current, err
}

// againstDuckDB has the target of being speedup times as fast as DuckDB.
func (b *bench) againstDuckDB(s spec, speedup float64) func() (result, error) {
	return func() (result, error) {
		command, baseline, current, err := b.judge(s)
		if err != nil {
			return result{}, err
		}
		used, err := measure(b.repeats, command, []string{b.python, "-c", duckDBScript, baseline, current})
		if err != nil {
			return result{}, err
		}
		ours, duck := used[0], used[1]
		ratio := float64(duck.wall) / float64(ours.wall)
		return result{
			ours, "DuckDB: " + duck.String(),
			fmt.Sprintf("%.1fx as fast", ratio), fmt.Sprintf("%gx, in 150 MB", speedup), ratio >= speedup && ours.within(150*megabyte),
		}, nil
	}
}

func (b *bench) inMemory(s spec) func() (result, error) {
	return func() (result, error) {
		path, err := s.generate(b.dir, false)
		if err != nil {
			return result{}, err
		}
		used, err := measure(b.repeats, []string{b.binary, "inspect", "--format", "text", path})
		if err != nil {
			return result{}, err
		}
		return result{used[0], "", megabytes(used[0].peak), "300 MB", used[0].within(300 * megabyte)}, nil
	}
}

func (b *bench) usual(s spec) func() (result, error) {
	return func() (result, error) {
		command, _, _, err := b.judge(s)
		if err != nil {
			return result{}, err
		}
		used, err := measure(10*b.repeats, command)
		if err != nil {
			return result{}, err
		}
		return result{used[0], "", seconds(used[0].wall), "20 ms", used[0].wall < 20*time.Millisecond}, nil
	}
}

// withRules compares the time with and without a config of many rules, each a glob for one layer.
func (b *bench) withRules(s spec, rules int) func() (result, error) {
	return func() (result, error) {
		command, _, _, err := b.judge(s)
		if err != nil {
			return result{}, err
		}
		config, text := filepath.Join(b.dir, "rules.yml"), []byte("rules:\n")
		for layer := range rules {
			text = fmt.Appendf(text, "  - {match: \"/encoder/layer.%d/*/Softmax*\", threshold: 25%%}\n", layer)
		}
		if err := os.WriteFile(config, text, 0o644); err != nil {
			return result{}, err
		}
		used, err := measure(b.repeats, append(slices.Clone(command), "--config", config), command)
		if err != nil {
			return result{}, err
		}
		ratio := float64(used[0].wall) / float64(used[1].wall)
		return result{used[0], "no rules: " + used[1].String(), fmt.Sprintf("%.1fx the time", ratio), "2x at most", ratio <= 2}, nil
	}
}

// aboutTen allows for sorting and caches. Quadratic work would give 100.
const aboutTen = 12

func (b *bench) tenfold(small, large spec) func() (result, error) {
	return func() (result, error) {
		var commands [2][]string
		for i, s := range []spec{large, small} {
			var err error
			if commands[i], _, _, err = b.judge(s); err != nil {
				return result{}, err
			}
		}
		used, err := measure(b.repeats, commands[:]...)
		if err != nil {
			return result{}, err
		}
		ratio := float64(used[0].wall) / float64(used[1].wall)
		return result{
			used[0], "a tenth: " + used[1].String(),
			fmt.Sprintf("%.1fx the time", ratio), fmt.Sprintf("about 10x (%d at most)", aboutTen), ratio <= aboutTen,
		}, nil
	}
}
