package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"time"
)

// usage is what a process took.
type usage struct {
	wall, cpu time.Duration
	peak      int64 // resident bytes; 0 where the system does not tell
}

func (u usage) within(limit int64) bool { return u.peak > 0 && u.peak <= limit }

// measure returns each command's median times and greatest memory. The commands take turns, so that
// a change in the machine meets them alike, after one untimed round that fills the page cache.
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
		slices.SortFunc(all, func(a, b usage) int { return cmp.Compare(a.wall, b.wall) })
		summaries[i].wall = all[len(all)/2].wall
		slices.SortFunc(all, func(a, b usage) int { return cmp.Compare(a.cpu, b.cpu) })
		summaries[i].cpu = all[len(all)/2].cpu
		summaries[i].peak = slices.MaxFunc(all, func(a, b usage) int { return cmp.Compare(a.peak, b.peak) }).peak
	}
	return summaries, nil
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
