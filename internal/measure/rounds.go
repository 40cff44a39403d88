// Package measure runs the user's profiling commands in turn until the verdict is settled.
//
// A Schedule decides which side runs next and when to stop. A Profiler takes one run: it gives
// the command a fresh directory, runs it through the platform's shell, ends whatever it left
// running, and reads the trace. A Progress tells the user how far they have got.
package measure

import (
	"context"
	"fmt"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Side is one of the two things compared.
type Side string

// The sides, which are also the names of their directories under --keep.
const (
	Baseline Side = "baseline"
	Current  Side = "current"
)

// Step is one execution of one side's command.
type Step struct {
	Side   Side
	Round  int // from 1
	Rounds int // planned so far
}

// Take measures one step and returns its warm runs: usually one.
type Take func(context.Context, Step) ([]*trace.Run, error)

// Schedule is how many rounds to measure, and how to judge them.
type Schedule struct {
	Runs    int           // rounds that are always measured
	MaxRuns int           // no round is added beyond this many
	Budget  time.Duration // no rounds are added that would end later than this; 0 for no limit
	Judge   func(baseline, current []*trace.Run) (*result.Result, error)
	// Stored stands in for the baseline's command. It comes from other rounds, so Judge must not pair it.
	Stored []*trace.Run
	// Extending, if set, hears that this many rows are unsure and that rounds will be added.
	Extending func(unsure int)
}

// block is how many rounds are added at a time: one in each order.
const block = 2

// Measure takes rounds until nothing is unsure or a limit is reached, and returns the last verdict.
//
// Looking at the verdict again and again is safe only because a paired comparison spends its error
// rate by the number of rounds. So no state is kept between looks, and judging the same traces
// later gives the same verdict.
func (s Schedule) Measure(ctx context.Context, take Take) (*result.Result, error) {
	runs := sides{Baseline: s.Stored}
	start, planned := time.Now(), s.Runs
	for round := 1; ; round++ {
		if err := runs.add(ctx, take, Step{Round: round, Rounds: planned}, s.order(round)); err != nil {
			return nil, err
		}
		// The first round is judged only so that sides which cannot be compared waste no more.
		if round > 1 && round < planned {
			continue
		}
		res, err := s.Judge(runs[Baseline], runs[Current])
		if err != nil {
			return nil, err
		}
		if round < planned {
			continue
		}
		unsure := countUnsure(res)
		if unsure == 0 {
			return res, nil
		}
		if limit := s.limitReached(round, time.Since(start)); limit != "" {
			res.Notices = append(res.Notices, fmt.Sprintf(
				"Measuring stopped after round %d with %s still unsure, as more rounds would pass %s.", round, result.Count(unsure, "row"), limit))
			return res, nil
		}
		if s.Extending != nil {
			s.Extending(unsure)
		}
		planned += block
	}
}

// MeasureCurrent takes the first rounds of the current side alone, for when there is no baseline yet.
func (s Schedule) MeasureCurrent(ctx context.Context, take Take) ([]*trace.Run, error) {
	runs := sides{}
	for round := 1; round <= s.Runs; round++ {
		if err := runs.add(ctx, take, Step{Round: round, Rounds: s.Runs}, []Side{Current}); err != nil {
			return nil, err
		}
	}
	return runs[Current], nil
}

// order is ABBA: over two rounds both sides have the same mean position in time, so a steady
// drift, such as a device that heats, adds the same to each.
func (s Schedule) order(round int) []Side {
	switch {
	case s.Stored != nil:
		return []Side{Current}
	case round%2 == 1:
		return []Side{Baseline, Current}
	}
	return []Side{Current, Baseline}
}

// sides holds the runs taken so far, in the order of their rounds.
type sides map[Side][]*trace.Run

// add takes one round.
func (runs sides) add(ctx context.Context, take Take, step Step, order []Side) error {
	taken := map[Side]int{}
	for _, step.Side = range order {
		fresh, err := take(ctx, step)
		if err != nil {
			return err
		}
		taken[step.Side], runs[step.Side] = len(fresh), append(runs[step.Side], fresh...)
		if err := trace.Alike(append(runs[step.Side][:1:1], fresh...)); err != nil {
			return err
		}
	}
	if len(order) > 1 && taken[Baseline] != taken[Current] {
		return &diag.Error{
			Cause: fmt.Sprintf("the runs of round %d cannot be paired: the baseline command left %d and the current command %d",
				step.Round, taken[Baseline], taken[Current]),
			Cure: "make each command write one trace into " + outVariable,
		}
	}
	return nil
}

// limitReached names the setting that forbids another block, or is empty.
func (s Schedule) limitReached(rounds int, elapsed time.Duration) string {
	switch {
	case rounds+block > s.MaxRuns:
		return fmt.Sprintf("--max-runs %d", s.MaxRuns)
	case s.Budget > 0 && elapsed+block*elapsed/time.Duration(rounds) > s.Budget:
		return fmt.Sprintf("--time-budget %s", s.Budget)
	}
	return ""
}

// countUnsure leaves out rows that are only noted, such as loading time: settling them could not
// change the verdict, and they are often noisy enough to use up every round.
func countUnsure(res *result.Result) int {
	n := 0
	for _, row := range res.Rows {
		if row.Status == result.Unsure && row.Level != result.Note {
			n++
		}
	}
	return n
}
