package study

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/history"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

const machine = "recorded"

// commits is the files of a history in memory, with a commit for each round.
type commits struct {
	paths    []string
	contents map[string][]byte
}

func (c *commits) List(context.Context) ([]string, error) { return c.paths, nil }

func (c *commits) Read(_ context.Context, paths []string) ([][]byte, error) {
	return slice.Map(paths, func(path string) []byte { return c.contents[path] }), nil
}

func (c *commits) Add(ctx context.Context, _ string, plan history.Plan) error {
	files, err := plan(c.paths, func(paths []string) ([][]byte, error) { return c.Read(ctx, paths) })
	maps.Copy(c.contents, files)
	c.paths = slices.AppendSeq(c.paths, maps.Keys(files))
	return err
}

// store adds each round as a commit.
func (s *sampler) store(rounds []*trace.Run) *commits {
	c := &commits{contents: map[string][]byte{}}
	for i, run := range s.warm(rounds, by(1)) {
		_, err := (&history.Store{Files: c}).Add(context.Background(), machine, history.Commit{ID: strconv.Itoa(i)}, []*trace.Run{run}, time.Now())
		s.err = cmp.Or(s.err, err)
	}
	return c
}

// between returns a store of n commits.
func (c *commits) between(first, n int) *history.Store {
	return &history.Store{Files: &commits{c.paths[first:][:n], c.contents}}
}

func (c *commits) judge(first, n int, current []*trace.Run) (*result.Result, error) {
	policy := compare.DefaultPolicy()
	query := history.Query{Machine: machine, Window: 10, Threshold: policy.Threshold, Now: time.Now(), Current: current}
	baseline, err := c.between(first, n).Baseline(context.Background(), query)
	if err != nil {
		return nil, err
	}
	return baseline.Compare(current, policy, func(res *result.Result) bool { return res.Verdict == result.Failed })
}

// Steps holds how often `history show` is right about 30 commits, as fractions of the histories.
type Steps struct {
	False float64 // an unchanged model has a step
	Found float64 // a block that is slower from the 16th commit on has a step within a commit of that
}

// MeasureSteps shows histories that begin at every third round of each model.
func MeasureSteps(models []Model) (Steps, error) {
	const length, stride = 30, 3
	var s sampler
	var falseStep, found tally
	show := func(rounds []*trace.Run) []*result.Series {
		h, err := s.store(rounds).between(0, length).Show(context.Background(), machine, compare.DefaultPolicy().Threshold, "")
		if s.err = cmp.Or(s.err, err); err != nil {
			return nil
		}
		return slice.Where(h.Machines[0].Series, func(series *result.Series) bool { return len(series.Steps) > 0 })
	}
	for _, model := range models {
		for first := 0; first+length <= len(model.Runs[baseline]); first += stride {
			falseStep.add(len(show(model.Runs[baseline][first:][:length])) > 0)
			for variant, block := range model.Changed {
				rounds := slices.Concat(model.Runs[baseline][first:][:length/2], model.Runs[variant][first+length/2:][:length/2])
				found.add(slices.ContainsFunc(show(rounds), func(series *result.Series) bool {
					step := series.Steps[0]
					return strings.HasPrefix(series.Name, block) && step.Change > 0 && max(step.To-length/2, length/2-step.To) <= 1
				}))
			}
		}
	}
	return Steps{falseStep.share(), found.share()}, s.err
}
