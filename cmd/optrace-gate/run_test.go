package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptPrograms["profiler"] = fakeProfiler
	scriptCommands["samejudgement"] = sameJudgement
}

// sameJudgement is `samejudgement A.json B.json`. It checks that two reports are equal apart from
// their advice, which depends on whether there is a stored baseline to update.
func sameJudgement(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 {
		ts.Fatalf("usage: samejudgement A.json B.json")
	}
	var reports [2]map[string]any
	for i, name := range args {
		ts.Check(json.Unmarshal([]byte(ts.ReadFile(name)), &reports[i]))
		delete(reports[i], "update_command")
		delete(reports[i], "advice")
	}
	if !reflect.DeepEqual(reports[0], reports[1]) {
		ts.Fatalf("the reports differ:\n%v\n%v", reports[0], reports[1])
	}
}

// fakeProfiler is the scripts' `profiler [flags] SIDE`: a profiling command that needs no shell.
// It adds the letter SIDE to order.txt, and writes a synthetic trace into OPTRACE_OUT.
func fakeProfiler() {
	flags := flag.NewFlagSet("profiler", flag.ExitOnError)
	matmul := flags.String("matmul", "1", "how many times slower MatMul is in each round; the last value repeats")
	prefix := flags.String("prefix", "", "a prefix for each operator's name")
	files := flags.String("files", "trace.csv", "the traces to write, if any; a / begins those of the next round, and the last list repeats")
	slow := flags.String("slow", "", "make each trace a model of its own, and apply -matmul only to the one of this name")
	companion := flags.String("companion", "", "a file to copy beside them")
	say := flags.String("say", "", "a file to print on both streams")
	environ := flags.Bool("env", false, "save the environment in env.txt")
	failAt := flags.Int("fail-at", 0, "the round in which to exit 3 after writing")
	hangAt := flags.Int("hang-at", 0, "the round in which to hang after writing")
	must(flags.Parse(os.Args[1:]))

	out := os.Getenv("OPTRACE_OUT")
	if entries, err := os.ReadDir(out); err != nil || len(entries) > 0 || !filepath.IsAbs(out) {
		log.Fatalf("OPTRACE_OUT=%s is not the absolute path of an empty directory", out)
	}
	before, _ := os.ReadFile("order.txt")
	must(os.WriteFile("order.txt", append(before, flags.Arg(0)...), 0o666))
	round := strings.Count(string(before), flags.Arg(0)) + 1

	factors := strings.Split(*matmul, ",")
	factor, err := strconv.ParseFloat(factors[min(round, len(factors))-1], 64)
	must(err)
	lists := strings.Split(*files, "/")
	for _, name := range strings.Fields(strings.ReplaceAll(lists[min(round, len(lists))-1], ",", " ")) {
		prefix, factor := *prefix, factor
		if model := strings.TrimSuffix(name, ".csv"); *slow != "" {
			if prefix += model + "_"; model != *slow {
				factor = 1
			}
		}
		table := fakeTable(uint64(len(before)), prefix, factor)
		must(os.WriteFile(filepath.Join(out, name), table, 0o666))
	}
	if *companion != "" {
		text, err := os.ReadFile(*companion)
		must(errors.Join(err, os.WriteFile(filepath.Join(out, *companion), text, 0o666)))
	}
	if *say != "" {
		text, err := os.ReadFile(*say)
		must(err)
		fmt.Println("on standard output")
		fmt.Fprint(os.Stderr, string(text))
	}
	if *environ {
		must(os.WriteFile("env.txt", []byte(strings.Join(os.Environ(), "\n")), 0o666))
	}
	switch round {
	case *failAt:
		os.Exit(3)
	case *hangAt:
		time.Sleep(10 * time.Minute)
	}
}

// fakeTable is twelve inferences of six operators on a quiet device. The first one is slow.
func fakeTable(seed uint64, prefix string, matmul float64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	table := []byte("iteration,name,duration_us\n")
	for inference := range 12 {
		for i, name := range []string{"Conv", "Relu", "MatMul", "Add", "Softmax", "Gemm"} {
			us := (1000 + 100*float64(i)) * (1 + 0.005*random.NormFloat64())
			if name == "MatMul" {
				us *= matmul
			}
			if inference == 0 {
				us *= 3
			}
			table = fmt.Appendf(table, "%d,%s%s,%.1f\n", inference, prefix, name, us)
		}
	}
	return table
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
