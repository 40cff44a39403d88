package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["synthetic"] = syntheticCommand
	scriptCommands["land"] = landCommand
	scriptCommands["recipe"] = recipeCommand
}

// recipeCommand is `recipe HEADING FILE`. It writes the first shell block under a heading of the guide to a file.
func recipeCommand(ts *testscript.TestScript, _ bool, args []string) {
	_, section, _ := strings.Cut(ts.ReadFile(filepath.Join(ts.Getenv("REPO"), "docs", "guides", "history.md")), "## "+args[0]+"\n")
	_, block, found := strings.Cut(section, "```sh\n")
	if !found {
		ts.Fatalf("the guide has no such recipe")
	}
	block, _, _ = strings.Cut(block, "```")
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(block), 0o666))
}

// syntheticCommand is `synthetic FILE CHANGE...`. It writes a run of a synthetic model with three blocks, as ONNX
// Runtime's profile. Each call has other noise. A CHANGE applies to the operators whose names begin with PREFIX:
//
//	PREFIX=1.3    multiplies their time; 0 removes them, and an unknown name adds an operator of 100 µs times that
//	PREFIX~0.15   gives them this noise from run to run
//	PREFIX^3      multiplies their time in every fourth inference
func syntheticCommand(ts *testscript.TestScript, _ bool, args []string) {
	seed, _ := strconv.ParseUint(ts.Getenv("SYNTHETIC_RUNS"), 10, 64)
	ts.Setenv("SYNTHETIC_RUNS", strconv.FormatUint(seed+1, 10))
	random := rand.New(rand.NewPCG(seed, 1))
	times, tails := map[string]float64{}, map[string]float64{}
	for block := range 3 {
		for kind, time := range map[string]float64{"Conv": 900, "MatMul": 600, "Relu": 200} {
			times[fmt.Sprintf("/b%d/%s", block+1, kind)] = time + 40*float64(block)
		}
	}
	for _, change := range args[1:] {
		at := strings.IndexAny(change, "=~^")
		figure, err := strconv.ParseFloat(change[at+1:], 64)
		ts.Check(err)
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(times)), func(name string) bool { return !strings.HasPrefix(name, change[:at]) })
		if len(names) == 0 {
			times[change[:at]] = 100 * figure
		}
		for _, name := range names {
			switch change[at] {
			case '=':
				times[name] *= figure
			case '~':
				times[name] *= math.Exp(figure * random.NormFloat64())
			default:
				tails[name] = figure
			}
		}
	}
	maps.DeleteFunc(times, func(_ string, time float64) bool { return time == 0 })
	names := slices.Sorted(maps.Keys(times))
	for _, name := range names {
		times[name] *= 1 + 0.004*random.NormFloat64()
	}
	var events []string
	for inference, clock := 0, 0; inference < 24; inference++ {
		start := clock
		for _, name := range names {
			time := times[name] * (1 + 0.008*random.NormFloat64())
			if inference%4 == 3 {
				time *= cmp.Or(tails[name], 1)
			}
			events = append(events, fmt.Sprintf(`{"cat":"Node","pid":1,"tid":1,"dur":%d,"ts":%d,"ph":"X","name":"%s_kernel_time","args":{"op_name":%q,"provider":"CPUExecutionProvider"}}`,
				int(time), clock, name, filepath.Base(name)))
			clock += int(time) + 2
		}
		events = append(events, fmt.Sprintf(`{"cat":"Session","pid":1,"tid":1,"dur":%d,"ts":%d,"ph":"X","name":"model_run","args":{}}`, clock-start, start))
		clock += 50
	}
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte("[\n"+strings.Join(events, ",\n")+"\n]\n"), 0o666))
}

// landCommand is `land NAME COUNT CHANGE...`. It makes COUNT commits with the subject NAME, and adds a synthetic run of
// each to $STORE, unless that is empty. PREFIX*1.01 is a change that grows with each commit. $NAME becomes the first
// commit, and $NAME7 its short form.
func landCommand(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	for i := range count {
		ts.Check(ts.Exec("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-q", "--allow-empty", "-m", args[0]))
		if i == 0 {
			ts.Check(ts.Exec("git", "rev-parse", "HEAD"))
			ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
			ts.Setenv(args[0]+"7", ts.Getenv(args[0])[:7])
		}
		run := []string{filepath.Join(ts.Getenv("WORK"), "landed.json")}
		for _, change := range args[2:] {
			if prefix, factor, grows := strings.Cut(change, "*"); grows {
				run = append(run, slices.Repeat([]string{prefix + "=" + factor}, i+1)...)
			} else {
				run = append(run, change)
			}
		}
		if store := ts.Getenv("STORE"); store != "" {
			syntheticCommand(ts, false, run)
			ts.Check(ts.Exec("optrace-gate", "history", "add", "--history", store, "--machine", "npu", run[0]))
		}
	}
}
