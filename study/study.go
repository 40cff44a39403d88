// Package study measures false alarms and catches on recorded runs. README.md describes the data.
package study

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Model is the recorded rounds of one model and its variants.
type Model struct {
	Changed map[string]string       // for a variant with a wider block, the prefix of its operators
	Runs    map[string][]*trace.Run // by variant, in the order of the rounds, without warmup
}

// Setup is a way to take the runs of a comparison.
type Setup struct {
	Name              string
	Baseline, Current int  // runs
	Together          bool // both sides come from the same rounds
	Paired            bool
}

// The variants: the baseline, the same model measured again, and three that do more work.
const (
	baseline  = "same"
	unchanged = "again"
)

var slower = []string{"wide25", "wide50", "bigger"}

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
	Operators [][2]string   // name and type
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
			run := variant.run(round)
			if err := run.DropWarmup(trace.AutoWarmup); err != nil {
				return err
			}
			m.Runs[name] = append(m.Runs[name], run)
		}
	}
	return nil
}

func (v recordedVariant) run(round int) *trace.Run {
	run := &trace.Run{Inferences: len(v.Runs[round])}
	for _, operator := range v.Operators {
		run.Rows = append(run.Rows, &trace.Row{Kind: trace.Operator, Name: operator[0], Type: operator[1], Unit: trace.Microseconds})
	}
	run.Rows = append(run.Rows, &trace.Row{Kind: trace.Total, Name: "model_run", Unit: trace.Microseconds})
	for _, inference := range v.Runs[round] {
		for i, row := range run.Rows {
			row.Value.Samples = append(row.Value.Samples, inference[i])
		}
	}
	return run
}

// Score is the share of comparisons that went red, of the unchanged model and of the slower ones.
type Score struct{ FalseAlarms, Caught float64 }

// Measure judges seeded trials with the default settings: so many of the unchanged model, and a
// third as many of each slower variant, for each model.
func Measure(models []Model, setup Setup, trials int) (Score, error) {
	random := rand.New(rand.NewPCG(1, 1))
	var alarms, catches float64
	for _, model := range models {
		for trial := range 2 * trials {
			variant, red := unchanged, &alarms
			if trial%2 == 1 {
				variant, red = slower[trial/2%len(slower)], &catches
			}
			rounds := len(model.Runs[baseline])
			from, to := random.IntN(rounds-setup.Baseline+1), random.IntN(rounds-setup.Current+1)
			if setup.Together {
				to = from
			}
			policy := compare.DefaultPolicy()
			policy.Paired = setup.Paired
			res, err := compare.Compare(model.Runs[baseline][from:from+setup.Baseline], model.Runs[variant][to:to+setup.Current], policy)
			if err != nil {
				return Score{}, err
			}
			if blames(res, model.Changed[variant]) {
				*red++
			}
		}
	}
	all := float64(len(models) * trials)
	return Score{alarms / all, catches / all}, nil
}

// blames reports whether the gate failed and, where one block was widened, named an operator of it.
func blames(res *result.Result, block string) bool {
	return res.Verdict == result.Failed && (block == "" || slices.ContainsFunc(res.Rows, func(row *result.Row) bool {
		return row.Status == result.Regressed && strings.HasPrefix(row.Name, block)
	}))
}
