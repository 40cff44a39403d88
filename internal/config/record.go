package config

import (
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/record/feed"
)

// recordSettings are only flags. As config keys, runs and iterations already mean something else.
var recordSettings = []Setting{
	{Name: "out", Arg: "DIR", Commands: Record, FlagOnly: true, Group: Measuring, CommonIn: Record,
		Help: "the directory for the traces; by default $OPTRACE_OUT",
		set:  store(anyText, func(s *Settings) *string { return &s.Out })},
	{Name: "runs", Arg: "N", Default: "5", Commands: Record, FlagOnly: true, Group: Measuring, CommonIn: Record,
		Help: "how many processes to profile; into $OPTRACE_OUT it is one, since run repeats the command",
		set:  store(count, func(s *Settings) *int { return &s.Runs })},
	{Name: "python", Arg: "PATH", Commands: recordCommands, FlagOnly: true, Group: Measuring,
		Help: "the Python to use; by default python3 or python, whichever has onnxruntime",
		set:  store(anyText, func(s *Settings) *string { return &s.Python })},
	{Name: "shape", Arg: "NAME=1x128", Commands: recordCommands, Repeated: true, FlagOnly: true, Group: Measuring, CommonIn: recordCommands,
		Help: "the shape of an input, or the size of a named dimension; repeat a name for several cases",
		set:  addShape},
	{Name: "provider", Arg: "NAME", Default: "cpu", Commands: recordCommands, FlagOnly: true, Group: Measuring, CommonIn: recordCommands,
		Help: "the execution provider, such as qnn, cuda or directml",
		set:  store(providerName, func(s *Settings) *string { return &s.Provider })},
	{Name: "provider-option", Arg: "KEY=VALUE", Commands: recordCommands, Repeated: true, FlagOnly: true, Group: Measuring,
		Help: "an option of the provider, such as device_type=NPU; may be repeated",
		set:  addProviderOption},
	{Name: "iterations", Arg: "N", Default: "30", Commands: recordCommands, FlagOnly: true, Group: Measuring,
		Help: "how many inferences a run has for each shape, including the warmup",
		set:  store(count, func(s *Settings) *int { return &s.Iterations })},
	{Name: "threads", Arg: "N", Default: "1", Commands: recordCommands, FlagOnly: true, Group: Measuring,
		Help: "how many threads an operator may use; more make the times noisier",
		set:  store(count, func(s *Settings) *int { return &s.Threads })},
}

func addShape(s *Settings, text string) error {
	shape, ok := feed.ParseShape(text)
	if !ok {
		return refuse(text, "a name with a shape", "write it like input_ids=1x128, or sequence=128 for one dimension")
	}
	s.Shapes = append(s.Shapes, shape)
	return nil
}

func providerName(text string) (string, error) {
	if text == "" {
		return "", refuse(text, "a provider", "give a name such as cpu or qnn")
	}
	return text, nil
}

func addProviderOption(s *Settings, text string) error {
	key, value, found := strings.Cut(text, "=")
	if !found || key == "" {
		return refuse(text, "a key with a value", "write it like device_type=NPU")
	}
	s.ProviderOptions[key] = value
	return nil
}
