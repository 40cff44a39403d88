package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
)

// spec describes one side of a comparison. The same spec always gives the same bytes.
type spec struct {
	format     *format
	operators  int
	inferences int   // the least number of inferences
	bytes      int64 // the least size before compression; inferences are added to reach it
	runs       int   // more than one makes a directory
	gzip       bool
	renamed    bool // in the current side, every other operator has another name
}

// model is the synthetic model that a format writes inferences of, and the writer's state.
type model struct {
	out    *bufio.Writer
	names  []string
	types  []string
	costs  []int // in cycles
	random *rand.Rand
	clock  int64 // in the format's unit
}

var operatorTypes = []string{"MatMul", "Add", "Softmax", "LayerNormalization", "Gelu", "Transpose", "Mul", "Conv"}

func (s spec) model(current bool, run int) *model {
	m := &model{random: rand.New(rand.NewPCG(uint64(run), 1))}
	costs := rand.New(rand.NewPCG(0, 0))
	for i := range s.operators {
		block := "attention"
		if current && s.renamed && i%2 == 1 {
			block = "mixer"
		}
		kind := operatorTypes[i%len(operatorTypes)]
		m.names, m.types = append(m.names, fmt.Sprintf("/encoder/layer.%d/%s/%s", i/len(operatorTypes), block, kind)), append(m.types, kind)
		m.costs = append(m.costs, 10_000+costs.IntN(200_000))
	}
	if current { // slow one operator down, so that the report has a regression to show
		m.random = rand.New(rand.NewPCG(uint64(run), 2))
		m.costs[0] = 2*m.costs[0] + 100_000
	}
	return m
}

// cycles returns an operator's cost in one inference, within 2% of its mean cost.
func (m *model) cycles(operator int) int {
	return m.costs[operator] * (980 + m.random.IntN(41)) / 1000
}

// generate writes the side under dir, unless it is there already, and returns its path.
func (s spec) generate(dir string, current bool) (string, error) {
	name := fmt.Sprintf("%s-%dops-%dinferences-%dbytes-%druns-renamed=%v-current=%v", s.format.name, s.operators, s.inferences, s.bytes, s.runs, s.renamed, current)
	ending := s.format.ending
	if s.gzip {
		ending += ".gz"
	}
	path := filepath.Join(dir, name)
	if s.runs <= 1 {
		return path + ending, s.writeFile(path+ending, current, 0)
	}
	err := os.MkdirAll(path, 0o755)
	for run := 0; run < s.runs && err == nil; run++ {
		err = s.writeFile(filepath.Join(path, fmt.Sprintf("%04d%s", run, ending)), current, run)
	}
	return path, err
}

func (s spec) writeFile(path string, current bool, run int) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	file, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	if err := errors.Join(s.write(file, s.model(current, run)), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func (s spec) write(w io.Writer, m *model) (err error) {
	if s.gzip {
		packer := gzip.NewWriter(w)
		defer func() { err = errors.Join(err, packer.Close()) }()
		w = packer
	}
	counter := &countingWriter{w: w}
	m.out = bufio.NewWriterSize(counter, 64<<10)
	fmt.Fprint(m.out, s.format.opening) // bufio keeps a write error until Flush
	for i := 0; counter.err == nil && (i < max(s.inferences, 3) || counter.bytes < s.bytes); i++ {
		s.format.inference(m, i)
	}
	fmt.Fprint(m.out, s.format.closing)
	return m.out.Flush()
}

type countingWriter struct {
	w     io.Writer
	bytes int64
	err   error
}

func (c *countingWriter) Write(p []byte) (n int, err error) {
	n, c.err = c.w.Write(p)
	c.bytes += int64(n)
	return n, c.err
}
