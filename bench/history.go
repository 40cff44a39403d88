package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// historyModel is measured once at each commit.
var historyModel = spec{format: ortProfile, operators: 500, inferences: 30}

// historyCases run in a repository whose every commit is in the store "all", and whose newest tenth is in "tenth".
// The branch perf of its origin has the same files as "all".
func (b *bench) historyCases(commits int) []benchCase {
	gate := func(args ...string) []string { return append([]string{b.binary, "--fail-on", "never"}, args...) }
	judge := func(store, current string) []string {
		return gate("--history", store, "--machine", "m", "--current", current)
	}
	show := func(store, format string) []string {
		return []string{b.binary, "history", "show", "--history", store, "--format", format}
	}
	timesAsLong := func(limit float64, reference string, commands ...[]string) func() (result, error) {
		return b.inHistory(commits, commands, func(used []usage) result {
			ratio := float64(used[0].wall) / float64(used[1].wall)
			return result{used[0], reference + ": " + used[1].String(), fmt.Sprintf("%.1fx the time", ratio), fmt.Sprintf("%gx at most", limit), ratio <= limit}
		})
	}
	shows := func(format string) func() (result, error) {
		return b.inHistory(commits, [][]string{show("all", format)}, func(used []usage) result {
			size := fmt.Sprintf("%.0f kB a commit", float64(sizeOf("all"))/1000/float64(commits))
			return result{used[0], size, megabytes(used[0].peak), "seconds, in 500 MB", used[0].wall < 10*time.Second && used[0].within(500*megabyte)}
		})
	}
	name := fmt.Sprintf("history of %d commits: ", commits)
	return []benchCase{
		{name + "judge", timesAsLong(3, "one trace", judge("all", "same.json"), gate("--baseline", "run.json", "--current", "same.json"))},
		{name + "judge, against its ten runs", timesAsLong(3, "a baseline", judge("all", "same.json"), gate("--baseline", "ten.json", "--current", "same.json"))},
		{name + "judge a regression", timesAsLong(3, "a baseline", judge("all", "slower.json"), gate("--baseline", "ten.json", "--current", "slower.json"))},
		{name + "judge on a branch", timesAsLong(3, "a baseline", judge("branch:perf", "same.json"), gate("--baseline", "ten.json", "--current", "same.json"))},
		{name + "judge, tenfold", timesAsLong(aboutTen, "a tenth", judge("all", "same.json"), judge("tenth", "same.json"))},
		{name + "show, tenfold", timesAsLong(aboutTen, "a tenth", show("all", "text"), show("tenth", "text"))},
		{name + "show JSON", shows("json")},
		{name + "show HTML", shows("html")},
	}
}

// inHistory measures commands in the repository, which it makes first if need be.
func (b *bench) inHistory(commits int, commands [][]string, describe func([]usage) result) func() (result, error) {
	return func() (_ result, err error) {
		dir := filepath.Join(b.dir, fmt.Sprintf("history-%d", commits))
		back, err := os.Getwd()
		if err = errors.Join(err, os.MkdirAll(dir, 0o755), os.Chdir(dir)); err != nil {
			return result{}, err
		}
		defer func() { err = errors.Join(err, os.Chdir(back)) }()
		if _, err := os.Stat("ten.json"); err != nil {
			if err := b.makeHistory(commits); err != nil {
				return result{}, err
			}
		}
		used, err := measure(b.repeats, commands...)
		if err != nil {
			return result{}, err
		}
		return describe(used), nil
	}
}

// makeHistory fills the working directory. It saves ten.json, a baseline of the newest runs, last.
func (b *bench) makeHistory(commits int) (err error) {
	run := func(input string, command ...string) string {
		if err != nil {
			return ""
		}
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Stdin = strings.NewReader(input)
		out, runErr := cmd.CombinedOutput()
		if runErr != nil {
			err = fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), runErr, out)
		}
		return string(out)
	}
	record := func(path string, slower bool, seed int) {
		_ = os.Remove(path) // writeFile keeps a file that exists
		err = errors.Join(err, historyModel.writeFile(path, slower, seed))
	}
	var stream strings.Builder
	for i := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter bench <> %d +0000\ndata 6\nchange\n", time.Now().Add(time.Duration(i-commits)*time.Hour).Unix())
	}
	run("", "git", "init", "-q", "-b", "main")
	run(stream.String(), "git", "fast-import", "--quiet")
	saveTen := []string{b.binary, "baseline", "--out", "ten.json"}
	for i, commit := range strings.Fields(run("", "git", "rev-list", "--reverse", "main")) {
		path := "run.json"
		if i >= commits-10 && i < commits-1 {
			path = fmt.Sprintf("run-%d.json", i)
			saveTen = append(saveTen, path)
		}
		record(path, false, i)
		run("", b.binary, "history", "add", "--history", "all", "--machine", "m", "--commit", commit, path)
		if i >= commits-commits/10 {
			run("", b.binary, "history", "add", "--history", "tenth", "--machine", "m", "--commit", commit, path)
		}
	}
	record("same.json", false, commits)
	record("slower.json", true, commits)
	origin := []string{"git", "--git-dir=origin.git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"}
	run("", "git", "init", "-q", "--bare", "-b", "perf", "origin.git")
	run("", append(origin, "config", "uploadpack.allowFilter", "true")...)
	run("", append(origin, "--work-tree=all", "add", "-A")...)
	run("", append(origin, "--work-tree=all", "commit", "-q", "-m", "history")...)
	run("", "git", "remote", "add", "origin", "origin.git")
	run("", append(saveTen, "run.json")...)
	return err
}

func sizeOf(dir string) (bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error { // an error only lowers the figure
		if info, infoErr := entry.Info(); err == nil && infoErr == nil && !info.IsDir() {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}
