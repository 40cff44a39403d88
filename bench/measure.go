package main

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// usage is the time and memory that a process used.
type usage struct {
	wall, cpu time.Duration
	peak      int64 // resident bytes; 0 if the system does not report it
}

func (u usage) String() string {
	return fmt.Sprintf("%s, %s CPU, %s", seconds(u.wall), seconds(u.cpu), megabytes(u.peak))
}

func (u usage) within(limit int64) bool { return u.peak > 0 && u.peak <= limit }

// measure returns each command's median times and peak memory. The commands alternate, so that a
// change in the machine's speed affects them equally. The first round only fills the page cache.
func measure(repeats int, commands ...[]string) ([]usage, error) {
	runs := make([][]usage, len(commands))
	for round := range 1 + repeats {
		for i, command := range commands {
			used, err := runOnce(command)
			if err != nil {
				return nil, err
			}
			if round > 0 {
				runs[i] = append(runs[i], used)
			}
		}
	}
	summaries := make([]usage, len(commands))
	for i, all := range runs {
		summaries[i] = usage{
			wall: median(slice.Map(all, func(u usage) float64 { return float64(u.wall) })),
			cpu:  median(slice.Map(all, func(u usage) float64 { return float64(u.cpu) })),
			peak: slices.Max(slice.Map(all, func(u usage) int64 { return u.peak })),
		}
	}
	return summaries, nil
}

func median(nanoseconds []float64) time.Duration {
	value, _ := stats.Median(nanoseconds) // it fails only without values
	return time.Duration(value)
}

func runOnce(command []string) (usage, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = io.Discard, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%s", command[0], err, &stderr)
	}
	state := cmd.ProcessState
	return usage{time.Since(start), state.UserTime() + state.SystemTime(), peakMemory(state)}, nil
}

func seconds(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func megabytes(n int64) string {
	if n == 0 {
		return "unknown"
	}
	return fmt.Sprintf("%.0f MB", float64(n)/megabyte)
}
