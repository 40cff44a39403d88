// Command bench measures optrace-gate against its speed and memory targets and DuckDB, and
// prints a markdown table. It builds the product, generates its inputs, and runs whole processes.
// docs/performance.md has the method.
//
//	go run ./bench -python PYTHON_WITH_DUCKDB
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
)

// bench is the settings of one benchmark run.
type bench struct {
	dir, binary, python string
	scale               float64
	repeats             int
}

func main() {
	var b bench
	flag.StringVar(&b.dir, "dir", "", "keep the inputs in this `directory` and reuse them (default: a temporary one)")
	flag.StringVar(&b.binary, "binary", "", "the optrace-gate to measure (default: built from this module)")
	flag.StringVar(&b.python, "python", "python3", "a Python that can import duckdb")
	flag.Float64Var(&b.scale, "scale", 1, "size of the large inputs; the targets are set for 1")
	flag.IntVar(&b.repeats, "repeats", 5, "timed runs of each command")
	only := flag.String("only", "", "run only the cases whose name matches this `regexp`")
	flag.Parse()
	if err := b.run(*only, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(only string, out io.Writer) error {
	chosen, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if b.scale <= 0 || b.repeats < 1 {
		return fmt.Errorf("-scale %v and -repeats %d must both be above 0", b.scale, b.repeats)
	}
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "optrace-bench"); err != nil {
			return err
		}
		defer os.RemoveAll(b.dir)
	}
	if err := b.build(); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s/%s, %d cores, %s, scale %v, median of %d runs.\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.scale, b.repeats)
	fmt.Fprintln(out, "| case | time | CPU time | peak memory | beside | result | target | met |\n|---|--:|--:|--:|---|--:|---|---|")
	for _, c := range b.cases() {
		if !chosen.MatchString(c.name) {
			continue
		}
		r, err := c.measure()
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		met := map[bool]string{true: "yes", false: "**no**"}[r.met]
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s | %s | %s | %s |\n", c.name, seconds(r.wall), seconds(r.cpu), megabytes(r.peak), r.reference, r.figure, r.target, met)
	}
	return nil
}

func (b *bench) build() error {
	err := os.MkdirAll(b.dir, 0o755)
	if err == nil && b.binary != "" {
		b.binary, err = filepath.Abs(b.binary) // some cases run in another directory
	}
	if err != nil || b.binary != "" {
		return err
	}
	binary, err := filepath.Abs(filepath.Join(b.dir, "optrace-gate.exe")) // Windows needs the extension, and it is harmless elsewhere
	if err != nil {
		return err
	}
	b.binary = binary
	build := exec.Command("go", "build", "-o", b.binary, "github.com/optrace-gate/optrace-gate/cmd/optrace-gate")
	build.Stderr = os.Stderr
	return build.Run()
}
