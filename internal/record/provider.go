package record

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// provider is an execution provider of ONNX Runtime.
type provider struct {
	short      string // its name without providerSuffix
	alias      string
	pipPackage string
	backup     string // the provider that takes the nodes that it refuses, before the CPU does
}

const (
	providerSuffix = "ExecutionProvider"
	cpu, qnn       = "CPU", "QNN"
	anyPackage     = "onnxruntime"
)

var providers = []provider{
	{short: cpu, pipPackage: anyPackage},
	{short: qnn, pipPackage: "onnxruntime-qnn"},
	{short: "CUDA", pipPackage: "onnxruntime-gpu"},
	{short: "Tensorrt", pipPackage: "onnxruntime-gpu", backup: "CUDA"},
	{short: "Dml", alias: "DirectML", pipPackage: "onnxruntime-directml"},
	{short: "OpenVINO", pipPackage: "onnxruntime-openvino"},
	{short: "CoreML", pipPackage: anyPackage},
	{short: "VitisAI", pipPackage: anyPackage},
	{short: "MIGraphX", pipPackage: anyPackage},
	{short: "Xnnpack", pipPackage: anyPackage},
	{short: "WebGpu", pipPackage: anyPackage},
}

// findProvider accepts a provider's name with or without its suffix, and a listed one in any letter case.
func findProvider(name string) provider {
	if cut := len(name) - len(providerSuffix); cut > 0 && strings.EqualFold(name[cut:], providerSuffix) {
		name = name[:cut]
	}
	for _, p := range providers {
		if strings.EqualFold(name, p.short) || p.alias != "" && strings.EqualFold(name, p.alias) {
			return p
		}
	}
	return provider{short: name, pipPackage: anyPackage}
}

// RunnerLabels returns the labels of a GitHub Actions runner that is likely to have the provider.
func RunnerLabels(providerName string) []string {
	switch findProvider(providerName).short {
	case cpu:
		return []string{"ubuntu-latest"}
	case qnn:
		return []string{"self-hosted", "Windows", "ARM64"}
	}
	return []string{"self-hosted"}
}

func (p provider) name() string { return p.short + providerSuffix }

// chain returns the providers of a session, in order of preference.
func (p provider) chain() []string {
	names := slice.Where([]string{p.short, p.backup, cpu}, func(name string) bool { return name != "" })
	return slice.Map(slices.Compact(names), func(short string) string { return short + providerSuffix })
}

// ownProfileOption is the option with which QNN is told where to write its times. ONNX Runtime's profile
// has only one node for all that runs on the NPU.
const ownProfileOption = "profiling_file_path"

// options returns the user's options for the provider, on top of our defaults.
func (p provider) options(given map[string]string) map[string]string {
	options := map[string]string{}
	if p.short == qnn {
		// In the default mode the NPU's clock follows the load, and so would the times.
		options["profiling_level"], options["htp_performance_mode"] = "detailed", "burst"
		if given["backend_type"] == "" { // the provider refuses to be given both
			options["backend_path"] = "libQnnHtp.so"
			if runtime.GOOS == "windows" {
				options["backend_path"] = "QnnHtp.dll"
			}
		}
	}
	maps.Copy(options, given)
	return options
}

// describeOptions lists options for a fact, which must not depend on where files are.
func describeOptions(options map[string]string) string {
	return strings.Join(slice.Map(slices.Sorted(maps.Keys(options)), func(key string) string {
		return key + "=" + filepath.Base(options[key])
	}), ", ")
}

// missing explains that the runtime, which sent the reply, lacks the provider.
func (p provider) missing(python string, installed reply) error {
	if installed.Plugin {
		return &diag.Error{Cause: fmt.Sprintf("the provider %s is installed, but found no device", p.short), Cure: "check the NPU's driver, and that this Python is for the NPU's own architecture"}
	}
	have := slice.Map(slice.Distinct(installed.Providers), func(name string) string { return strings.TrimSuffix(name, providerSuffix) })
	cure := "install a build of ONNX Runtime that has it"
	if p.pipPackage != anyPackage {
		cure = fmt.Sprintf("install %s with %s -m pip, after uninstalling onnxruntime", p.pipPackage, python)
	}
	if p.short == qnn && installed.System == "win-amd64" {
		cure = "install onnxruntime-qnn in a Python for Arm64, since this x64 one cannot reach the NPU"
	}
	return &diag.Error{
		Cause: fmt.Sprintf("ONNX Runtime %s has no provider %s, only %s", installed.Version, diag.Quote(p.short), strings.Join(have, ", ")),
		Cure:  cure + ", or choose one of those with --provider",
	}
}

// notStarted explains that ONNX Runtime made the session without the provider.
func (p provider) notStarted() *diag.Error {
	return &diag.Error{
		Cause: fmt.Sprintf("the provider %s did not start, and ONNX Runtime fell back to the CPU", p.short),
		Cure:  "check its driver, its libraries and --provider-option; ONNX Runtime's output on standard error may name the cause",
	}
}

// tookNoNode explains that the provider started, but left the whole model to others.
func (p provider) tookNoNode() *diag.Error {
	cure := "check that it supports the model's operators and types, or measure the CPU with --provider cpu"
	if p.short == qnn {
		cure = "fix the input shapes in the model's file with python -m onnxruntime.tools.make_dynamic_shape_fixed, which --shape does not do; " +
			"quantize the model if this NPU cannot run floats; and check the NPU's driver"
	}
	return &diag.Error{Cause: fmt.Sprintf("the provider %s took no node, so the model fell back to the CPU", p.short), Cure: cure}
}
