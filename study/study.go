// Package study measures false alarms and catches on recorded runs. README.md describes the data.
package study

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Setup says how the runs of a comparison are drawn from a recording.
type Setup struct {
	Name              string
	Baseline, Current int  // the number of runs on each side
	Together          bool // both sides come from the same rounds
	History           bool // each baseline run is a commit in a history
}

// The names of the baseline's variant, and of the same model measured again. All other variants do more work.
const (
	baseline  = "same"
	unchanged = "again"
)

// A slowdown returns the factor by which all times in one inference of one run are multiplied.
type slowdown func(run, inference int) float64

func by(factor float64) slowdown { return func(_, _ int) float64 { return factor } }

func where(slow func(inference int) bool, factor float64) slowdown {
	return func(_, inference int) float64 {
		if slow(inference) {
			return factor
		}
		return 1
	}
}

// gross lists slowdowns that are so large that every one must fail.
var gross = []slowdown{
	by(2),
	where(func(i int) bool { return i%4 != 0 }, 3),
	where(func(i int) bool { return i%7 == 6 }, 12),
	where(func(i int) bool { return i < 22 }, 5),
}

// ladder lists slowdowns in increasing order. In the last, the first run is 9x slower and the others 3x.
var ladder = []slowdown{by(1.2), by(1.35), by(1.5), by(2), by(3), func(run, _ int) float64 { return 3 + 6*float64(1-min(run, 1)) }}

// Score holds the results of a study. Each is a fraction of the comparisons of one kind.
type Score struct {
	Red, NotClean float64 // the unchanged model failed; it failed or warned
	Caught        float64 // a slower variant failed, and the right operators were named
	Gross         float64 // a gross slowdown failed
	WorstGross    float64 // the same, for the gross slowdown that failed least often
	Inverted      float64 // a step of the ladder did not fail although an earlier step did
}

// Measure judges seeded trials with the default settings. For each model it runs that many trials of
// the unchanged model, as many of its slower variants, and a fifth as many of each gross slowdown
// and of the ladder.
func Measure(models []Model, setup Setup, trials int) (Score, error) {
	s := sampler{random: rand.New(rand.NewPCG(1, 1)), Setup: setup}
	var red, notClean, caught, inverted tally
	failed := make([]tally, len(gross))
	for _, s.Model = range models {
		if setup.History {
			s.commits = s.store(s.Runs[baseline])
		}
		slower := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Runs)), func(name string) bool { return name == baseline || name == unchanged })
		for trial := range trials {
			s.draw()
			verdict := s.judge(unchanged, by(1)).Verdict
			red.add(verdict == result.Failed)
			notClean.add(verdict != result.Passed)
			s.draw()
			variant := slower[trial%len(slower)]
			caught.add(blames(s.judge(variant, by(1)), s.Changed[variant]))
			if trial%5 != 0 {
				continue
			}
			for kind, slow := range gross {
				failed[kind].add(s.judge(unchanged, slow).Verdict == result.Failed)
			}
			inverted.add(s.turnsGreen())
		}
	}
	score := Score{Red: red.share(), NotClean: notClean.share(), Caught: caught.share(), WorstGross: 1, Inverted: inverted.share()}
	for _, kind := range failed {
		score.Gross, score.WorstGross = score.Gross+kind.share()/float64(len(failed)), min(score.WorstGross, kind.share())
	}
	return score, s.err
}

type tally struct{ yes, all float64 }

func (t *tally) add(yes bool) {
	if t.all++; yes {
		t.yes++
	}
}

func (t *tally) share() float64 { return t.yes / t.all }

// sampler draws comparisons from one model's rounds.
type sampler struct {
	Model
	Setup
	random                      *rand.Rand
	baselineStart, currentStart int      // the first round of each side
	commits                     *commits // the baseline's rounds, for a Setup with a history
	err                         error    // the first error of any comparison
}

// draw picks the rounds of the next comparison.
func (s *sampler) draw() {
	rounds := len(s.Runs[baseline])
	if s.baselineStart, s.currentStart = s.random.IntN(rounds-s.Baseline+1), s.random.IntN(rounds-s.Current+1); s.Together {
		s.currentStart = s.baselineStart
	}
}

func (s *sampler) judge(variant string, slow slowdown) *result.Result {
	res, err := s.compare(s.warm(s.Runs[variant][s.currentStart:][:s.Current], slow))
	if err != nil {
		s.err = cmp.Or(s.err, err)
		return result.Unjudgeable(err)
	}
	return res
}

func (s *sampler) compare(current []*trace.Run) (*result.Result, error) {
	if s.History {
		return s.commits.judge(s.baselineStart, s.Baseline, current)
	}
	return compare.Compare(s.warm(s.Runs[baseline][s.baselineStart:][:s.Baseline], by(1)), current, compare.DefaultPolicy())
}

// warm returns slowed copies of recorded runs, with their warmup dropped as the command would.
func (s *sampler) warm(recorded []*trace.Run, slow slowdown) (runs []*trace.Run) {
	for k, from := range recorded {
		run := &trace.Run{Inferences: from.Inferences}
		for _, from := range from.Rows {
			row := *from
			row.Value.Samples = make([]float64, run.Inferences)
			for i, time := range from.Value.Samples {
				row.Value.Samples[i] = time * slow(k, i)
				if time == math.Round(time) { // the timer counts whole microseconds
					row.Value.Samples[i] = math.Round(row.Value.Samples[i])
				}
			}
			run.Rows = append(run.Rows, &row)
		}
		s.err = cmp.Or(s.err, run.DropWarmup(trace.AutoWarmup))
		runs = append(runs, run)
	}
	return runs
}

// turnsGreen reports whether a step of the ladder passes after a smaller slowdown has failed.
func (s *sampler) turnsGreen() bool {
	wasRed := false
	for _, slow := range ladder {
		red := s.judge(unchanged, slow).Verdict == result.Failed
		if wasRed && !red {
			return true
		}
		wasRed = red
	}
	return false
}

// blames reports whether the gate failed and, where one block was slowed, named an operator of it.
func blames(res *result.Result, block string) bool {
	return res.Verdict == result.Failed && (block == "" || slices.ContainsFunc(res.Rows, func(row *result.Row) bool {
		return row.Status == result.Regressed && row.Kind == trace.Operator && strings.HasPrefix(row.Name, block)
	}))
}
