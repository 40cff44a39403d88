package study

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Model is the recorded rounds of one model and its variants.
type Model struct {
	Changed map[string]string       // for a variant with a slower block, the name prefix of that block's operators
	Runs    map[string][]*trace.Run // by variant, in the order of the rounds, as recorded
}

// Load reads the models that recorder/pack.py wrote into a directory.
func Load(dir string) ([]Model, error) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.json.gz")) // the pattern is well formed
	if len(paths) == 0 {
		return nil, fmt.Errorf("no recording in %s", dir)
	}
	models := make([]Model, len(paths))
	for i, path := range paths {
		if err := models[i].load(path); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return models, nil
}

type recordedVariant struct {
	Operators [][]any       // each has a name, a type and optionally the profile's other arguments
	Runs      [][][]float64 // by round and inference: each operator's time, then the total
}

func (m *Model) load(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	var packed struct {
		Changed  map[string]string
		Variants map[string]recordedVariant
	}
	if err := json.NewDecoder(unpacked).Decode(&packed); err != nil {
		return err
	}
	m.Changed, m.Runs = packed.Changed, map[string][]*trace.Run{}
	for name, variant := range packed.Variants {
		for round := range variant.Runs {
			m.Runs[name] = append(m.Runs[name], variant.run(round))
		}
	}
	return nil
}

func (v recordedVariant) run(round int) *trace.Run {
	run := &trace.Run{Inferences: len(v.Runs[round])}
	for _, operator := range v.Operators {
		row := &trace.Row{Scope: trace.Operator, Name: fmt.Sprint(operator[0]), Node: trace.Node{Type: fmt.Sprint(operator[1])}, Unit: trace.Microseconds}
		if args, ok := operator[len(operator)-1].(map[string]any); ok {
			row.Shape = fmt.Sprint(args["input_type_shape"], args["output_type_shape"])
		}
		run.Rows = append(run.Rows, row)
	}
	run.Rows = append(run.Rows, &trace.Row{Scope: trace.Total, Name: "model_run", Unit: trace.Microseconds})
	for _, inference := range v.Runs[round] {
		for i, row := range run.Rows {
			row.Value.Samples = append(row.Value.Samples, inference[i])
		}
	}
	return run
}
