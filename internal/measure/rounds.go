// Package measure runs the user's two profiling commands alternately, until no row is unsure or a
// limit is reached.
//
// A Schedule decides which side runs next and when to stop. A Profiler takes one run: it gives
// the command a fresh directory from the Store, runs it through the platform's shell, kills whatever
// it left running, and reads the trace.
package measure

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/progress"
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

// Take measures one step and returns its warm runs: one for each model or session.
type Take func(context.Context, Step) ([]*trace.Run, error)

// Schedule is how many rounds to measure, and how to judge them.
type Schedule struct {
	Runs    int           // rounds that are always measured
	MaxRuns int           // no round is added beyond this many
	Budget  time.Duration // no rounds are added if the total time would exceed this; 0 for no limit
	// Judge compares the runs so far, and returns how many rows more rounds could still decide. Its
	// last call has all the runs.
	Judge func(baseline, current []*trace.Run) (unsure int, err error)
	// Stored, if not nil, is used instead of running the baseline's command. These runs were measured
	// at another time, so Judge must not pair them with the current runs.
	Stored   []*trace.Run
	Progress progress.Display // says why rounds are added
}

// block is how many rounds are added at a time: one in each order.
const block = 2

// Measure takes rounds until nothing is unsure or a limit is reached. If a limit stopped it, it
// returns a notice for the report.
//
// Judging repeatedly would normally raise the false-alarm rate. It is safe here because a paired
// comparison divides its error rate among the possible numbers of rounds (alpha spending). So no
// state is kept between judgements, and judging the same traces later gives the same verdict.
func (s Schedule) Measure(ctx context.Context, take Take) (notice string, err error) {
	runs := sides{}
	start, planned := time.Now(), s.Runs
	for round := 1; ; round++ {
		if err := runs.add(ctx, take, Step{Round: round, Rounds: planned}, s.order(round)); err != nil {
			return "", err
		}
		// The first round is judged too, only to fail early if the sides cannot be compared.
		if round > 1 && round < planned {
			continue
		}
		unsure, err := s.Judge(slices.Concat(s.Stored, runs.of(Baseline)), runs.of(Current))
		if err != nil {
			return "", err
		}
		if round < planned {
			continue
		}
		if unsure == 0 {
			return "", nil
		}
		rows := number.Count(unsure, "row")
		if limit := s.limitReached(round, time.Since(start)); limit != "" {
			return fmt.Sprintf("Measuring stopped after round %d with %s still unsure, as more rounds would pass %s.", round, rows, limit), nil
		}
		s.Progress.Println(fmt.Sprintf("%s unsure: adding %d rounds", rows, block))
		planned += block
	}
}

// MeasureCurrent measures s.Runs rounds of the current side alone, for when there is no baseline yet.
func (s Schedule) MeasureCurrent(ctx context.Context, take Take) ([]*trace.Run, error) {
	runs := sides{}
	for round := 1; round <= s.Runs; round++ {
		if err := runs.add(ctx, take, Step{Round: round, Rounds: s.Runs}, []Side{Current}); err != nil {
			return nil, err
		}
	}
	return runs.of(Current), nil
}

// order returns the sides of a round in ABBA order. Over two rounds both sides then have the same
// mean position in time, so a steady drift, such as a device that heats up, affects both equally.
func (s Schedule) order(round int) []Side {
	switch {
	case s.Stored != nil:
		return []Side{Current}
	case round%2 == 1:
		return []Side{Baseline, Current}
	}
	return []Side{Current, Baseline}
}

// limitReached returns the flag, with its value, that forbids another block of rounds, or "".
func (s Schedule) limitReached(rounds int, elapsed time.Duration) string {
	switch {
	case rounds+block > s.MaxRuns:
		return fmt.Sprintf("--max-runs %d", s.MaxRuns)
	case s.Budget > 0 && elapsed+block*elapsed/time.Duration(rounds) > s.Budget:
		return fmt.Sprintf("--time-budget %s", s.Budget)
	}
	return ""
}
