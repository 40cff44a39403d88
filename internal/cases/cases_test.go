package cases

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// session makes a synthetic warm session of a model whose operators' names begin with model. Every
// inference takes the given time.
func session(source, model string, time float64, warmup int, inputs ...string) *trace.Run {
	run := &trace.Run{Source: source, Inferences: len(inputs), Inputs: inputs}
	for _, name := range []string{"a", "b"} {
		run.Rows = append(run.Rows, &trace.Row{
			Scope: trace.Operator, Name: model + name, Unit: trace.Microseconds, Value: trace.Series{Samples: slices.Repeat([]float64{time}, len(inputs))},
		})
	}
	Split(run, warmup)
	if err := DropWarmup(run, warmup); err != nil {
		panic(err)
	}
	return run
}

func times(n int, inputs ...string) []string { return slices.Repeat(inputs, n) }

// request is a prefill and its decode steps.
func request(prompt, steps int) []string {
	inputs := []string{fmt.Sprintf("1x%d, 1x%d, 1x2x0x8", prompt, prompt)}
	for at := prompt; at < prompt+steps; at++ {
		inputs = append(inputs, fmt.Sprintf("1x1, 1x%d, 1x2x%dx8", at+1, at))
	}
	return inputs
}

func lengths(from, to int) (inputs []string) {
	for n := from; n <= to; n++ {
		inputs = append(inputs, fmt.Sprintf("1x%d, 1x%d", n, n))
	}
	return inputs
}

func TestASessionIsSplitByPhaseAndShape(t *testing.T) {
	chunks := []string{"1x64, 1x2x0x8", "1x64, 1x2x64x8", "1x64, 1x2x128x8"}
	turns := slices.Concat(request(5, 0), request(30, 0))
	for i := 1; i <= 3; i++ {
		turns = append(turns, request(5, 3)[i], request(30, 3)[i])
	}
	for name, test := range map[string]struct {
		inputs []string
		warmup int
		want   string // each case's phase, input and inferences after warmup
	}{
		"one shape":                      {times(5, "1x8"), trace.AutoWarmup, "[ 1x8 4]"},
		"no shapes":                      {times(5, ""), 0, "[  5]"},
		"each shape has a warmup":        {times(4, "1x8", "1x16"), trace.AutoWarmup, "[ 1x8 3] [ 1x16 3]"},
		"a given warmup is per case":     {times(4, "1x8", "1x16"), 2, "[ 1x8 2] [ 1x16 2]"},
		"a warmup meant for the session": {times(4, "1x8", "1x16"), 4, "[ 1x8 2] [ 1x16 2]"},
		"a warmup request":               {slices.Concat(request(4, 2), request(9, 6)), 3, "[decode 1x1, 1x*, 1x2x*x8 5] [prefill 1x9 1]"},
		"two lengths are no chunks":      {[]string{"1x8, 1x8", "1x8, 1x16"}, 0, "[ 1x8 1] [ 1x8, 1x16 1]"},
		"a shape used only to warm":      {append(times(2, "1x2"), times(5, "1x8")...), 2, "[ 1x8 3]"},
		"the only prefill stays":         {request(9, 6), trace.AutoWarmup, "[prefill 1x9 1] [decode 1x1, 1x*, 1x2x*x8 5]"},
		"also with a given warmup":       {request(9, 6), 3, "[prefill 1x9 1] [decode 1x1, 1x*, 1x2x*x8 3]"},
		"prompts share their decode":     {slices.Concat(request(9, 3), request(40, 3)), 0, "[prefill 1x9 1] [decode 1x1, 1x*, 1x2x*x8 6] [prefill 1x40 1]"},
		"requests take turns":            {turns, 0, "[prefill 1x5 1] [prefill 1x30 1] [decode 1x1, 1x*, 1x2x*x8 6]"},
		"a prompt in chunks":             {chunks, 0, "[prefill 1x64, 1x2x*x8 3]"},
		"rising lengths are no cache":    {lengths(10, 309), 0, "[ 1x* 300]"},
	} {
		got := slice.Map(session("a.json", "m", 100, test.warmup, test.inputs...).Parts(), func(run *trace.Run) string {
			return fmt.Sprintf("[%s %s %d]", run.Case.Phase, run.Case.Input, run.Inferences)
		})
		if got := strings.Join(got, " "); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestARowKeepsTheShapeAndCallsOfItsCase(t *testing.T) {
	run := &trace.Run{Inferences: 4, Inputs: times(2, "1x8", "1x16"), Rows: []*trace.Row{
		{Scope: trace.Operator, Name: "loop", Value: trace.Series{Samples: []float64{1, 2, 1, 2}}, Work: slices.Repeat([]trace.Work{{Shape: "8", Calls: 8}, {Shape: "16", Calls: 16}}, 2)},
		{Scope: trace.Operator, Name: "branch", Value: trace.Series{Samples: []float64{0, 5, 0, 5}}, Work: slices.Repeat([]trace.Work{{}, {Shape: "4", Calls: 1}}, 2)},
	}}
	Split(run, 0)
	var got []string
	for _, part := range run.Cases {
		got = append(got, fmt.Sprint(slice.Map(part.Rows, func(row *trace.Row) string { return fmt.Sprint(row.Name, " ", row.Shape, " ", row.Calls) })))
	}
	if want := []string{"[loop 8 8]", "[loop 16 16 branch 4 1]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLabels(t *testing.T) {
	for name, want := range map[string]string{
		"runs/resnet-3.json.gz":                         "resnet",
		"resnet50_2026-12-26_09-29-10_123.json":         "resnet50",
		"onnxruntime_profile__2026-12-26_09-29-10.json": "",
		"with_past.run2.json":                           "with_past",
		"03-decoder.csv":                                "decoder",
		"bert-base_1766741350.pt.trace.json":            "bert-base",
		"yolo-4f9c2ab1d.json":                           "yolo",
		"run7.json":                                     "",
		"qnn-profiling-data_0.csv":                      "",
		"2026-12-26T09:29:10Z.json":                     "",
		"Phi-3.5-mini_2026-12-26_09-29-10.json":         "Phi-3.5-mini",
	} {
		if got := labelOf(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// file describes a synthetic trace: its name, its model, an inference's time and its inputs.
type file struct {
	name, model string
	time        float64
	inputs      []string
}

func side(files ...file) []*trace.Run {
	return slice.Map(files, func(f file) *trace.Run { return session(f.name, f.model, f.time, 0, f.inputs...) })
}

func TestCasesArePairedAndNamed(t *testing.T) {
	small, large, none := times(3, "1x8"), times(3, "1x64"), times(3, "")
	const at, later = "onnxruntime_profile__2026-01-02_03-04-05.json", "onnxruntime_profile__2026-01-02_03-04-09.json"
	twice := func(name, model string, inputs []string) []file {
		return []file{{name + "-1.json", model, 1, inputs}, {name + "-2.json", model, 1, inputs}}
	}
	for name, test := range map[string]struct {
		baseline, current []file
		want              string // each case's name, its runs on each side, and why it is unpaired
	}{
		"runs with any names": {
			[]file{{"a.json", "m", 1, small}, {"b.json", "m", 1.1, small}}, []file{{"a.json", "m", 1, small}, {"b.json", "m", 1.2, small}}, `"" 2:2 0`},
		"a renamed file": {[]file{{"old.json", "m", 1, small}}, []file{{"wide.json", "m", 1, small}}, `"" 1:1 0`},
		"models by their graphs": {
			[]file{{"cnn.json", "c", 1, small}, {"rnn.json", "r", 1, small}}, []file{{"x.json", "r", 1, small}, {"y.json", "c", 1, small}}, `"y" 1:1 0; "x" 1:1 0`},
		"models by directory": {
			[]file{{"cnn/round-1/profile.json", "c", 1, small}, {"rnn/round-1/profile.json", "r", 1, small}},
			[]file{{"cnn/round-1/profile.json", "c", 1, small}, {"rnn/round-1/profile.json", "r", 1, small}}, `"cnn" 1:1 0; "rnn" 1:1 0`},
		"names that differ only in a number": {
			[]file{{"resnet-18.json", "c", 1, small}, {"resnet-50.json", "r", 1, small}},
			[]file{{"resnet-18.json", "c", 1, small}, {"resnet-50.json", "r", 1, small}}, `"resnet-18" 1:1 0; "resnet-50" 1:1 0`},
		"sessions named by time, in another order": {
			[]file{{at, "m", 1, large}, {later, "m", 1, request(8, 5)[1:]}}, []file{{at, "m", 1, request(8, 9)[1:]}, {later, "m", 1, large}}, `"prefill" 1:1 0; "decode" 1:1 0`},
		"a missing session": {
			[]file{{at, "m", 1, large}, {later, "m", 1, small}}, []file{{at, "m", 1, small}}, `"1x64" 1:0 2; "1x8" 1:1 0`},
		"one graph in two sessions that repeat": {
			slices.Concat(twice("left", "m", none), twice("right", "m", none)), twice("left", "m", none), `"left" 2:2 0; "right" 2:0 2`},
		"one graph in two sessions of one run each": {
			[]file{{"prompt.csv", "m", 9, none}, {"token.csv", "m", 1, none}}, []file{{"prompt.csv", "m", 9, none}, {"token.csv", "m", 2, none}}, `"prompt" 1:1 0; "token" 1:1 0`},
		"one of two like sessions was rewritten": {
			[]file{{"left.json", "m", 1, small}, {"right.json", "m", 1, small}}, []file{{"left.json", "m", 1, small}, {"right.json", "q", 1, small}}, `"left" 1:1 0; "right" 1:1 0`},
		"sessions named by different words": {
			[]file{{"bert.json", "m", 1, small}, {"roberta.json", "m", 1, small}}, []file{{"bert.json", "m", 1, small}}, `"bert" 1:1 0; "roberta" 1:0 2`},
		"runs numbered within a word": {
			[]file{{"bert_seed1.json", "m", 1, small}, {"bert_seed2.json", "m", 3, small}}, []file{{"bert_seed1.json", "m", 1, small}, {"bert_seed2.json", "m", 3, small}}, `"" 2:2 0`},
		"runs named by a letter": {
			[]file{{"bert_a.json", "m", 1, small}, {"bert_b.json", "m", 1, small}}, []file{{"bert_a.json", "m", 1, small}}, `"" 2:1 0`},
		"a second name on the current side is no new model": {
			twice("bert", "m", small), slices.Concat(twice("bert", "m", small), twice("faster", "m", small)), `"" 2:4 0`},
		"another model does not replace a missing one": {
			[]file{{"cnn.json", "c", 1, small}, {"bert.json", "b", 1, small}}, []file{{"cnn.json", "c", 1, small}, {"gpt.json", "g", 1, small}}, `"cnn" 1:1 0; "bert" 1:0 2; "gpt" 0:1 2`},
		"an answer of one step": {
			[]file{{"1.json", "m", 1, request(8, 5)}, {"2.json", "m", 1, request(8, 1)}}, []file{{"1.json", "m", 1, request(8, 5)}}, `"prefill" 2:1 0; "decode" 2:1 0`},
		"another dummy input first": {
			[]file{{"e.json", "m", 1, append(times(1, "1x2"), large...)}}, []file{{"e.json", "m", 1, append(times(1, "1x4"), large...)}}, `"" 1:1 0`},
		"a dummy replaces no input": {
			[]file{{"e.json", "m", 1, slices.Concat(small, large)}}, []file{{"e.json", "m", 1, append(times(1, "1x4"), large...)}}, `"1x8" 1:0 1; "1x64" 1:1 0`},
		"a sample of its own in each process": {
			[]file{{"1.json", "m", 1, times(9, "1x60")}, {"2.json", "m", 1, times(9, "1x66")}}, []file{{"1.json", "m", 1, times(9, "1x63")}}, `"" 2:1 0`},
		"a rewritten decoder under another name": {
			[]file{{"fp32.json", "m", 1, request(8, 5)}}, []file{{"int8.json", "q", 1, request(8, 5)}}, `"prefill" 1:1 0; "decode" 1:1 0`},
		"the sides' own directories name nothing": {
			[]file{{"main/" + at, "m", 1, small}, {"main/" + later, "n", 1, large}}, []file{{"feature/" + at, "q", 1, small}, {"feature/" + later, "n", 1, large}}, `"1x8" 1:1 0; "1x64" 1:1 0`},
		"one directory of two is left": {
			[]file{{"left/profile.json", "m", 1, small}, {"right/profile.json", "m", 1, small}}, []file{{"left/profile.json", "m", 1, small}}, `"left" 1:1 0; "right" 1:0 2`},
		"a dropped shape": {
			[]file{{"e.json", "m", 1, slices.Concat(small, large)}}, []file{{"e.json", "m", 1, small}}, `"1x8" 1:1 0; "1x64" 1:0 1`},
		"a replaced shape": {
			[]file{{"e.json", "m", 1, slices.Concat(small, large)}}, []file{{"e.json", "m", 1, slices.Concat(times(3, "1x128"), small)}}, `"1x8" 1:1 0; "1x128" 1:1 0`},
		"a missing phase": {
			[]file{{"e.json", "m", 1, request(8, 5)}}, []file{{"e.json", "m", 1, request(8, 0)}}, `"prefill" 1:1 0; "decode" 1:0 2`},
		"a new model": {
			[]file{{"cnn.json", "c", 1, small}}, []file{{"cnn.json", "c", 1, small}, {"rnn.json", "r", 1, small}}, `"cnn" 1:1 0; "rnn" 0:1 2`},
		"two builds under one name": {
			[]file{{"cnn.json", "c", 1, small}}, []file{{"1/cnn.json", "c", 1, small}, {"2/cnn.json", "q", 1, small}}, `"model 1" 1:1 0; "model 2" 0:1 3`},
		"hundreds of shapes": {
			[]file{{"e.json", "m", 1, lengths(1, 400)}}, []file{{"e.json", "m", 1, lengths(1, 400)}}, `"1x1-100" 1:1 0; "1x101-200" 1:1 0; "1x201-300" 1:1 0; "1x301-400" 1:1 0`},
		"many shapes on one side only": {
			[]file{{"e.json", "m", 1, lengths(1, 9)}}, []file{{"e.json", "m", 1, lengths(2, 8)}}, `"" 1:1 0`},
	} {
		got := slice.Map(Pairs(side(test.baseline...), side(test.current...)), func(p Pair) string {
			return fmt.Sprintf("%q %d:%d %d", p.Name, len(p.Sides[before]), len(p.Sides[after]), p.Unpaired)
		})
		if got := strings.Join(got, "; "); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestJoiningThinnedCasesKeepsTheirMix(t *testing.T) {
	run := session("a.json", "m", 1, 0, slices.Concat(times(100, "1x8"), times(900, "1x64"))...)
	for _, part := range run.Cases {
		part.Thin(256)
	}
	if inputs := join(run.Cases).Inputs; len(inputs) != 1000 || slices.Index(inputs, "1x64") != 100 {
		t.Errorf("of %d samples, %d are short", len(inputs), slices.Index(inputs, "1x64"))
	}
}

func TestSessionsKeepTheirCasesTogether(t *testing.T) {
	runs := side(file{"a-1.json", "a", 1, request(8, 3)}, file{"b-1.json", "b", 1, times(3, "1x8")}, file{"a-2.json", "a", 1, request(9, 3)})
	got := Sessions(runs)
	if len(got) != 2 || !slices.Equal(got[0], []*trace.Run{runs[0], runs[2]}) || !slices.Equal(got[1], runs[1:2]) {
		t.Errorf("got %v", got)
	}
}
